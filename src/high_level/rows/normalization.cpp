#include "cubegroup/high_level/rows/normalization.h"

#include <cmath>
#include <functional>

#include "core/core.h"
#include "high_level/rows/calls.h"
#include "high_level/rows/matrix.h"
#include "high_level/rows/row_maths.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// Where a row's mean and variance come from.
enum class Centring : uint8_t { Computed, Given, None };

/// DeepNorm normalises `alpha * x + tensor`.
struct Residual {
    TypedSpan tensor{};
    float alpha = 1;
};

struct MeanAndVariance {
    float mean = 0;
    float variance = 0;

    float Rstd(float epsilon) const { return 1 / std::sqrt(variance + epsilon); }
};

MeanAndVariance MomentsOf(std::span<const float> values) {
    static Row distances;
    const auto count = static_cast<float>(values.size());
    const float mean = SumOf(values) / count;
    distances.assign(values.begin(), values.end());
    ChangeEach(distances, [mean](float x) { return (x - mean) * (x - mean); });
    return {mean, SumOf(distances) / count};
}

/// The operands of a normalisation, which are empty where it has none.
struct NormOperands {
    NormOperands(HighLevelCall& call, const Normalization& norm, const PaddedMatrix& matrix, size_t parameters,
                 size_t statistics, Centring centring = Centring::Computed) {
        const auto describeMoment = [&](const TypedSpan& tensor) {
            return centring == Centring::Given ? call.Read(tensor, {statistics}, Flow::Consumed)
                                               : call.Write(tensor, {statistics}, Flow::Opaque);
        };
        x = centring == Centring::Given ? call.Read(norm.x, matrix.Whole()) : ReadPadded(call, norm.x, matrix);
        gamma = call.Read(norm.gamma, {parameters}, Flow::Consumed);
        beta = call.Read(norm.beta, {parameters}, Flow::Consumed);
        mean = describeMoment(norm.mean);
        variance = describeMoment(norm.variance);
        rstd = call.Write(norm.rstd, {statistics}, Flow::Opaque);
        output = call.Write(norm.output, matrix.Whole());
        call.CheckSameOrApart(x, output);
        for (const OperandId other : {gamma, beta, mean, variance, rstd}) {
            call.CheckApart(other, output);
        }
        if (norm.spoilsSource && norm.x.type == ElementType::Float) {
            call.Spoil(x);
        }
    }

    /// Stores those that the call has.
    void StoreMoments(const HighLevelCall& call, size_t index, MeanAndVariance moments) const {
        if (call[mean].data != nullptr) {
            call[mean].Store(index, moments.mean);
        }
        if (call[variance].data != nullptr) {
            call[variance].Store(index, moments.variance);
        }
    }

    OperandId x;
    OperandId gamma;
    OperandId beta;
    OperandId mean;
    OperandId variance;
    OperandId rstd;
    OperandId output;
};

/// Gamma or beta. It is `neutral` in the padding, and everywhere if it was not given.
Row LoadParameter(Elements elements, size_t count, size_t padded, float neutral) {
    Row values(padded, neutral);
    if (elements.data != nullptr) {
        elements.Load(0, std::span(values).first(count));
    }
    return values;
}

/// The scratch that a tiling plans to use: `buffers` of `floats` each.
size_t PlannedBytes(const HighLevelCall& call, size_t floats, size_t buffers) {
    if (floats == 0 && gCore.chip->computesInUb) {
        Flag(CheckedRule::InvalidTilingWarning,
             "calls {} with a tiling that has no room to work in\nits tiling function needs at least the minimum size "
             "of "
             "scratch; with less, the chip computes nothing",
             call.Name());
    }
    return floats * buffers * sizeof(float);
}

size_t BuffersFor(const Normalization& norm) {
    return norm.spoilsSource && norm.x.type == ElementType::Float ? 2 : 3;
}

struct RowNormalization {
    PaddedMatrix matrix;
    size_t scratchBytes;
    Centring centring = Centring::Computed;
    bool allowsInPlace = true;
    Residual residual{};
};

