// Functions of the kernel's own that replace a matmul's copies. Each is called on the AIC, once for each base block.
#pragma once

#include <cstdint>

#include "cubegroup/core/local_tensor.h"

namespace AscendC {

/// What a DataCopyOut function is told of its block, which lies in L0C in strips of 16 columns.
struct DataCopyOutParams {
    uint16_t cBurstNum = 0;  ///< Strips.
    uint16_t burstLen = 0;   ///< Of a strip's rows, in units of 32 bytes.
    uint16_t srcStride = 0;  ///< The gap between strips, in those units.
    uint32_t dstStride = 0;  ///< ND: the row pitch of C, in elements. NZ: the gap between its strips, in those units.
    uint16_t oriNSize = 0;   ///< Columns.
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    uint64_t cbufWorkspaceAddr = 0;
    int curM = 0;  ///< The block's place in the piece, in blocks.
    int curN = 0;
};

}  // namespace AscendC

namespace cubegroup::detail {

using CopyOutFunction = void (*)(const void* gm, const AscendC::LocalTensor<int8_t>& co1Local,
                                 const void* dataCopyOutParams, uint64_t tilingPtr, uint64_t dataPtr);
using CopyInFunction = void (*)(const AscendC::LocalTensor<int8_t>& matrix, const void* gm, int row, int column,
                                int rows, int columns, uint64_t tilingPtr, uint64_t dataPtr);

/// Null where the matmul makes the copy itself.
struct CopyCallbacks {
    CopyOutFunction copyOut = nullptr;
    CopyInFunction copyA = nullptr;
    CopyInFunction copyB = nullptr;
};

}  // namespace cubegroup::detail

namespace AscendC {

/// The copies of C from L0C to GM, and of A and B from GM to L1. A block in L1 is NZ.
template <cubegroup::detail::CopyOutFunction kDataCopyOut = nullptr,
          cubegroup::detail::CopyInFunction kCopyA1 = nullptr, cubegroup::detail::CopyInFunction kCopyB1 = nullptr>
struct MatmulCallBackFunc {
    static constexpr cubegroup::detail::CopyCallbacks kCallbacks{kDataCopyOut, kCopyA1, kCopyB1};
};

}  // namespace AscendC
