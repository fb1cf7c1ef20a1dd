// SoftMax, and its forms for rows that come in pieces.
#include "cubegroup/high_level/rows/softmax.h"

#include <numbers>

#include "high_level/rows/calls.h"
#include "high_level/rows/row_maths.h"
#include "high_level/rows/softmax_rows.h"
#include "report/findings.h"
#include "vector/transcendental.h"

namespace cubegroup::detail {
namespace {

const HighLevelInfo& InfoOf(SoftmaxKind kind) {
    switch (kind) {
        case SoftmaxKind::Plain: return row_calls::kSoftMax;
        case SoftmaxKind::Log: return row_calls::kLogSoftMax;
        case SoftmaxKind::Flash: return row_calls::kSoftmaxFlash;
        case SoftmaxKind::FlashV2: break;
    }
    return row_calls::kSoftmaxFlashV2;
}

/// Only SoftmaxFlashV2 has a mode.
SoftmaxSource WithNormalMode(SoftmaxSource source) {
    source.config.mode = AscendC::SoftmaxMode::SOFTMAX_NORMAL;
    return source;
}

/// The operands of a softmax, which are empty where the call has none. Without `isUpdate` it ignores those of an
/// update.
struct SoftmaxOperands {
    SoftmaxOperands(HighLevelCall& call, const SoftmaxRows& rows, const TypedSpan& dst,
                    const SoftmaxStatistics& statistics, const TypedSpan& src, const SoftmaxUpdate& given) {
        const SoftmaxUpdate update = given.isUpdate ? given : SoftmaxUpdate{};
        source = rows.ReadReduced(src);
        earlierSum = rows.ReadStatistic(update.earlier.sum);
        earlierMax = rows.ReadStatistic(update.earlier.max);
        earlierMean = rows.ReadStatistic(update.earlier.mean);
        result = rows.Write(dst);
        sum = rows.WriteStatistic(statistics.sum);
        max = rows.WriteStatistic(statistics.max);
        mean = rows.WriteStatistic(statistics.mean);
        expMax = rows.WriteStatistic(update.expMax);
        pieceMax = rows.WriteStatistic(update.pieceMax);
        call.CheckSameOrApart(source, result);
        call.CheckApart(sum, max);
    }

