// Copies between row-major matrices (ND) and matrices that are cut into strips of columns (NZ).
#include <algorithm>
#include <cstring>
#include <vector>

#include "copy/transfer.h"
#include "core/core.h"
#include "cubegroup/core/copy.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr uint64_t kMostMatrices = 4095;
constexpr size_t kLargestStagedCopy = size_t{16} << 20;  ///< The system workspace.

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
                       std::max<uint16_t>({params.nValue, params.dstNzC0Stride, params.dstNzNStride}), 16384);
        MoveStream(issued, operands);
        zeroes.ForEachRegion(
            [](const Region& block) { std::memset(const_cast<void*>(block.start), 0, block.rowBytes); });
    }
}

void CopyPaddedToL1(const TensorRef& target, const TensorRef& source, const CopyRows& rows,
                    const AscendC::Nd2NzParams& params, size_t elementBytes, SourceLine at) {
    if (!RunsOn(CoreKind::Aiv, "DataCopyPad", at) || rows.rows * rows.rowBytes == 0) {
        return;
    }
    const size_t pitch = rows.rowBytes + rows.targetGap;
    const size_t bytes = (rows.rows - 1) * pitch + rows.rowBytes;
    if (bytes > kLargestStagedCopy) {
        Fault(rule::kOutOfBounds, "calls DataCopyPad to L1 with rows that span {} bytes of workspace; the most is {}",
              bytes, kLargestStagedCopy);
    }
    // It stands for the workspace in GM, which no other call can see.
    std::vector<uint64_t> room(CeilDiv(bytes, sizeof(uint64_t)) + kBlockBytes);
    auto* first = reinterpret_cast<std::byte*>(RoundUp(reinterpret_cast<uintptr_t>(room.data()), kBlockBytes));
    const LocalSpan staged{first, static_cast<uint32_t>(bytes)};
    {
        const std::array operands{
            CopySource(source, rows.rowBytes, {{{rows.rows, RoundUp(rows.rowBytes, kBlockBytes) + rows.sourceGap}}}),
            CopyTarget(staged, rows.rowBytes, {{{rows.rows, pitch}}})};
        MoveStream(Issued({"DataCopyPad", Family::Copy, Pipe::Mte3, at, operands}), operands);
    }
    CopyToNz(target, staged, params, elementBytes, at);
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
                 +params.dValue);
        }
        MoveStream(issued, operands);
    }
}

}  // namespace cubegroup::detail
