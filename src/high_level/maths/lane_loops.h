// The loops of the rows in cubegroup/high_level/maths/functions.h.
#pragma once

#include <cstddef>

#include "cubegroup/high_level/maths/functions.h"

namespace cubegroup::detail {

struct FloatLanes {
    float* result;
    const float* x;
    const float* y;
    float scalar;
    size_t count;
};

/// Either is null if the function has no meaning for such types.
struct MathsLoops {
    void (*onFloats)(const FloatLanes& lanes) = nullptr;
    int64_t (*ofIntegers)(int64_t x, int64_t y) = nullptr;
};

const MathsLoops& LoopsOf(MathsFunction function);

}  // namespace cubegroup::detail