    OperandId source;
    OperandId earlierSum;
    OperandId earlierMax;
    OperandId earlierMean;
    OperandId result;
    OperandId sum;
    OperandId max;
    OperandId mean;
    OperandId expMax;
    OperandId pieceMax;
};

void DivideEach(std::span<float> values, float divisor) {
    ChangeEach(values, [divisor](float x) { return x / divisor; });
}

void SoftmaxOfRow(SoftmaxKind kind, bool isUpdate, const SoftmaxRows& rows, const SoftmaxOperands& operands, size_t row,
                  std::span<float> values) {
    const std::span<const float> data = values.first(rows.Columns());
    rows.Load(operands.source, row, values);
    float max = MaxOf(data);
    float rescale = 0;
    float earlierSum = 0;
    if (isUpdate) {
        const float earlierMax = rows.LoadStatistic(operands.earlierMax, row);
        rows.StoreStatistic(operands.pieceMax, row, max);
        max = Larger(max, earlierMax);
        rescale = ExpOf(earlierMax - max);
        earlierSum = rescale * rows.LoadStatistic(operands.earlierSum, row);
    }
    ShiftedExp(values, max);
    const float sum = earlierSum + SumOf(data);
    if (kind != SoftmaxKind::FlashV2) {
        DivideEach(values, sum);
        rescale = earlierSum / sum;
    }
    if (kind == SoftmaxKind::Log) {
        ChangeEach(values, [](float x) { return static_cast<float>(LnInDouble(x) * std::numbers::log10e); });
    }
    rows.Store(operands.result, row, values);
    rows.StoreStatistic(operands.max, row, max);
    rows.StoreStatistic(operands.sum, row, sum);
    rows.StoreStatistic(operands.expMax, row, rescale);
}

constexpr size_t kMeanParts = 8;
constexpr size_t kShortestShiftedRow = kMeanParts * kBasicBlockColumns;

/// Shifts each eighth of a row by how far its mean is from that of the row, and returns the row's mean. The vendor
/// defines the eighths' means by the order in which the chip adds: past the first 512 elements, by lanes of a repeat.
float RestoreMeans(std::span<float> values, float scale) {
    constexpr size_t kLanesInPart = kBasicBlockColumns / kMeanParts;
    std::array<float, kMeanParts> means{};
    for (size_t part = 0; part < kMeanParts; ++part) {
        means[part] = SumOf(values.subspan(part * kBasicBlockColumns, kBasicBlockColumns));
    }
    for (size_t column = kShortestShiftedRow; column < values.size(); ++column) {
        means[column % kBasicBlockColumns / kLanesInPart] += values[column];
    }
    const size_t partLength = values.size() / kMeanParts;
    DivideEach(means, static_cast<float>(partLength));
    const float mean = SumOf(means) / kMeanParts;
    for (size_t part = 0; part < kMeanParts; ++part) {
        const float shift = (mean - means[part]) * scale;
        ChangeEach(values.subspan(part * partLength, partLength), [shift](float x) { return x - shift; });
    }
    return mean;
}

void ShiftedSoftmaxOfRow(const AscendC::SoftMaxParams& params, bool isUpdate, const SoftmaxRows& rows,
                         const SoftmaxOperands& operands, size_t row, std::span<float> values) {
    const float scale = params.alpha / (1 - params.alpha);
    rows.Load(operands.source, row, values);
    float mean = RestoreMeans(values, scale);
    float max = MaxOf(values);
    float shift = 0;
    float earlierSum = 0;
    if (isUpdate) {
        const auto pieces = static_cast<float>(params.loopCnt);
        const float pieceMean = mean;
        const float earlierMean = rows.LoadStatistic(operands.earlierMean, row);
        mean = (pieceMean + earlierMean * (pieces - 1)) / pieces;
        shift = (pieceMean - mean) * scale;
        const float earlierMax = rows.LoadStatistic(operands.earlierMax, row) + (earlierMean - mean) * scale;
        max = Larger(max + shift, earlierMax);
        const float rescale = ExpOf(earlierMax - max);
        earlierSum = rescale * rows.LoadStatistic(operands.earlierSum, row);
        rows.StoreStatistic(operands.expMax, row, rescale);
    }
    ShiftedExp(values, max - shift);
    rows.Store(operands.result, row, values);
    rows.StoreStatistic(operands.mean, row, mean);
    rows.StoreStatistic(operands.max, row, max);
    rows.StoreStatistic(operands.sum, row, earlierSum + SumOf(values));
}

void CheckFlashV3Params(const HighLevelCall& call, const AscendC::SoftMaxParams& params, bool isUpdate) {
    if (params.srcK < kShortestShiftedRow || params.srcK % kBasicBlockColumns != 0 || params.srcK != params.oriSrcK ||
        params.srcM != params.oriSrcM) {
        Fault(rule::kInvalidOperand,
              "calls {} on {} x {} elements, of which {} x {} are data\nit takes no padding, and rows of at least {} "
              "elements in multiples of {}",
              call.Name(), params.srcM, params.srcK, params.oriSrcM, params.oriSrcK, kShortestShiftedRow,
              kBasicBlockColumns);
    }
    if (params.splitMeanCnt != kMeanParts || (isUpdate && params.loopCnt == 0)) {
        Fault(rule::kInvalidOperand,
              "calls {} with a splitMeanCnt of {} and a loopCnt of {}\nthe first must be {}, and the second at least 1",
              call.Name(), params.splitMeanCnt, params.loopCnt, kMeanParts);
    }
    if (params.srcM % kBasicBlockRows != 0) {
        Flag(CheckedRule::InvalidOperandWarning, "calls {} on {} rows, and the chip needs a multiple of {}",
             call.Name(), params.srcM, kBasicBlockRows);
    }
}

}  // namespace

void RunSoftmax(SoftmaxKind kind, const TypedSpan& dst, const SoftmaxStatistics& statistics, const SoftmaxSource& src,
                const SoftmaxUpdate& update, const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(InfoOf(kind), src.tensor.type, at);
    if (!call) {
        return;
    }
    if (update.pieceMax.given && src.config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls {} with a tensor for the piece's maximum, and the mode SOFTMAX_NORMAL\nit then does nothing, as on "
             "the "
             "chip; use SOFTMAX_OUTPUT_WITHOUT_BRC",
             call.Name());
        return;
    }
    const SoftmaxRows rows(call, kind == SoftmaxKind::FlashV2 ? src : WithNormalMode(src));
    const SoftmaxOperands operands(call, rows, dst, statistics, src.tensor, update);
    if (kind == SoftmaxKind::Log) {
        call.CheckApart(operands.source, operands.result);
    }
    rows.TakeScratch(scratch);
    call.Run(kind == SoftmaxKind::FlashV2 ? 4 : 5, [&] {
        Row values(rows.Count() == 0 ? 0 : rows.Width());
        for (size_t row = 0; row < rows.Count(); ++row) {
            SoftmaxOfRow(kind, update.isUpdate, rows, operands, row, values);
        }
    });
}

