#include <algorithm>

#include "matmul/isa.h"
#include "matmul/reference.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

constexpr auto BytesOfTiling(int32_t m, int32_t n, int32_t k) {
    TCubeTiling tiling{1, m, n, k, k, m, n, k, 48, 96, 16, 1, 1, 1, 1};
    tiling.stepKa = tiling.stepKb = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
    return std::bit_cast<std::array<uint8_t, 200>>(tiling);
}

constexpr auto kRaggedBytes = BytesOfTiling(37, 83, 29);
constexpr auto kNarrowBytes = BytesOfTiling(16, 16, 16);
using RaggedHolder = aot::AOTHolder<TCubeTiling, kRaggedBytes>;
using NarrowHolder = aot::AOTHolder<TCubeTiling, kNarrowBytes>;
using Dispatcher = aot::AOTDispatcher<TCubeTiling, aot::AOTRegistry<RaggedHolder, NarrowHolder>>;

int PlaceInRegistry(const uint8_t* bytes) {
    int place = -2;
    Dispatcher::dispatch(bytes, [&]<class Holder>(Holder) {
        constexpr int kOther = std::is_same_v<Holder, NarrowHolder> ? 1 : -1;
        place = std::is_same_v<Holder, RaggedHolder> ? 0 : kOther;
    });
    return place;
}

TEST_CASE("a holder matches on all 200 bytes", "[matmul]") {
    STATIC_REQUIRE(RaggedHolder::value.singleCoreN == 83);
    CHECK(PlaceInRegistry(kRaggedBytes.data()) == 0);
    CHECK(PlaceInRegistry(kNarrowBytes.data()) == 1);
    for (size_t byte = 0; byte < kRaggedBytes.size(); ++byte) {
        auto changed = kRaggedBytes;
        changed[byte] ^= 1;
        REQUIRE(PlaceInRegistry(changed.data()) == -1);
    }
}

template <class Holder>
void MultiplyWithHolder(TCubeTiling given, half* a, half* b, float* c, bool transposed) {
    if ASCEND_IS_AIC {
        const auto& tiling = aot::GetHolderDataRef<TCubeTiling, Holder>(given);
        AscendC::MatmulImpl<InGm<half, true>, InGm<half, true>, InGm<float>> mm;
        mm.Init(&tiling);
        mm.SetTensorA(TensorAt<half>(a), transposed);
        mm.SetTensorB(TensorAt<half>(b), transposed);
        mm.IterateAll(TensorAt<float>(c));
    }
}

TEST_CASE("a user's holder selects a kernel compiled for it, with the run-time kernel's result", "[matmul][aot]") {
    std::mt19937 engine(5);
    for (const detail::KernelSet set : detail::AvailableKernelSets()) {
        Device device = MakeDevice(1, 1, {.isa = ToString(set)});
        for (const auto& bytes : {kRaggedBytes, kNarrowBytes, BytesOfTiling(37, 83, 30)}) {
            Dispatcher::dispatch(bytes.data(), [&]<class Holder>(Holder, TCubeTiling tiling) {
                using Runtime = aot::RuntimeHolder<TCubeTiling>;
                const auto a = RandomBuffer<half>(device, int64_t{tiling.M} * tiling.Ka, engine);
                const auto b = RandomBuffer<half>(device, int64_t{tiling.Ka} * tiling.N, engine);
                const auto fixed = RandomBuffer<float>(device, int64_t{tiling.M} * tiling.N, engine);
                const auto any = RandomBuffer<float>(device, int64_t{tiling.M} * tiling.N, engine);
                for (const bool transposed : {false, true}) {
                    CHECK(
                        device.Launch(MultiplyWithHolder<Holder>, tiling, a.data(), b.data(), fixed.data(), transposed)
                            .aotTiles == (tiling.Ka == 30 ? 0 : 1));
                    CHECK(device.Launch(MultiplyWithHolder<Runtime>, tiling, a.data(), b.data(), any.data(), transposed)
                              .aotTiles == 0);
                    CHECK(std::equal(fixed.begin(), fixed.end(), any.begin()));
                }
            });
        }
    }
}

}  // namespace
}  // namespace cubegroup::test
