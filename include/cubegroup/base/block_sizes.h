// The vendor's names for sizes that kernels and host code share. This header is also valid C++17.
#pragma once

#include <cstdint>

namespace AscendC {

/// The bytes of a block, and the side and the elements of a 16-bit fractal.
inline constexpr int32_t ONE_BLK_SIZE = 32;
inline constexpr int32_t BLOCK_CUBE = 16;
inline constexpr int32_t CUBE_MAX_SIZE = 256;

inline constexpr uint32_t TWO_TIMES = 2;

}  // namespace AscendC
