// The rows of a softmax's tensors, in either format, and their statistics.
#pragma once

#include "cubegroup/high_level/rows/softmax.h"
#include "high_level/rows/matrix.h"

namespace cubegroup::detail {

class SoftmaxRows {
public:
    /// Finds the shape, and checks it.
    SoftmaxRows(HighLevelCall& call, const SoftmaxSource& source);
    /// For rows in ND format that have no padding.
    SoftmaxRows(HighLevelCall& call, size_t rows, size_t columns);

    /// The rows that hold data. The others are left alone.
    size_t Count() const { return matrix_.rows; }
    /// The elements of a row that are data, and all of them. Padding is computed, but has no part in a statistic.
    size_t Columns() const { return matrix_.columns; }
    size_t Width() const { return matrix_.pitch; }

    /// For a source that is reduced, and for one whose elements only go into their own results.
    OperandId ReadReduced(const TypedSpan& tensor) const;
    OperandId Read(const TypedSpan& tensor) const { return call_.Read(tensor, Whole()); }
    OperandId Write(const TypedSpan& tensor) const { return call_.Write(tensor, Whole()); }
    OperandId ReadStatistic(const TypedSpan& tensor) const;
    OperandId WriteStatistic(const TypedSpan& tensor) const;

    /// Takes the scratch for one row.
    void TakeScratch(const TypedSpan& scratch) const;

    /// These are only for use within Run. A statistic that was not given is not stored.
    void Load(OperandId operand, size_t row, std::span<float> values) const;
    void Store(OperandId operand, size_t row, std::span<const float> values) const;
    float LoadStatistic(OperandId operand, size_t row) const;
    void StoreStatistic(OperandId operand, size_t row, float value) const;

    /// The elements that a statistic has for each row.
    size_t StatisticLanes(ElementType type) const { return broadcasts_ ? LanesInBlock(type) : 1; }

private:
    /// NZ format cuts the rows into strips of this many columns, for each type, and lays the strips one after another.
    static constexpr size_t kStripColumns = 16;

    bool IsNz() const { return stripElements_ != 0; }
    TensorPart Strips(size_t count) const { return {Count() * kStripColumns, count, stripElements_}; }
    TensorPart Whole() const { return IsNz() ? Strips(Width() / kStripColumns) : matrix_.Whole(); }

    HighLevelCall& call_;
    PaddedMatrix matrix_;
    size_t stripElements_ = 0;
    bool broadcasts_ = true;
};

}  // namespace cubegroup::detail
