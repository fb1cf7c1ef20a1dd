#include <cmath>
#include <functional>
#include <numeric>

#include "rows/tensor_bench.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

constexpr float kEpsilon = 0x1p-8F;

/// Normalises each set of elements. `setOf` gives an element's set, and `parameterOf` its gamma and beta.
struct NormModel {
    using Index = std::function<size_t(size_t)>;

    NormModel(const Values& x, size_t sets, const Index& setOf, const Values& gamma, const Values& beta,
              const Index& parameterOf)
        : mean(sets), variance(sets) {
        const double count = static_cast<double>(x.size()) / static_cast<double>(sets);
        for (size_t index = 0; index < x.size(); ++index) {
            mean[setOf(index)] += x[index] / count;
        }
        for (size_t index = 0; index < x.size(); ++index) {
            variance[setOf(index)] += std::pow(x[index] - mean[setOf(index)], 2) / count;
        }
        for (const double value : variance) {
            rstd.push_back(1 / std::sqrt(value + kEpsilon));
        }
        for (size_t index = 0; index < x.size(); ++index) {
            plain.push_back((x[index] - mean[setOf(index)]) * rstd[setOf(index)]);
            output.push_back(plain.back() * gamma[parameterOf(index)] + beta[parameterOf(index)]);
        }
    }

    static NormModel OfRows(const Values& x, const Values& gamma, const Values& beta) {
        const size_t columns = gamma.size();
        return {x,
                x.size() / columns,
                [=](size_t index) { return index / columns; },
                gamma,
                beta,
                [=](size_t index) { return index % columns; }};
    }

    Values mean;
    Values variance;
    Values rstd;
    Values plain;
    Values output;
};

/// Random rows with padding, with x in tensor 0, gamma in 1, beta in 2 and a second matrix in 3.
struct NormInputs {
    NormInputs(TensorBench& bench, ElementType elementType)
        : type(elementType),
          rows(2 * bench.Draw(1, 5)),
          columns(bench.Draw(4, 150)),
          pitch(PaddedToBlocks(columns, type)),
          x(PutRows(bench, 0)),
          gamma(bench.PutRandom(1, type, columns, -2, 2)),
          beta(bench.PutRandom(2, type, columns)),
          other(PutRows(bench, 3)) {}

    Values PutRows(TensorBench& bench, uint32_t number) const {
        const Values padded = bench.PutRandom(number, type, size_t{rows} * pitch);
        Values data;
        for (size_t index = 0; index < size_t{rows} * columns; ++index) {
            data.push_back(padded[index / columns * pitch + index % columns]);
        }
        return data;
    }

    TensorShape Padded() const { return ShapeOf({2, rows / 2, pitch}); }
    TensorShape Original() const { return ShapeOf({2, rows / 2, columns}); }
    TensorShape Both() const { return ShapeOf({2, rows / 2, pitch, columns}); }

    ElementType type;
    uint32_t rows;
    uint32_t columns;
    uint32_t pitch;
    Values x;
    Values gamma;
    Values beta;
    Values other;
};

template <class T>
void CheckLayerNorm(TensorBench& bench, const NormInputs& in) {
    Sizes sizes;
    LayerNormTiling tiling;
    GetLayerNormMaxMinTmpSize(in.Both(), sizeof(T), false, sizes.most, sizes.least);
    GetLayerNormNDTilingInfo(in.Both(), sizes.least, sizeof(T), false, tiling);
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        LayerNorm(ub.At<T>(4), ub.At<T>(5), ub.At<T>(6), ub.At<T>(0), ub.At<T>(1), ub.At<T>(2), ub.Scratch(), kEpsilon,
                  tiling);
    });
    const NormModel model = NormModel::OfRows(in.x, in.gamma, in.beta);
    bench.Expect(4, in.type, model.output, 1, in.columns, in.pitch);
    bench.Expect(5, in.type, model.mean, 1);
    bench.Expect(6, in.type, model.variance);
}

