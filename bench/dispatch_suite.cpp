#include <random>

#include "suites.h"
#include "thousand_tilings.h"

namespace cubegroup::bench {
namespace {

template <class... Holders>
std::vector<TCubeTiling> TilingsIn(aot::AOTRegistry<Holders...> /*registry*/) {
    return {Holders::value...};
}

}  // namespace

void RunDispatchSuite(Session& session) {
    const std::vector<TCubeTiling> held = TilingsIn(matmul_aot::Registry{});
    std::vector<TCubeTiling> hits = held;
    std::shuffle(hits.begin(), hits.end(), std::mt19937(1));
    std::vector<TCubeTiling> misses = hits;
    for (TCubeTiling& tiling : misses) {
        tiling.isBias = 1;
    }
    // `find` says whether it found a holder, which keeps the search from being optimised away and checks it.
    const auto nanoseconds = [&session](const std::vector<TCubeTiling>& tilings, bool expected, auto find) {
        const double seconds = session.TimeCalls([&] {
            if (!std::all_of(tilings.begin(), tilings.end(), [&](auto& tiling) { return find(tiling) == expected; })) {
                throw std::logic_error("AOT dispatch chose wrongly");
            }
        });
        return Sample{1e9 * seconds / static_cast<double>(tilings.size())};
    };
    const auto dispatch = [](const TCubeTiling& tiling) {
        bool found = false;
        matmul_aot::Dispatcher::dispatch(
            tiling, [&]<class Holder>(Holder) { found = !std::is_same_v<Holder, aot::RuntimeHolder<TCubeTiling>>; });
        return found;
    };
    const auto scan = [&held](const TCubeTiling& tiling) {
        return std::any_of(held.begin(), held.end(),
                           [&](auto& one) { return std::memcmp(&one, &tiling, sizeof(tiling)) == 0; });
    };
    session.Compare("AOT dispatch among " + std::to_string(held.size()), "ns",
                    {{"a hit", [&] { return nanoseconds(hits, true, dispatch); }},
                     {"a miss", [&] { return nanoseconds(misses, false, dispatch); }},
                     {"memcmp with each in turn", [&] { return nanoseconds(hits, true, scan); }}});
}

}  // namespace cubegroup::bench
