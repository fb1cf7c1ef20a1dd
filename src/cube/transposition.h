// How the loads transpose: a square of elements at a time.
//
// A square is one fractal of 16-bit elements. For 8 and 4 bits it is two or four fractals, one below the other. For 32
// bits it is two, side by side.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cubegroup::detail {

constexpr size_t FractalsInSquare(uint32_t elementBits) {
    return elementBits == 32 ? 2 : 16 / elementBits;
}

/// The source's fractals follow one another. Those of the target are `targetStride` bytes apart.
void TransposeSquare(uint32_t elementBits, const std::byte* source, std::byte* target, size_t targetStride);

}  // namespace cubegroup::detail