template <class T>
void CheckSeparateLayerNorm(TensorBench& bench, const NormInputs& in) {
    const NormModel model = NormModel::OfRows(in.x, in.gamma, in.beta);
    bench.Put(7, ElementType::Float, model.variance);
    Sizes sizes;
    GetLayerNormMaxMinTmpSize(ShapeOf({in.rows, in.columns}), sizeof(T), false, true, false, sizes.most, sizes.least);
    const LayerNormPara para{in.rows, in.columns, in.pitch};
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        LayerNorm(ub.At<T>(4), ub.At<float>(5), ub.At<float>(6), ub.At<T>(0), ub.At<T>(1), ub.At<T>(2), kEpsilon,
                  ub.Scratch(), para, {});
        Normalize<T, T, false, NLCFG_NOOPT>(ub.At<T>(8), ub.At<float>(9), ub.At<float>(5), ub.At<float>(7), ub.At<T>(0),
                                            {}, {}, ub.Scratch(), kEpsilon,
                                            {para.aLength, para.rLength, para.rLengthWithPadding});
    });
    bench.Expect(4, in.type, model.output, 1, in.columns, in.pitch);
    bench.Expect(5, ElementType::Float, model.mean, 1);
    bench.Expect(6, ElementType::Float, model.rstd);
    bench.Expect(8, in.type, model.plain, 1, in.columns, in.pitch);
    bench.Expect(9, ElementType::Float, model.rstd);
}

template <class T>
void CheckRmsNorm(TensorBench& bench, const NormInputs& in) {
    Sizes sizes;
    RmsNormTiling tiling;
    REQUIRE(GetRmsNormMaxMinTmpSize(in.Padded(), sizeof(T), sizes.most, sizes.least));
    REQUIRE(GetRmsNormTilingInfo(in.Padded(), in.Original(), sizes.least, sizeof(T), tiling));
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        RmsNorm(ub.At<T>(4), ub.At<T>(0), ub.At<T>(1), ub.Scratch(), kEpsilon, tiling);
    });
    const NormModel model = NormModel::OfRows(in.x, in.gamma, in.beta);
    Values expected;
    for (size_t index = 0; index < in.x.size(); ++index) {
        const size_t row = index / in.columns;
        const double meanSquare = model.variance[row] + model.mean[row] * model.mean[row];
        expected.push_back(in.x[index] / std::sqrt(meanSquare + kEpsilon) * in.gamma[index % in.columns]);
    }
    bench.Expect(4, in.type, expected, 0, in.columns, in.pitch);
}

template <class T>
void CheckDeepNorm(TensorBench& bench, const NormInputs& in) {
    Sizes sizes;
    DeepNormTiling tiling;
    REQUIRE(GetDeepNormMaxMinTmpSize(in.Padded(), sizeof(T), false, false, sizes.most, sizes.least));
    REQUIRE(GetDeepNormTilingInfo(in.Padded(), in.Original(), sizes.most, sizeof(T), false, false, tiling));
    bench.Run(sizes.most, [=](const BenchTensors& ub) {
        DeepNorm(ub.At<T>(4), ub.At<T>(5), ub.At<T>(6), ub.At<T>(0), ub.At<T>(3), ub.At<T>(2), ub.At<T>(1),
                 ub.Scratch(), 0.5F, kEpsilon, tiling);
    });
    Values mixed;
    std::ranges::transform(in.x, in.other, std::back_inserter(mixed), [](double x, double gx) { return x / 2 + gx; });
    const NormModel model = NormModel::OfRows(mixed, in.gamma, in.beta);
    bench.Expect(4, in.type, model.output, 1, in.columns, in.pitch);
    bench.Expect(5, in.type, model.mean, 1);
    bench.Expect(6, in.type, model.variance);
}

