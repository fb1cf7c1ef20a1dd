// Copies between row-major matrices (ND) and matrices that are cut into strips of columns (NZ).
#include <algorithm>

#include "copy/transfer.h"
#include "core/core.h"
#include "cubegroup/core/copy.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr uint64_t kMostMatrices = 4095;

/// How some matrices lie in both forms, in bytes.
struct StripLayout {
    uint64_t rowBytes;
    uint64_t stripBytes;  ///< Of one row of one strip.
    uint64_t stripStride;
    Axis ndRows;
    Axis ndMatrices;
    Axis nzRows;
    Axis nzMatrices;
};

/// The whole strips, or the narrower last one, as operands.
struct StripRange {
    uint64_t first;
    uint64_t count;
    uint64_t width;
};

std::array<StripRange, 2> RangesOf(const StripLayout& layout) {
    const uint64_t whole = layout.rowBytes / layout.stripBytes;
    return {{{0, whole, layout.stripBytes}, {whole, 1, layout.rowBytes % layout.stripBytes}}};
}

template <class MakeEnd>
Footprint NdEnd(MakeEnd make, const TensorRef& tensor, const StripLayout& layout, const StripRange& range) {
    return make(tensor, range.count * range.width, {layout.ndRows, layout.ndMatrices}, range.first * layout.stripBytes);
}

template <class MakeEnd>
Footprint NzEnd(MakeEnd make, const TensorRef& tensor, const StripLayout& layout, const StripRange& range) {
    return make(tensor, range.width, {Axis{range.count, layout.stripStride}, layout.nzRows, layout.nzMatrices},
                range.first * layout.stripStride);
}

}  // namespace

void CopyToNz(const TensorRef& target, const TensorRef& source, const AscendC::Nd2NzParams& params, size_t elementBytes,
              SourceLine at) {
    const StripLayout layout{.rowBytes = params.dValue * elementBytes,
                             .stripBytes = kBlockBytes,
                             .stripStride = params.dstNzC0Stride * kBlockBytes,
                             .ndRows = {params.nValue, params.srcDValue * elementBytes},
                             .ndMatrices = {params.ndNum, params.srcNdMatrixStride * elementBytes},
                             .nzRows = {params.nValue, params.dstNzNStride * kBlockBytes},
                             .nzMatrices = {params.ndNum, params.dstNzMatrixStride * elementBytes}};
    Enter(at);
    for (const StripRange& range : RangesOf(layout)) {
        const Footprint data = NzEnd(CopyTarget, target, layout, range);
        if (data.Empty()) {
            continue;
        }
        Footprint zeroes = data;
        zeroes.offset += range.width;
        zeroes.runBytes = layout.stripBytes - range.width;
        zeroes.flow = Flow::Opaque;
        const std::array operands{NdEnd(CopySource, source, layout, range), data, zeroes};
        const Issued issued(DescribeCopy("DataCopy", operands, at));
        if (!issued) {
            return;
        }
        CheckCopyField("block count", params.ndNum, kMostMatrices);
        CheckCopyField("row count or destination stride",
                       std::max({params.nValue, params.dstNzC0Stride, params.dstNzNStride}), 16384);
        MoveStream(issued, operands);
        zeroes.ForEachRegion(
            [](const Region& block) { std::memset(const_cast<void*>(block.start), 0, block.rowBytes); });
    }
}

void CopyFromNz(const TensorRef& target, const TensorRef& source, const AscendC::Nz2NdParamsFull& params,
                size_t elementBytes, SourceLine at) {
    const size_t stripBytes = kFractalRows * elementBytes;
    const StripLayout layout{.rowBytes = params.dValue * elementBytes,
                             .stripBytes = stripBytes,
                             .stripStride = params.srcNStride * stripBytes,
                             .ndRows = {params.nValue, params.dstDStride * elementBytes},
                             .ndMatrices = {params.ndNum, params.dstNdMatrixStride * elementBytes},
                             .nzRows = {params.nValue, stripBytes},
                             .nzMatrices = {params.ndNum, params.srcNdMatrixStride * stripBytes * kFractalRows}};
    Enter(at);
    for (const StripRange& range : RangesOf(layout)) {
        const std::array operands{NzEnd(CopySource, source, layout, range), NdEnd(CopyTarget, target, layout, range)};
        if (operands[0].Empty()) {
            continue;
        }
        const Issued issued(DescribeCopy("DataCopy", operands, at));
        if (!issued) {
            return;
        }
        CheckCopyField("block count", params.ndNum, kMostMatrices);
        if (range.width != stripBytes) {
            Flag(CheckedRule::NotOnChip, "copies NZ to ND with a dValue of {}\nit must be a multiple of 16",
                 params.dValue);
        }
        MoveStream(issued, operands);
    }
}

}  // namespace cubegroup::detail