void NormalizeRows(HighLevelCall& call, const Normalization& norm, const RowNormalization& rows) {
    const PaddedMatrix& matrix = rows.matrix;
    if (matrix.rows == 0) {
        return;
    }
    CheckMatrix(call, matrix, norm.x.type);
    if (norm.isBasicBlock) {
        CheckBasicBlock(call, matrix.rows, matrix.pitch);
    }
    const OperandId residual = ReadPadded(call, rows.residual.tensor, matrix);
    const NormOperands operands(call, norm, matrix, matrix.columns, matrix.rows, rows.centring);
    if (!rows.allowsInPlace) {
        call.CheckApart(operands.x, operands.output);
    }
    TakeScratch(call, norm.scratch, rows.scratchBytes);
    call.Run(rows.centring == Centring::Computed ? 9 : 4, [&] {
        const Row gamma = LoadParameter(call[operands.gamma], matrix.columns, matrix.pitch, 1);
        const Row beta = LoadParameter(call[operands.beta], matrix.columns, matrix.pitch, 0);
        Row values(matrix.pitch);
        Row added(rows.residual.tensor.given ? matrix.pitch : 0);
        const std::span<const float> data = std::span(values).first(matrix.columns);
        for (size_t row = 0; row < matrix.rows; ++row) {
            call[operands.x].Load(row * matrix.pitch, values);
            if (rows.residual.tensor.given) {
                call[residual].Load(row * matrix.pitch, added);
                ChangeEach(values, added, [alpha = rows.residual.alpha](float x, float y) { return alpha * x + y; });
            }
            MeanAndVariance moments;
            if (rows.centring == Centring::Computed) {
                moments = MomentsOf(data);
                operands.StoreMoments(call, row, moments);
            } else if (rows.centring == Centring::Given) {
                moments = {call[operands.mean].Load(row), call[operands.variance].Load(row)};
            } else {
                moments.variance = SumOfProducts(data, data) / static_cast<float>(data.size());
            }
            const float rstd = moments.Rstd(norm.epsilon);
            if (norm.rstd.given) {
                call[operands.rstd].Store(row, rstd);
            }
            ChangeEach(values, gamma,
                       [mean = moments.mean, rstd](float x, float scale) { return (x - mean) * rstd * scale; });
            if (norm.beta.given) {
                ChangeEach(values, beta, std::plus());
            }
            call[operands.output].Store(row * matrix.pitch, values);
        }
    });
}

template <class Config>
void ApplyConfig(const HighLevelCall& call, const Config& config, Normalization& norm) {
    if (SizeOf(norm.gamma.type) < SizeOf(norm.x.type)) {
        Flag(CheckedRule::NotOnChip, "calls {} on {} with a gamma and a beta of {}\nthey must be at least as precise",
             call.Name(), ToString(norm.x.type), ToString(norm.gamma.type));
    }
    if (config.isOnlyOutput) {
        Flag(CheckedRule::NotOnChip, "calls {} with isOnlyOutput, which no chip has", call.Name());
    }
    if (config.isNoGamma) {
        norm.gamma = {};
    }
    if (config.isNoBeta) {
        norm.beta = {};
    }
}

}  // namespace

void RunLayerNorm(const Normalization& norm, const LayerNormTiling& tiling, SourceLine at) {
    if (HighLevelCall call(row_calls::kLayerNorm, norm.x.type, at); call) {
        NormalizeRows(call, norm, {BshMatrixOf(call, tiling), PlannedBytes(call, tiling.oneTmpSize, BuffersFor(norm))});
    }
}

void RunLayerNorm(Normalization norm, const AscendC::LayerNormConfig& config, const AscendC::LayerNormPara& para,
                  SourceLine at) {
    HighLevelCall call(row_calls::kLayerNorm, norm.x.type, at);
    if (!call) {
        return;
    }
    ApplyConfig(call, config, norm);
    if (!config.isOutputRstd) {
        if (gCore.chip->computesInUb) {
            Flag(CheckedRule::NotOnChip, "calls LayerNorm without isOutputRstd, which arch 2201 lacks");
        }
        std::swap(norm.variance, norm.rstd);
    }
    NormalizeRows(call, norm,
                  {.matrix = {para.aLength, para.rLength, para.rLengthWithPadding},
                   .scratchBytes = para.rLength * sizeof(float),
                   .allowsInPlace = false});
}

void RunNormalize(Normalization norm, const AscendC::NormalizeConfig& config, const AscendC::NormalizePara& para,
                  SourceLine at) {
    HighLevelCall call(row_calls::kNormalize, norm.x.type, at);
    if (!call) {
        return;
    }
    if (config.reducePattern != AscendC::ReducePattern::AR) {
        Fault(rule::kInvalidOperand, "calls Normalize with a reducePattern other than AR, which no chip has");
    }
    if (config.aLength != -1 && static_cast<uint32_t>(config.aLength) != para.aLength) {
        Fault(rule::kInvalidOperand, "calls Normalize with an aLength of {} in its config, and {} in its para",
              config.aLength, para.aLength);
    }
    ApplyConfig(call, config, norm);
    NormalizeRows(call, norm,
                  {.matrix = {para.aLength, para.rLength, para.rLengthWithPadding},
                   .scratchBytes = para.rLength * sizeof(float),
                   .centring = Centring::Given,
                   .allowsInPlace = false});
}