TEST_CASE("the normalisations of rows match their formulas", "[rows]") {
    TensorBench bench;
    for (int run = 0; run < Runs(4, 200); ++run) {
        const auto check = [&]<class T>(T /*element*/) {
            const NormInputs inputs(bench, detail::ElementTypeOf<T>());
            CAPTURE(ToString(inputs.type), inputs.rows, inputs.columns);
            CheckLayerNorm<T>(bench, inputs);
            CheckSeparateLayerNorm<T>(bench, inputs);
            CheckRmsNorm<T>(bench, inputs);
            CheckDeepNorm<T>(bench, inputs);
        };
        check(float{});
        check(half{});
    }
}

TEST_CASE("RmsNorm squares halves as floats, and keeps a NaN to its row", "[rows]") {
    TensorBench bench;
    Values x(48, 60000);
    x[20] = std::nan("");
    std::fill_n(&x[32], 16, 0);
    bench.Put(0, ElementType::Half, x);
    bench.Put(1, ElementType::Half, Values(16, 2));
    RmsNormTiling tiling;
    REQUIRE(GetRmsNormTilingInfo(ShapeOf({1, 3, 16}), ShapeOf({1, 3, 16}), 1024, 2, tiling));
    bench.Run(1024, [=](const BenchTensors& ub) {
        RmsNorm(ub.At<half>(0), ub.At<half>(0), ub.At<half>(1), ub.Scratch(), kEpsilon, tiling);
    });
    bench.Expect(0, ElementType::Half, {2, std::nan(""), 0}, 0, 1, 16);
}

TEST_CASE("BatchNorm normalises along its first axis", "[rows]") {
    TensorBench bench;
    constexpr ElementType kType = ElementType::Float;
    const NormModel model(
        bench.PutRandom(0, kType, size_t{5} * 24), 24, [](size_t index) { return index % 24; },
        bench.PutRandom(1, kType, 5, -2, 2), bench.PutRandom(2, kType, 5), [](size_t index) { return index / 24; });
    const TensorShape shape = ShapeOf({5, 3, 8});
    Sizes sizes;
    BatchNormTiling tiling;
    REQUIRE(GetBatchNormMaxMinTmpSize(shape, shape, 4, false, sizes.most, sizes.least));
    REQUIRE(GetBatchNormNDTilingInfo(shape, shape, sizes.least, 4, false, tiling));
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        BatchNorm(ub.At<float>(0), ub.At<float>(5), ub.At<float>(6), ub.At<float>(0), ub.At<float>(1), ub.At<float>(2),
                  ub.Scratch(), kEpsilon, tiling);
    });
    bench.Expect(0, kType, model.output, 1);
    bench.Expect(5, kType, model.mean, 1);
    bench.Expect(6, kType, model.variance);
}

TEST_CASE("GroupNorm normalises groups of padded planes", "[rows]") {
    TensorBench bench;
    constexpr ElementType kType = ElementType::Half;
    const Values padded = bench.PutRandom(0, kType, size_t{2} * 6 * 16);
    Values x;
    for (size_t index = 0; index < size_t{2} * 6 * 15; ++index) {
        x.push_back(padded[index / 15 * 16 + index % 15]);
    }
    const NormModel model(
        x, 6, [](size_t index) { return index / 30; }, bench.PutRandom(1, kType, 6), bench.PutRandom(2, kType, 6),
        [](size_t index) { return index / 15 % 6; });
    Sizes sizes;
    GroupNormTiling tiling;
    GetGroupNormMaxMinTmpSize(ShapeOf({2, 6, 3, 5}), 2, false, 3, sizes.most, sizes.least);
    GetGroupNormNDTilingInfo(ShapeOf({2, 6, 3, 5}), sizes.least, 2, false, 3, tiling);
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        GroupNorm(ub.At<half>(4), ub.At<half>(5), ub.At<half>(6), ub.At<half>(0), ub.At<half>(1), ub.At<half>(2),
                  ub.Scratch(), kEpsilon, tiling);
    });
    bench.Expect(4, kType, model.output, 1, 15, 16);
    bench.Expect(5, kType, model.mean, 1);
    bench.Expect(6, kType, model.variance);
}

