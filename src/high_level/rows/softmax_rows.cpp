#include "high_level/rows/softmax_rows.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// The product of all the extents but the last, and the last.
std::pair<uint32_t, uint32_t> RowsAndColumns(std::span<const uint32_t> extents) {
    if (extents.empty()) {
        return {0, 0};
    }
    return {std::accumulate(extents.begin(), extents.end() - 1, 1U, std::multiplies()), extents.back()};
}

AscendC::SoftMaxShapeInfo FindSoftmaxShape(const char* name, const SoftmaxSource& source) {
    AscendC::SoftMaxShapeInfo shape = source.shape;
    if (source.config.oriSrcM != 0 && source.config.oriSrcK != 0) {
        shape.oriSrcM = source.config.oriSrcM;
        shape.oriSrcK = source.config.oriSrcK;
        shape.srcM = std::max(shape.srcM, shape.oriSrcM);
        const auto lanes = static_cast<uint32_t>(LanesInBlock(source.tensor.type));
        shape.srcK = std::max(shape.srcK, RoundUp(shape.oriSrcK, lanes));
    }
    if (shape.srcK != 0) {
        return shape;
    }
    constexpr const char* kNoShape = "with no shape\ngive it a SoftMaxShapeInfo, or call SetShapeInfo on the source";
    if (source.tiledColumns == 0) {
        Fault(rule::kInvalidOperand, "calls {} {}", name, kNoShape);
    }
    Flag(CheckedRule::InvalidOperandWarning, "calls {} {}; the chip does not take it from the tiling", name, kNoShape);
    return {source.tiledRows, source.tiledColumns, source.tiledRows, source.tiledColumns};
}

}  // namespace

AscendC::SoftMaxShapeInfo SoftmaxSource::ShapeAsRows(const AscendC::ShapeInfo& info) {
    const auto [rows, columns] = RowsAndColumns({info.shape, info.shapeDim});
    if (info.originalShapeDim == 0) {
        return {rows, columns, rows, columns};
    }
    const auto [dataRows, dataColumns] = RowsAndColumns({info.originalShape, info.originalShapeDim});
    return {rows, columns, dataRows, dataColumns};
}

SoftmaxRows::SoftmaxRows(HighLevelCall& call, const SoftmaxSource& source)
    : call_(call), broadcasts_(source.config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL) {
    const AscendC::SoftMaxShapeInfo shape = FindSoftmaxShape(call.Name(), source);
    matrix_ = {shape.oriSrcM, shape.oriSrcK, shape.srcK};
    CheckMatrix(call, matrix_, source.tensor.type);
    if (shape.oriSrcM > shape.srcM) {
        Fault(rule::kInvalidOperand, "calls {} with an oriSrcM of {}, which is more than its srcM of {}", call.Name(),
              shape.oriSrcM, shape.srcM);
    }
    if (source.isNz) {
        if (shape.srcK % kStripColumns != 0) {
            Fault(rule::kInvalidOperand, "calls {} on NZ rows of {} elements, which is not a multiple of {}",
                  call.Name(), shape.srcK, kStripColumns);
        }
        stripElements_ = shape.srcM * kStripColumns;
    } else if (source.isBasicBlock && source.config.oriSrcK == 0) {
        CheckBasicBlock(call, shape.srcM, shape.srcK);
    }
}

SoftmaxRows::SoftmaxRows(HighLevelCall& call, size_t rows, size_t columns)
    : call_(call), matrix_{rows, columns, columns} {}

OperandId SoftmaxRows::ReadReduced(const TypedSpan& tensor) const {
    if (!IsNz()) {
        return ReadPadded(call_, tensor, matrix_);
    }
    const size_t fullStrips = Columns() / kStripColumns;
    call_.Read(tensor, Strips(fullStrips), Flow::Consumed);
    call_.Read(tensor, {Columns() % kStripColumns, Count(), kStripColumns, fullStrips * stripElements_},
               Flow::Consumed);
    return Read(tensor);
}

OperandId SoftmaxRows::ReadStatistic(const TypedSpan& tensor) const {
    return call_.Read(tensor, {Count() * StatisticLanes(tensor.type)}, Flow::Consumed);
}

OperandId SoftmaxRows::WriteStatistic(const TypedSpan& tensor) const {
    return call_.Write(tensor, {Count() * StatisticLanes(tensor.type)}, Flow::Opaque);
}

void SoftmaxRows::TakeScratch(const TypedSpan& scratch) const {
    const SoftmaxScratch least{static_cast<uint32_t>(Width()), kBlockBytes / sizeof(float)};
    detail::TakeScratch(call_, scratch, Count() == 0 ? 0 : least.RowBytes());
}

void SoftmaxRows::Load(OperandId operand, size_t row, std::span<float> values) const {
    const Elements elements = call_[operand];
    if (!IsNz()) {
        elements.Load(row * Width(), values);
        return;
    }
    for (size_t strip = 0; strip < Width() / kStripColumns; ++strip) {
        elements.Load(strip * stripElements_ + row * kStripColumns,
                      values.subspan(strip * kStripColumns, kStripColumns));
    }
}

void SoftmaxRows::Store(OperandId operand, size_t row, std::span<const float> values) const {
    const Elements elements = call_[operand];
    if (!IsNz()) {
        elements.Store(row * Width(), values);
        return;
    }
    for (size_t strip = 0; strip < Width() / kStripColumns; ++strip) {
        elements.Store(strip * stripElements_ + row * kStripColumns,
                       values.subspan(strip * kStripColumns, kStripColumns));
    }
}

float SoftmaxRows::LoadStatistic(OperandId operand, size_t row) const {
    const Elements elements = call_[operand];
    return elements.Load(row * StatisticLanes(elements.type));
}

void SoftmaxRows::StoreStatistic(OperandId operand, size_t row, float value) const {
    const Elements elements = call_[operand];
    if (elements.data != nullptr) {
        std::array<float, kBlockBytes> block;
        block.fill(value);
        const size_t lanes = StatisticLanes(elements.type);
        elements.Store(row * lanes, std::span(block).first(lanes));
    }
}

}  // namespace cubegroup::detail
