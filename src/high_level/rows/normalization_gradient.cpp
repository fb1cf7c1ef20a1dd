// LayerNorm's gradients.
#include <cmath>
#include <functional>

#include "cubegroup/high_level/rows/normalization.h"
#include "high_level/rows/calls.h"
#include "high_level/rows/matrix.h"
#include "high_level/rows/row_maths.h"

namespace cubegroup::detail {

void RunLayerNormGrad(const LayerNormGradient& gradient, const LayerNormGradTiling& tiling, SourceLine at) {
    HighLevelCall call(row_calls::kLayerNormGrad, gradient.x.type, at);
    if (!call) {
        return;
    }
    const PaddedMatrix matrix = BshMatrixOf(call, tiling);
    CheckMatrix(call, matrix, gradient.x.type);
    const OperandId dy = ReadPadded(call, gradient.dy, matrix);
    const OperandId x = ReadPadded(call, gradient.x, matrix);
    const OperandId variance = call.Read(gradient.variance, {matrix.rows}, Flow::Consumed);
    const OperandId mean = call.Read(gradient.mean, {matrix.rows}, Flow::Consumed);
    const OperandId gamma = call.Read(gradient.gamma, {matrix.columns}, Flow::Consumed);
    const OperandId pdX = call.Write(gradient.pdX, matrix.Whole());
    const OperandId resForGamma = call.Write(gradient.resForGamma, matrix.Whole());
    call.CheckApart(pdX, resForGamma);
    if (gradient.spoilsSource && gradient.x.type == ElementType::Float) {
        call.Spoil(x);
    }
    TakeScratch(call, gradient.scratch, 2 * sizeof(float) * tiling.oneCalSize);
    call.Run(16, [&] {
        const auto count = static_cast<float>(matrix.columns);
        const auto dataOf = [&](Row& values) { return std::span(values).first(matrix.columns); };
        Row scales(matrix.pitch);
        call[gamma].Load(0, dataOf(scales));
        Row scaled(matrix.pitch);
        Row centred(matrix.pitch);
        for (size_t row = 0; row < matrix.rows; ++row) {
            call[dy].Load(row * matrix.pitch, scaled);
            call[x].Load(row * matrix.pitch, centred);
            ChangeEach(scaled, scales, std::multiplies());
            ChangeEach(centred, [centre = call[mean].Load(row)](float value) { return value - centre; });
            const float rstd = 1 / std::sqrt(call[variance].Load(row) + gradient.epsilon);
            const float byVariance = -0.5F * SumOfProducts(dataOf(scaled), centred) * rstd * rstd * rstd;
            const float byMean = -SumOf(dataOf(scaled)) * rstd - 2 * byVariance * SumOf(dataOf(centred)) / count;
            ChangeEach(scaled, centred,
                       [rstd, slope = 2 * byVariance / count, offset = byMean / count](float direct, float distance) {
                           return direct * rstd + slope * distance + offset;
                       });
            ChangeEach(centred, [rstd](float distance) { return distance * rstd; });
            call[pdX].Store(row * matrix.pitch, scaled);
            call[resForGamma].Store(row * matrix.pitch, centred);
        }
    });
}

void RunLayerNormGradBeta(const ParameterGradient& gradient, const LayerNormGradBetaTiling& tiling, SourceLine at) {
    HighLevelCall call(row_calls::kLayerNormGradBeta, gradient.dy.type, at);
    if (!call) {
        return;
    }
    const PaddedMatrix matrix = BshMatrixOf(call, tiling);
    CheckMatrix(call, matrix, gradient.dy.type);
    const OperandId normalised = ReadPadded(call, gradient.resForGamma, matrix);
    const OperandId dy = ReadPadded(call, gradient.dy, matrix);
    const OperandId pdGamma = call.Write(gradient.pdGamma, {matrix.pitch});
    const OperandId pdBeta = call.Write(gradient.pdBeta, {matrix.pitch});
    call.CheckApart(pdGamma, pdBeta);
    if (gradient.spoilsSource && gradient.dy.type == ElementType::Float) {
        call.Spoil(dy);
    } else {
        TakeScratch(call, gradient.scratch, sizeof(float) * tiling.oneCalSize);
    }
    call.Run(3, [&] {
        Row gammaSums(matrix.pitch);
        Row betaSums(matrix.pitch);
        Row gradients(matrix.pitch);
        Row products(matrix.pitch);
        for (size_t row = 0; row < matrix.rows; ++row) {
            call[dy].Load(row * matrix.pitch, gradients);
            call[normalised].Load(row * matrix.pitch, products);
            ChangeEach(products, gradients, std::multiplies());
            ChangeEach(gammaSums, products, std::plus());
            ChangeEach(betaSums, gradients, std::plus());
        }
        call[pdGamma].Store(0, gammaSums);
        call[pdBeta].Store(0, betaSums);
    });
}

}  // namespace cubegroup::detail