void RunSimpleSoftmax(const TypedSpan& dst, const SoftmaxStatistics& statistics, const SoftmaxSource& src,
                      const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kSimpleSoftMax, src.tensor.type, at);
    if (!call) {
        return;
    }
    const SoftmaxRows rows(call, WithNormalMode(src));
    const OperandId source = rows.Read(src.tensor);
    const OperandId sum = rows.ReadStatistic(statistics.sum);
    const OperandId max = rows.ReadStatistic(statistics.max);
    const OperandId result = rows.Write(dst);
    call.CheckSameOrApart(source, result);
    // Floats need no copy, and nothing is reduced.
    if (src.tensor.type != ElementType::Float) {
        rows.TakeScratch(scratch);
    }
    call.Run(3, [&] {
        Row values(rows.Count() == 0 ? 0 : rows.Width());
        for (size_t row = 0; row < rows.Count(); ++row) {
            rows.Load(source, row, values);
            ShiftedExp(values, rows.LoadStatistic(max, row));
            DivideEach(values, rows.LoadStatistic(sum, row));
            rows.Store(result, row, values);
        }
    });
}

void RunSoftmaxFlashV3(const TypedSpan& dst, const SoftmaxStatistics& statistics, const TypedSpan& src,
                       const SoftmaxUpdate& update, const AscendC::SoftMaxParams& params, const TypedSpan& scratch,
                       SourceLine at) {
    HighLevelCall call(row_calls::kSoftmaxFlashV3, src.type, at);
    if (!call || params.srcM == 0) {
        return;
    }
    CheckFlashV3Params(call, params, update.isUpdate);
    const SoftmaxRows rows(call, params.srcM, params.srcK);
    const SoftmaxOperands operands(call, rows, dst, statistics, src, update);
    rows.TakeScratch(scratch);
    call.Run(8, [&] {
        Row values(rows.Width());
        for (size_t row = 0; row < rows.Count(); ++row) {
            ShiftedSoftmaxOfRow(params, update.isUpdate, rows, operands, row, values);
        }
    });
}

void RunSoftmaxGrad(GradientKind kind, const TypedSpan& dst, const TypedSpan& grad, const SoftmaxSource& src,
                    const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(kind == GradientKind::Front ? row_calls::kSoftmaxGradFront : row_calls::kSoftmaxGrad,
                       src.tensor.type, at);
    if (!call) {
        return;
    }
    const bool givesSums = kind != GradientKind::Whole;
    const SoftmaxRows rows(call, src);
    const OperandId gradient = rows.ReadReduced(grad);
    const OperandId source = rows.ReadReduced(src.tensor);
    const OperandId result = givesSums ? rows.WriteStatistic(dst) : rows.Write(dst);
    call.CheckSameOrApart(source, result);
    call.CheckSameOrApart(gradient, result);
    rows.TakeScratch(scratch);
    call.Run(givesSums ? 2 : 4, [&] {
        Row values(rows.Count() == 0 ? 0 : rows.Width());
        Row probabilities(values.size());
        for (size_t row = 0; row < rows.Count(); ++row) {
            rows.Load(gradient, row, values);
            rows.Load(source, row, probabilities);
            const float sum = SumOfProducts(std::span(values).first(rows.Columns()), probabilities);
            if (givesSums) {
                rows.StoreStatistic(result, row, sum);
            } else {
                ChangeEach(values, probabilities, [sum](float x, float y) { return (x - sum) * y; });
                rows.Store(result, row, values);
            }
        }
    });
}

bool RunAdjustSoftmax(const SoftmaxSource& result, const TypedSpan& max, uint32_t from, float to, SourceLine at) {
    HighLevelCall call(row_calls::kAdjustSoftMaxRes, result.tensor.type, at);
    if (!call) {
        return false;
    }
    const SoftmaxRows rows(call, result);
    rows.Read(result.tensor);
    const OperandId maxima = rows.ReadStatistic(max);
    const OperandId adjusted = rows.Write(result.tensor);
    bool found = false;
    call.Run(1, [&] {
        Row values(rows.Count() == 0 ? 0 : rows.Width());
        for (size_t row = 0; row < rows.Count(); ++row) {
            const size_t index = row * rows.StatisticLanes(max.type);
            const Elements bits = call[maxima];
            if ((max.type == ElementType::Float ? bits.As<uint32_t>()[index] : bits.As<uint16_t>()[index]) == from) {
                rows.Load(adjusted, row, values);
                std::fill_n(values.begin(), rows.Columns(), to);
                rows.Store(adjusted, row, values);
                found = true;
            }
        }
    });
    // S cannot return the answer before V has computed the maxima.
    OrderPipes(call.Name(), Pipe::V, Pipe::S, at);
    return found;
}

}  // namespace cubegroup::detail
