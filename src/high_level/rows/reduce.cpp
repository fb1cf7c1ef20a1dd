#include "cubegroup/high_level/rows/reduce.h"

#include <algorithm>
#include <functional>

#include "core/core.h"
#include "high_level/rows/calls.h"
#include "high_level/rows/matrix.h"
#include "high_level/rows/row_maths.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// Adds neighbours, level by level, and rounds each sum to `type`. It overwrites the values.
float SumInTree(std::span<float> values, ElementType type) {
    for (size_t count = values.size(); count > 1; count -= count / 2) {
        for (size_t pair = 0; pair < count / 2; ++pair) {
            values[pair] = RoundedTo(type, values[2 * pair] + values[2 * pair + 1]);
        }
        if (count % 2 != 0) {
            values[count / 2] = values[count - 1];
        }
    }
    return values[0];
}

/// Stores `factor` times the sum of each row.
void ScaleSums(HighLevelCall& call, const TypedSpan& dst, const TypedSpan& src, const PaddedMatrix& matrix,
               ElementType accumulator, float factor, const TypedSpan& scratch) {
    CheckMatrix(call, matrix, src.type);
    const OperandId source = call.Read(src, matrix.Data(), Flow::Consumed);
    const OperandId result = call.Write(dst, {matrix.rows}, Flow::Opaque);
    call.CheckApart(source, result);
    const size_t repeats = CeilDiv(matrix.columns * SizeOf(accumulator), kRepeatBytes);
    const size_t widened = accumulator == src.type ? 0 : matrix.columns;
    TakeScratch(call, scratch, ((repeats > 1 ? repeats : 0) + widened) * SizeOf(accumulator));
    call.Run(1, [&] {
        Row values(matrix.columns);
        for (size_t row = 0; row < matrix.rows; ++row) {
            call[source].Load(row * matrix.pitch, values);
            call[result].Store(row, SumInTree(values, accumulator) * factor);
        }
    });
}

/// A reduction of one row, and the step by which it combines two rows.
struct AxisReducer {
    const HighLevelInfo& info;
    float (*ofRow)(std::span<const float>);
    void (*combine)(std::span<float>, std::span<const float>);
};

template <auto kCombine>
void CombineRows(std::span<float> values, std::span<const float> others) {
    ChangeEach(values, others, [](float one, float other) { return kCombine(one, other); });
}

/// Any and All take only 0 and 1, of which they are the maximum and the minimum.
AxisReducer ReducerOf(AxisReduction reduction) {
    switch (reduction) {
        case AxisReduction::Sum: return {row_calls::kReduceSum, SumOf, CombineRows<std::plus<float>{}>};
        case AxisReduction::Mean: return {row_calls::kReduceMean, SumOf, CombineRows<std::plus<float>{}>};
        case AxisReduction::Max: return {row_calls::kReduceMax, MaxOf, CombineRows<Larger>};
        case AxisReduction::Min: return {row_calls::kReduceMin, MinOf, CombineRows<Smaller>};
        case AxisReduction::Prod: return {row_calls::kReduceProd, ProductOf, CombineRows<std::multiplies<float>{}>};
        case AxisReduction::Any: return {row_calls::kReduceAny, MaxOf, CombineRows<Larger>};
        case AxisReduction::All: break;
    }
    return {row_calls::kReduceAll, MinOf, CombineRows<Smaller>};
}

Row ReduceEachRow(const AxisReducer& reducer, Elements source, const PaddedMatrix& matrix) {
    Row results(matrix.rows);
    Row values(matrix.columns);
    for (size_t row = 0; row < matrix.rows; ++row) {
        source.Load(row * matrix.pitch, values);
        results[row] = reducer.ofRow(values);
    }
    return results;
}

Row ReduceEachColumn(const AxisReducer& reducer, Elements source, const PaddedMatrix& matrix) {
    Row values(matrix.rows * matrix.columns);
    const auto rowsAt = [&](size_t first, size_t count) {
        return std::span(values).subspan(first * matrix.columns, count * matrix.columns);
    };
    for (size_t row = 0; row < matrix.rows; ++row) {
        source.Load(row * matrix.pitch, rowsAt(row, 1));
    }
    for (size_t count = matrix.rows; count > 1; count -= count / 2) {
        reducer.combine(rowsAt(0, count / 2), rowsAt(count - count / 2, count / 2));
    }
    values.resize(matrix.columns);
    return values;
}

