#include "high_level/maths/lane_loops.h"

#include <array>
#include <concepts>

#include "high_level/maths/element_functions.h"
#include "vector/loops.h"

namespace cubegroup::detail {
namespace {

/// Calls the function with as many of these as it takes.
template <auto kFunction>
auto OfFloats(float x, float y, float scalar) {
    if constexpr (std::invocable<decltype(kFunction), float>) {
        return kFunction(x);
    } else if constexpr (std::invocable<decltype(kFunction), float, float>) {
        return kFunction(x, y);
    } else {
        return kFunction(x, y, scalar);
    }
}

template <auto kFunction>
void LoopOnFloats(const FloatLanes& lanes) {
    ForEachLane(lanes.count, [lanes](size_t lane) {
        lanes.result[lane] = static_cast<float>(OfFloats<kFunction>(lanes.x[lane], lanes.y[lane], lanes.scalar));
    });
}

template <class Function, class Number>
concept ComputesIn = std::same_as<std::invoke_result_t<Function, Number, Number>, Number>;

template <auto kFunction>
constexpr MathsLoops MakeLoops() {
    using Function = decltype(kFunction);
    MathsLoops loops;
    if constexpr (ComputesIn<Function, int64_t>) {
        loops.ofIntegers = [](int64_t x, int64_t y) { return kFunction(x, y); };
    }
    if constexpr (!ComputesIn<Function, int64_t> || ComputesIn<Function, float>) {
        loops.onFloats = LoopOnFloats<kFunction>;
    }
    return loops;
}

}  // namespace

const MathsLoops& LoopsOf(MathsFunction function) {
#define CUBEGROUP_LOOPS(Name, form, host, on2201, on3510, scratch, passes, traits, ...) MakeLoops<(__VA_ARGS__)>(),
    static constexpr std::array kLoops{CUBEGROUP_FOR_EACH_MATHS_FUNCTION(CUBEGROUP_LOOPS)};
#undef CUBEGROUP_LOOPS
    return kLoops[static_cast<size_t>(function)];
}

}  // namespace cubegroup::detail
