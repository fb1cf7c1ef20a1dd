#pragma once

#include <cstdint>

#include "cubegroup/base/half.h"
#include "cubegroup/core/position.h"

/// How a matrix is stored. ND is row-major. NZ is columns of blocks 32 bytes wide, each column stored whole.
enum class CubeFormat : int32_t { ND = 0, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };

/// How a batch of matrices is stored.
enum class LayoutMode : int32_t { NONE = 0, BSNGD, SBNGD, BNGS1S2, NORMAL };

namespace AscendC {

using ::CubeFormat;
using ::LayoutMode;

/// Describes one operand of a matmul. ISTRANS allows it to be given transposed.
template <TPosition POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct MatmulType {
    using T = TYPE;
    // NOLINTBEGIN(readability-identifier-naming): the vendor's names
    static constexpr TPosition pos = POSITION;
    static constexpr CubeFormat format = FORMAT;
    static constexpr bool isTrans = ISTRANS;
    static constexpr LayoutMode layout = LAYOUT;
    static constexpr bool ibShare = IBSHARE;
    // NOLINTEND(readability-identifier-naming)
};

}  // namespace AscendC