TEST_CASE("LayerNorm's gradients match finite differences", "[rows]") {
    TensorBench bench;
    const NormInputs in(bench, ElementType::Float);
    const Values& dy = in.other;
    const auto slopes = [&](Values NormInputs::*of) {
        const auto lossWith = [&](size_t index, double step) {
            NormInputs moved = in;
            (moved.*of)[index] += step;
            const Values output = NormModel::OfRows(moved.x, moved.gamma, moved.beta).output;
            return std::inner_product(output.begin(), output.end(), dy.begin(), 0.0);
        };
        Values found;
        for (size_t index = 0; index < std::min<size_t>((in.*of).size(), size_t{2} * in.columns); ++index) {
            found.push_back((lossWith(index, 1e-4) - lossWith(index, -1e-4)) / 2e-4);
        }
        return found;
    };
    const NormModel model = NormModel::OfRows(in.x, in.gamma, in.beta);
    bench.Put(4, in.type, model.variance);
    bench.Put(5, in.type, model.mean);
    Sizes sizes;
    LayerNormGradTiling tiling;
    LayerNormGradBetaTiling betaTiling;
    GetLayerNormGradMaxMinTmpSize(in.Both(), 4, false, sizes.most, sizes.least);
    GetLayerNormGradNDTilingInfo(in.Both(), sizes.least, 4, false, tiling);
    GetLayerNormGradBetaNDTilingInfo(in.Both(), sizes.least, 4, false, betaTiling);
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        const auto at = [&](uint32_t number) { return ub.At<float>(number); };
        LayerNormGrad(at(6), at(7), at(3), at(0), at(4), at(5), at(1), ub.Scratch(), kEpsilon, tiling);
        LayerNormGradBeta(at(8), at(9), at(7), at(3), ub.Scratch(), betaTiling);
    });
    bench.Expect(6, in.type, slopes(&NormInputs::x), 1, in.columns, in.pitch);
    bench.Expect(8, in.type, slopes(&NormInputs::gamma), 8);
    bench.Expect(9, in.type, slopes(&NormInputs::beta), 8);
}

TEST_CASE("Welford's calls give the moments of a row that comes in pieces", "[rows]") {
    constexpr uint32_t kLanes = 32;
    const uint32_t length = GENERATE(128U, 110U);
    const uint32_t inLastPiece = length - 3 * kLanes;
    TensorBench bench;
    const Values x = bench.PutRandom(0, ElementType::Half, length, 90, 110);
    Values counts(kLanes, 3);
    std::fill_n(counts.begin(), inLastPiece, 4);
    bench.Put(3, ElementType::Int32, counts);
    Sizes sizes;
    GetWelfordFinalizeMaxMinTmpSize(ShapeOf({kLanes}), 4, false, sizes.most, sizes.least);
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        const auto [mean, squares] = std::pair(ub.At<float>(1), ub.At<float>(2));
        for (uint32_t piece = 0; piece < 4; ++piece) {
            WelfordUpdate(mean, squares, mean, squares, ub.At<half>(0)[piece * kLanes], ub.Scratch(),
                          {1, kLanes, piece == 3 ? inLastPiece : kLanes, 1 / static_cast<float>(piece + 1)});
        }
        const WelfordFinalizePara para{
            4, kLanes, 4, inLastPiece, 3, kLanes - inLastPiece, 1.0F / kLanes, 1 / static_cast<float>(length)};
        WelfordFinalize(ub.At<float>(4), ub.At<float>(5), mean, squares, ub.Scratch(), para);
        WelfordFinalize(ub.At<float>(6), ub.At<float>(7), mean, squares, ub.At<int32_t>(3), ub.Scratch(), para);
    });
    const NormModel model = NormModel::OfRows(x, x, x);
    for (const uint32_t first : {4U, 6U}) {
        bench.Expect(first, ElementType::Float, model.mean);
        bench.Expect(first + 1, ElementType::Float, model.variance);
    }
}

}  // namespace
}  // namespace cubegroup::test