void RunRmsNorm(const Normalization& norm, const RmsNormTiling& tiling, SourceLine at) {
    if (HighLevelCall call(row_calls::kRmsNorm, norm.x.type, at); call) {
        NormalizeRows(call, norm,
                      {BshMatrixOf(call, tiling), PlannedBytes(call, tiling.mainBshLength, 1), Centring::None});
    }
}

void RunDeepNorm(const Normalization& norm, const TypedSpan& gx, float alpha, const DeepNormTiling& tiling,
                 SourceLine at) {
    if (HighLevelCall call(row_calls::kDeepNorm, norm.x.type, at); call) {
        NormalizeRows(call, norm,
                      {.matrix = BshMatrixOf(call, tiling),
                       .scratchBytes = PlannedBytes(call, tiling.oneTmpSize, BuffersFor(norm)),
                       .allowsInPlace = norm.spoilsSource,
                       .residual = {gx, alpha}});
    }
}

void RunBatchNorm(const Normalization& norm, const BatchNormTiling& tiling, SourceLine at) {
    HighLevelCall call(row_calls::kBatchNorm, norm.x.type, at);
    if (!call) {
        return;
    }
    const PaddedMatrix matrix{tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize};
    CheckTilingHasShape(call, matrix.rows * matrix.columns);
    CheckMatrix(call, matrix, norm.x.type);
    if (norm.isBasicBlock) {
        CheckBasicBlock(call, matrix.rows, matrix.columns);
    }
    const NormOperands operands(call, norm, matrix, matrix.rows, matrix.columns);
    TakeScratch(call, norm.scratch, PlannedBytes(call, tiling.oneTmpSize, BuffersFor(norm)));
    call.Run(9, [&] {
        const Row gamma = LoadParameter(call[operands.gamma], matrix.rows, matrix.rows, 1);
        const Row beta = LoadParameter(call[operands.beta], matrix.rows, matrix.rows, 0);
        Row values(matrix.rows * matrix.columns);
        call[operands.x].Load(0, values);
        Row batch(matrix.rows);
        for (size_t column = 0; column < matrix.columns; ++column) {
            for (size_t row = 0; row < matrix.rows; ++row) {
                batch[row] = values[row * matrix.columns + column];
            }
            const MeanAndVariance moments = MomentsOf(batch);
            const float rstd = moments.Rstd(norm.epsilon);
            operands.StoreMoments(call, column, moments);
            for (size_t row = 0; row < matrix.rows; ++row) {
                values[row * matrix.columns + column] = (batch[row] - moments.mean) * rstd * gamma[row] + beta[row];
            }
        }
        call[operands.output].Store(0, values);
    });
}

void RunGroupNorm(const Normalization& norm, const GroupNormTiling& tiling, SourceLine at) {
    HighLevelCall call(row_calls::kGroupNorm, norm.x.type, at);
    if (!call) {
        return;
    }
    const PaddedMatrix planes{size_t{tiling.n} * tiling.c, tiling.hw, tiling.hwAlignSize};
    CheckTilingHasShape(call, planes.rows * planes.columns);
    CheckMatrix(call, planes, norm.x.type);
    if (tiling.g == 0 || tiling.c % tiling.g != 0) {
        Fault(rule::kInvalidTiling, "calls GroupNorm with {} groups, which do not divide its {} channels", tiling.g,
              tiling.c);
    }
    const size_t groups = size_t{tiling.n} * tiling.g;
    const size_t planesInGroup = tiling.c / tiling.g;
    const NormOperands operands(call, norm, planes, tiling.c, groups);
    TakeScratch(call, norm.scratch, PlannedBytes(call, tiling.oneTmpSize, BuffersFor(norm)));
    call.Run(9, [&] {
        Row data(planesInGroup * planes.columns);
        Row values(planes.pitch);
        for (size_t group = 0; group < groups; ++group) {
            const size_t first = group * planesInGroup;
            for (size_t plane = 0; plane < planesInGroup; ++plane) {
                call[operands.x].Load((first + plane) * planes.pitch,
                                      std::span(data).subspan(plane * planes.columns, planes.columns));
            }
            const MeanAndVariance moments = MomentsOf(data);
            operands.StoreMoments(call, group, moments);
            for (size_t plane = first; plane < first + planesInGroup; ++plane) {
                const float scale = moments.Rstd(norm.epsilon) * call[operands.gamma].Load(plane % tiling.c);
                const float offset = call[operands.beta].Load(plane % tiling.c);
                call[operands.x].Load(plane * planes.pitch, values);
                ChangeEach(values, [=](float x) { return (x - moments.mean) * scale + offset; });
                call[operands.output].Store(plane * planes.pitch, values);
            }
        }
    });
}

}  // namespace cubegroup::detail