/// The partial results that the chip cannot keep in the destination.
size_t PartialResultBytes(const PaddedMatrix& matrix, bool alongRows, ElementType type) {
    if (alongRows) {
        return matrix.columns * SizeOf(type) > kRepeatBytes ? matrix.rows * kBlockBytes : 0;
    }
    return matrix.rows > 2 ? matrix.rows / 2 * matrix.pitch * SizeOf(type) : 0;
}

}  // namespace

void RunSum(const TypedSpan& dst, const TypedSpan& src, const AscendC::SumParams& params, const TypedSpan& scratch,
            SourceLine at) {
    HighLevelCall call(row_calls::kSum, src.type, at);
    if (call && params.outter != 0) {
        ScaleSums(call, dst, src, {params.outter, params.n, params.inner}, src.type, 1, scratch);
    }
}

void RunMean(const TypedSpan& dst, const TypedSpan& src, const AscendC::MeanParams& params, ElementType accumulator,
             const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kMean, src.type, at);
    if (!call || params.outter == 0) {
        return;
    }
    if (accumulator != src.type && accumulator != ElementType::Float) {
        Flag(CheckedRule::NotOnChip, "calls Mean on {} with an accType of {}\nit must be the same type, or float",
             ToString(src.type), ToString(accumulator));
    }
    const float factor = RoundedTo(accumulator, 1 / static_cast<float>(params.n));
    ScaleSums(call, dst, src, {params.outter, params.n, params.inner}, accumulator, factor, scratch);
}

void RunXorSum(const TypedSpan& dst, const TypedSpan& src0, const TypedSpan& src1, uint32_t count, bool spoilsSources,
               const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kReduceXorSum, src0.type, at);
    if (!call) {
        return;
    }
    const std::array sources{call.Read(src0, {count}, Flow::Consumed), call.Read(src1, {count}, Flow::Consumed)};
    const OperandId result = call.Write(dst, {1}, Flow::Opaque);
    for (const OperandId source : sources) {
        call.CheckApart(source, result);
        if (spoilsSources) {
            call.Spoil(source);
        }
    }
    TakeScratch(call, scratch, count * sizeof(int16_t));
    call.Run(6, [&] {
        const int16_t* first = call[sources[0]].As<int16_t>();
        const int16_t* second = call[sources[1]].As<int16_t>();
        int64_t sum = 0;
        for (size_t index = 0; index < count; ++index) {
            sum += first[index] ^ second[index];
        }
        call[result].Store(0, static_cast<float>(sum));
    });
}

void RunAxisReduction(AxisReduction reduction, const TypedSpan& dst, const TypedSpan& src, const ReducedMatrix& shape,
                      const TypedSpan& scratch, SourceLine at) {
    const AxisReducer reducer = ReducerOf(reduction);
    HighLevelCall call(reducer.info, src.type, at);
    const size_t results = shape.alongRows ? shape.rows : shape.columns;
    const size_t reduced = shape.alongRows ? shape.columns : shape.rows;
    if (!call || results == 0) {
        return;
    }
    if (reduced == 0) {
        Fault(rule::kInvalidOperand, "calls {} along an axis of 0 elements", call.Name());
    }
    const size_t padded = RoundUp<size_t>(shape.columns, LanesInBlock(src.type));
    const PaddedMatrix matrix{shape.rows, shape.columns, shape.rowsArePadded ? padded : shape.columns};
    if (matrix.pitch != padded && gCore.chip->computesInUb) {
        Flag(CheckedRule::NotOnChip,
             "calls {} without srcInnerPad on rows of {} bytes\narch 2201 needs each row padded to 32", call.Name(),
             matrix.columns * SizeOf(src.type));
    }
    // The result of a column depends on that column alone, so one that is unwritten padding is no fault.
    const OperandId source = call.Read(src, matrix.Data(), shape.alongRows ? Flow::Consumed : Flow::Lanes);
    const OperandId result = call.Write(dst, {results});
    call.CheckApart(source, result);
    const size_t partialBytes = PartialResultBytes(matrix, shape.alongRows, src.type);
    if (!shape.mayBeSpoilt) {
        TakeScratch(call, scratch, partialBytes);
    } else if (partialBytes > 0) {
        call.Spoil(source);
    }
    call.Run(1, [&] {
        Row values = (shape.alongRows ? ReduceEachRow : ReduceEachColumn)(reducer, call[source], matrix);
        if (reduction == AxisReduction::Mean) {
            ChangeEach(values, [count = static_cast<float>(reduced)](float sum) { return sum / count; });
        }
        call[result].Store(0, values);
    });
}

}  // namespace cubegroup::detail
