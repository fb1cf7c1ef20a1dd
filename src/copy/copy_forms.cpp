#include "cubegroup/core/copy_forms.h"

#include <vector>

#include "copy/transfer.h"
#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// A slice as rows of pieces. The chip's library makes a copy for each row.
struct SliceRows {
    Axis pieces;
    std::vector<uint64_t> starts;  ///< Of each row, in bytes.
};

uint64_t PiecesAlong(const AscendC::SliceInfo& slice, uint64_t pieceElements, uint32_t dimension) {
    const uint64_t extent = uint64_t{slice.endIndex} + 1 + slice.stride;
    if (slice.endIndex < slice.startIndex || pieceElements == 0 ||
        (dimension == 0 && (extent - slice.startIndex) % (pieceElements + slice.stride) != 0)) {
        Fault(rule::kInvalidOperand,
              "copies a slice whose dimension {} goes from {} to {}\nthat is not whole pieces of {} elements with gaps "
              "of {}",
              dimension, slice.startIndex, slice.endIndex, pieceElements, slice.stride);
    }
    return (extent - slice.startIndex) / (pieceElements + slice.stride);
}

uint64_t SizeOfDimension(const SlicedTensor& sliced, uint32_t dimension) {
    const AscendC::SliceInfo& slice = sliced.slices[dimension];
    const uint32_t size = slice.shapeValue != 0 ? slice.shapeValue : sliced.shape[dimension];
    if (slice.endIndex > size || size == 0) {
        Fault(rule::kInvalidOperand,
              "copies a slice that ends at {} in dimension {}, whose size is {}\ngive the size in shapeValue, or with "
              "SetShapeInfo",
              slice.endIndex, dimension, size);
    }
    return size;
}

SliceRows RowsOfSlice(const SlicedTensor& sliced, uint32_t dimensions, size_t elementBytes) {
    constexpr uint64_t kMostSliceRows = 1 << 16;  ///< More than there are blocks in any local store.
    const AscendC::SliceInfo& inner = sliced.slices[0];
    const uint64_t pieceElements = inner.burstLen * kBlockBytes / elementBytes;
    SliceRows rows{{PiecesAlong(inner, pieceElements, 0), (pieceElements + inner.stride) * elementBytes},
                   {inner.startIndex * elementBytes}};
    uint64_t pitch = elementBytes;
    for (uint32_t dimension = 1; dimension < dimensions; ++dimension) {
        const AscendC::SliceInfo& slice = sliced.slices[dimension];
        const uint64_t count = PiecesAlong(slice, 1, dimension);
        if (slice.burstLen != 1 || count * rows.starts.size() > kMostSliceRows) {
            Fault(rule::kInvalidOperand,
                  "copies a slice whose dimension {} has {} pieces with a burstLen of {}\n"
                  "the burstLen must be 1 there, and the slice must fit in UB",
                  dimension, count, slice.burstLen);
        }
        pitch *= SizeOfDimension(sliced, dimension - 1);
        std::vector<uint64_t> starts;
        for (uint64_t piece = 0; piece < count; ++piece) {
            for (const uint64_t start : rows.starts) {
                starts.push_back(start + (slice.startIndex + piece * (uint64_t{slice.stride} + 1)) * pitch);
            }
        }
        rows.starts = std::move(starts);
    }
    return rows;
}

}  // namespace

void CopySlices(const SlicedTensor& target, const SlicedTensor& source, uint32_t dimensions, size_t elementBytes,
                SourceLine at) {
    if (!RunsOn(CoreKind::Aiv, "DataCopy", at)) {
        return;
    }
    if (dimensions == 0 || dimensions > SlicedTensor::kMostDimensions) {
        Fault(rule::kInvalidOperand, "copies a slice of {} dimensions; it may have 1 to {}", dimensions,
              SlicedTensor::kMostDimensions);
    }
    const SliceRows from = RowsOfSlice(source, dimensions, elementBytes);
    const SliceRows to = RowsOfSlice(target, dimensions, elementBytes);
    const uint64_t bytes = source.slices[0].burstLen * kBlockBytes;
    if (from.starts.size() != to.starts.size() || from.pieces.count != to.pieces.count ||
        source.slices[0].burstLen != target.slices[0].burstLen) {
        Fault(rule::kInvalidOperand,
              "copies a slice of {} rows of {} pieces of {} blocks into one of {} of {} of {}\nthe two must be alike",
              from.starts.size(), from.pieces.count, source.slices[0].burstLen, to.starts.size(), to.pieces.count,
              target.slices[0].burstLen);
    }
    for (size_t row = 0; row < from.starts.size(); ++row) {
        std::array operands{CopySource(source.tensor, bytes, {from.pieces}, from.starts[row]),
                            CopyTarget(target.tensor, bytes, {to.pieces}, to.starts[row])};
        const Footprint& local = operands[source.tensor.isLocal ? 0 : 1];
        if (local.offset % kBlockBytes != 0 || (local.axes[0].count > 1 && local.axes[0].stride % kBlockBytes != 0)) {
            Flag(CheckedRule::Misaligned,
                 "copies a slice with a piece that does not start on a multiple of 32 bytes in UB");
        }
        MoveStream(Issued(DescribeCopy("DataCopy", operands, at)), operands);
    }
}

void CopyEnhanced(const TensorRef& target, const TensorRef& source, const AscendC::DataCopyParams& params,
                  bool hasOneType, SourceLine at) {
    Enter(at);
    const Store from = Footprint{.tensor = source}.InStore();
    const Store to = Footprint{.tensor = target}.InStore();
    if (from == Store::L0c || to == Store::L0c || !hasOneType) {
        Fault(rule::kUnsupported,
              "calls DataCopy with DataCopyEnhancedParams from {} to {}{}\ncubegroup has that form only for one "
              "element type, "
              "and not for L0C; use Fixpipe",
              NameOf(from), NameOf(to), hasOneType ? "" : ", with a conversion");
    }
    CopyBursts("DataCopy", target, source, params, false, at);
}

}  // namespace cubegroup::detail
