// Runs of 16-bit floats to and from float, with the CPU's own instructions where it has them.
#pragma once

#include <cstddef>

#include "cubegroup/base/half.h"

namespace cubegroup::detail {

void ToFloats(const half* source, float* target, size_t count);
void ToFloats(const bfloat16_t* source, float* target, size_t count);

/// Rounds to nearest even.
void FromFloats(const float* source, half* target, size_t count);
void FromFloats(const float* source, bfloat16_t* target, size_t count);

}  // namespace cubegroup::detail
