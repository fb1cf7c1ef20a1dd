// The store beside L0B that says where the elements of a compressed B belong. It has two bits for each byte of L0B.
#pragma once

#include <array>

#include "cube/operands.h"

namespace cubegroup::detail {

inline constexpr size_t kIndexesInByte = 4;
using FractalIndexes = std::array<uint8_t, kFractalBytes / kIndexesInByte>;

/// Those of the fractal of L0B at `fractal`.
inline FractalIndexes& SparseIndexesOf(const std::byte* fractal) {
    static std::array<FractalIndexes, CapacitiesOf(Arch::Ascend910B).l0b / kFractalBytes> store;
    return store[reinterpret_cast<uintptr_t>(fractal) / kFractalBytes % store.size()];
}

}  // namespace cubegroup::detail
