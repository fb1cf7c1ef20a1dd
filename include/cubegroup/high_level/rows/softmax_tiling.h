// How a softmax divides its rows into groups that fit its scratch. Both the host and a kernel may work that out.
#pragma once

#include "cubegroup/base/chip.h"
#include "cubegroup/high_level/rows/tiling_structs.h"

namespace AscendC {

/// The source has `srcM` rows of `srcK` elements. The first `oriSrcM` and `oriSrcK` are data, and the rest is padding.
struct SoftMaxShapeInfo {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
};

}  // namespace AscendC

namespace cubegroup::detail {

/// A basic block is a multiple of these.
inline constexpr uint32_t kBasicBlockRows = 8;
inline constexpr uint32_t kBasicBlockColumns = 64;

/// What one of the softmax calls keeps in scratch for each row, all as floats.
struct SoftmaxScratch {
    uint32_t columns;
    uint32_t statisticLanes;  ///< The elements in a block of the maximum or the sum.
    uint32_t rowCopies = 1;
    uint32_t statistics = 1;

    /// One repeat more holds the partial results of a reduction.
    constexpr uint64_t RowBytes() const {
        return sizeof(float) * (uint64_t{rowCopies} * columns + uint64_t{statistics} * statisticLanes + 64);
    }
};

constexpr SoftmaxScratch FlashV2Scratch(uint32_t columns, uint32_t dataBytes, uint32_t statisticBytes,
                                        bool withoutBroadcast) {
    const bool copiesTwice = dataBytes < sizeof(float) || withoutBroadcast;
    return {columns, static_cast<uint32_t>(kBlockBytes) / statisticBytes, copiesTwice ? 2U : 1U, 2};
}

/// `splitM` is 0 if not even one row fits.
template <class Tiling = SoftMaxTiling>
constexpr Tiling SplitSoftmaxRows(uint32_t rows, SoftmaxScratch scratch, uint64_t scratchBytes) {
    const uint64_t fitting = scratchBytes / scratch.RowBytes();
    uint32_t group = fitting < rows ? static_cast<uint32_t>(fitting) : rows;
    if (group < rows && group > kBasicBlockRows) {
        group -= group % kBasicBlockRows;
    }
    const uint32_t columns = scratch.columns;
    const uint32_t lanes = scratch.statisticLanes;
    const uint32_t groups = group == 0 ? 0 : rows / group;
    const uint32_t tail = group == 0 ? 0 : rows % group;
    return {rows,  columns, rows * columns, rows,   lanes, rows * lanes,   group,       columns, group * columns,
            group, lanes,   group * lanes,  groups, tail,  tail * columns, tail * lanes};
}

}  // namespace cubegroup::detail

namespace AscendC {

/// In a kernel: the tiling for SoftmaxFlashV2, with `localWorkSpaceSize` bytes of scratch.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shapeInfo, uint32_t dataTypeSize1,
                                                 uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool isFlashOutputBrc = false) {
    using namespace cubegroup::detail;
    return SplitSoftmaxRows(shapeInfo.srcM,
                            FlashV2Scratch(shapeInfo.srcK, dataTypeSize1, dataTypeSize2, isFlashOutputBrc),
                            localWorkSpaceSize);
}

/// The same, with the scratch counted in floats. The vendor does not document it, but its own operators call it.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t srcM, uint32_t srcK, uint32_t dataTypeSize1,
                                                     uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                     bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                     bool /*isDataFormatNZ*/ = false, bool isFlashOutputBrc = false) {
    using namespace cubegroup::detail;
    return SplitSoftmaxRows(srcM, FlashV2Scratch(srcK, dataTypeSize1, dataTypeSize2, isFlashOutputBrc),
                            localWorkSpaceSize * sizeof(float));
}

}  // namespace AscendC
