#include <algorithm>
#include <cmath>
#include <numeric>

#include "rows/tensor_bench.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

constexpr double kInfinite = std::numeric_limits<double>::infinity();

/// The softmax of each row of `x`, which has no padding.
struct SoftmaxModel {
    SoftmaxModel(const Values& x, size_t columns) {
        for (size_t first = 0; first < x.size(); first += columns) {
            const std::span row(&x[first], columns);
            max.push_back(*std::max_element(row.begin(), row.end()));
            sum.push_back(0);
            for (const double value : row) {
                exps.push_back(std::exp(value - max.back()));
                sum.back() += exps.back();
            }
            for (size_t column = 0; column < columns; ++column) {
                shares.push_back(exps[first + column] / sum.back());
            }
        }
    }

    Values max;
    Values sum;
    Values exps;
    Values shares;
};

Values ColumnsOf(const Values& matrix, size_t pitch, size_t first, size_t count) {
    Values part;
    for (size_t index = 0; index < matrix.size(); ++index) {
        if (index % pitch >= first && index % pitch < first + count) {
            part.push_back(matrix[index]);
        }
    }
    return part;
}

/// A statistic, with each value in `lanes` lanes.
Values InLanes(const Values& values, size_t lanes) {
    Values spread;
    for (const double value : values) {
        spread.insert(spread.end(), lanes, value);
    }
    return spread;
}

Values ToNz(const Values& matrix, size_t columns) {
    Values strips;
    for (size_t first = 0; first < columns; first += 16) {
        const Values strip = ColumnsOf(matrix, columns, first, 16);
        strips.insert(strips.end(), strip.begin(), strip.end());
    }
    return strips;
}

SoftMaxShapeInfo RandomSoftmaxShape(TensorBench& bench, ElementType type) {
    const uint32_t rows = bench.Draw(1, 9);
    const uint32_t columns = bench.Draw(1, 200);
    return {rows, PaddedToBlocks(columns, type), rows, columns};
}

template <class T, class Statistic>
void CheckSoftmax(TensorBench& bench) {
    constexpr ElementType kType = detail::ElementTypeOf<T>();
    constexpr ElementType kStatistic = detail::ElementTypeOf<Statistic>();
    const SoftMaxShapeInfo shape = RandomSoftmaxShape(bench, kType);
    CAPTURE(ToString(kType), shape.srcM, shape.oriSrcK);
    const Values x = bench.PutRandom(0, kType, size_t{shape.srcM} * shape.srcK);
    const SoftmaxModel model(ColumnsOf(x, shape.srcK, 0, shape.oriSrcK), shape.oriSrcK);
    const uint32_t scratch = GetSoftMaxMinTmpSize(ShapeOf({shape.srcM, shape.srcK}), sizeof(Statistic), false);
    bench.Run(scratch, [=](const BenchTensors& ub) {
        SoftMax(ub.At<T>(1), ub.At<Statistic>(2), ub.At<Statistic>(3), ub.At<T>(0), ub.Scratch(), {}, shape);
        SimpleSoftMax(ub.At<T>(4), ub.At<Statistic>(2), ub.At<Statistic>(3), ub.At<T>(0), ub.Scratch(), {}, shape);
        LogSoftMax(ub.At<T>(5), ub.At<T>(6), ub.At<T>(7), ub.At<T>(0), ub.Scratch(), {}, shape);
        SoftMax(ub.At<T>(0), ub.At<T>(0), ub.Scratch(), SoftMaxTiling{}, shape);
    });
    for (const uint32_t result : {0U, 1U, 4U}) {
        bench.Expect(result, kType, model.shares, 0, shape.oriSrcK, shape.srcK);
    }
    bench.Expect(2, kStatistic, InLanes(model.sum, 32 / sizeof(Statistic)));
    bench.Expect(3, kStatistic, InLanes(model.max, 32 / sizeof(Statistic)));
    Values logarithms = model.shares;
    std::ranges::transform(logarithms, logarithms.begin(), [](double share) { return std::log10(share); });
    bench.Expect(5, kType, logarithms, 1, shape.oriSrcK, shape.srcK);
}

TEST_CASE("SoftMax and its relatives leave padding out of each row", "[rows]") {
    TensorBench bench;
    for (int run = 0; run < Runs(6, 200); ++run) {
        CheckSoftmax<float, float>(bench);
        CheckSoftmax<half, half>(bench);
        CheckSoftmax<half, float>(bench);
    }
}

TEST_CASE("SoftMax treats special values as its formula does", "[rows]") {
    TensorBench bench;
    const double nan = std::nan("");
    bench.Put(0, ElementType::Float,
              InLanes({-kInfinite, 1, 3e38, -3e38, nan, 1, kInfinite, 1, -kInfinite, -kInfinite}, 4));
    bench.Run(1024, [](const BenchTensors& ub) {
        SoftMax(ub.At<float>(1), ub.At<float>(0), ub.Scratch(), SoftMaxTiling{}, {5, 8, 5, 8});
    });
    bench.Expect(1, ElementType::Float, InLanes({0, 0.25, 0.25, 0, nan, nan, nan, nan, nan, nan}, 4));
}

constexpr SoftmaxConfig kFixedShape{true, 3, 20};

TEST_CASE("SoftMax takes its shape from the tensor or from its config", "[rows]") {
    TensorBench bench;
    const SoftmaxModel model(ColumnsOf(bench.PutRandom(0, ElementType::Float, 72), 24, 0, 20), 20);
    bench.Run(1024, [](const BenchTensors& ub) {
        LocalTensor<float> source = ub.At<float>(0);
        SoftMax<float, false, false, kFixedShape>(ub.At<float>(1), source, ub.Scratch(), SoftMaxTiling{});
        const std::array<uint32_t, 3> padded{1, 3, 24};
        const std::array<uint32_t, 3> original{1, 3, 20};
        source.SetShapeInfo({3, padded.data(), 3, original.data(), DataFormat::ND});
        SoftMax(ub.At<float>(2), source, ub.Scratch(), SoftMaxTiling{});
    });
    bench.Expect(1, ElementType::Float, model.shares, 0, 20, 24);
    bench.Expect(2, ElementType::Float, model.shares, 0, 20, 24);
}

TEST_CASE("the softmax calls take NZ format", "[rows]") {
    TensorBench bench;
    const Values x = bench.PutRandom(0, ElementType::Half, size_t{16} * 48);
    bench.Put(0, ElementType::Half, ToNz(x, 48));
    bench.Run(1024, [](const BenchTensors& ub) {
        SoftMax<half, false, false, true>(ub.At<half>(1), ub.At<float>(2), ub.At<float>(3), ub.At<half>(0),
                                          ub.Scratch(), {}, {16, 48, 16, 48});
        SoftMax<half, false, false, true>(ub.At<half>(4), ub.At<float>(5), ub.At<float>(6), ub.At<half>(0),
                                          ub.Scratch(), {}, {16, 48, 10, 35});
    });
    bench.Expect(1, ElementType::Half, ToNz(SoftmaxModel(x, 48).shares, 48));
    Values sums = SoftmaxModel(ColumnsOf(x, 48, 0, 35), 35).sum;
    sums.resize(10);
    bench.Expect(5, ElementType::Float, InLanes(sums, 8));
}

constexpr SoftmaxConfig kWithoutBroadcast{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

/// The first piece's results in tensor 2, times the factors in tensor 6.
Values RescaledPiece(const TensorBench& bench, size_t rows, size_t columns, size_t lanes) {
    Values piece = bench.Get(2, ElementType::Float, rows * columns);
    const Values factors = bench.Get(6, ElementType::Float, rows * lanes);
    for (size_t index = 0; index < piece.size(); ++index) {
        piece[index] *= factors[index / columns * lanes];
    }
    return piece;
}

TEST_CASE("the flash calls give the softmax of rows that come in two pieces", "[rows]") {
    constexpr uint32_t kRows = 8;
    constexpr uint32_t kColumns = 64;
    constexpr SoftMaxShapeInfo kShape{kRows, kColumns, kRows, kColumns};
    constexpr ElementType kFloat = ElementType::Float;
    TensorBench bench;
    const Values x = bench.PutRandom(0, kFloat, size_t{2} * kRows * kColumns);
    const auto pieceOf = [](const Values& whole, size_t piece) {
        return ColumnsOf(whole, size_t{2} * kColumns, piece * kColumns, kColumns);
    };
    bench.Put(0, kFloat, pieceOf(x, 0));
    bench.Put(1, kFloat, pieceOf(x, 1));
    const SoftmaxModel model(x, size_t{2} * kColumns);
    const uint32_t scratch = GetSoftMaxFlashV2MinTmpSize(ShapeOf({kRows, kColumns}), 4, 4, true);
    const Values* expected = &model.exps;
    size_t lanes = 8;

    SECTION("SoftmaxFlash") {
        expected = &model.shares;
        bench.Run(GetSoftMaxFlashMinTmpSize(ShapeOf({kRows, kColumns}), 4, true, false), [=](const BenchTensors& ub) {
            const auto [sum, max] = std::pair(ub.At<float>(4), ub.At<float>(5));
            for (const uint32_t piece : {0U, 1U}) {
                SoftmaxFlash(ub.At<float>(2 + piece), sum, max, ub.At<float>(piece), ub.At<float>(6), sum, max,
                             ub.Scratch(), {}, piece == 1, kShape);
            }
        });
    }
    SECTION("SoftmaxFlashV2") {
        bench.Run(scratch, [=](const BenchTensors& ub) {
            constexpr SoftMaxTiling kTiling = SoftMaxFlashV2TilingFunc(kShape, 4, 4, 8192);
            const auto [sum, max] = std::pair(ub.At<float>(4), ub.At<float>(5));
            const LocalTensor<float> none;
            SoftmaxFlashV2<float, false, false, true>(ub.At<float>(2), sum, max, ub.At<float>(0), none, none, none,
                                                      ub.Scratch(), kTiling, kShape);
            SoftmaxFlashV2<float, true>(ub.At<float>(3), sum, max, ub.At<float>(1), ub.At<float>(6), sum, max,
                                        ub.Scratch(), kTiling, kShape);
        });
    }
    SECTION("SoftmaxFlashV2 with one element for each statistic") {
        lanes = 1;
        bench.Run(scratch, [=](const BenchTensors& ub) {
            const auto [sum, max] = std::pair(ub.At<float>(4), ub.At<float>(5));
            SoftmaxFlashV2<float, false, false, false, false, kWithoutBroadcast>(
                ub.At<float>(2), sum, max, ub.At<float>(0), ub.At<float>(6), sum, max, ub.Scratch(), {}, kShape);
            SoftmaxFlashV2<float, true, false, false, false, kWithoutBroadcast>(ub.At<float>(3), ub.At<float>(7), sum,
                                                                                max, ub.At<float>(1), ub.At<float>(6),
                                                                                sum, max, ub.Scratch(), {}, kShape);
        });
        bench.Expect(7, kFloat, SoftmaxModel(pieceOf(x, 1), kColumns).max);
    }
    bench.Expect(3, kFloat, pieceOf(*expected, 1));
    bench.Expect(4, kFloat, InLanes(model.sum, lanes));
    bench.Expect(5, kFloat, InLanes(model.max, lanes));
    bench.Put(2, kFloat, RescaledPiece(bench, kRows, kColumns, lanes));
    bench.Expect(2, kFloat, pieceOf(*expected, 0));
}

TEST_CASE("SoftmaxFlashV3 undoes the shift of each eighth of a row", "[rows]") {
    constexpr size_t kRows = 8;
    constexpr size_t kColumns = 512;
    constexpr double kAlpha = 0.75;
    TensorBench bench;
    // The scores before the shift are found from the shifted ones, as half holds them.
    Values scores(2 * kRows * kColumns);
    for (const uint32_t piece : {0U, 1U}) {
        const Values shifted = bench.PutRandom(piece, ElementType::Half, kRows * kColumns, piece, 3 + piece);
        for (size_t index = 0; index < shifted.size(); ++index) {
            const double* part = &shifted[index / 64 * 64];
            const double mean = std::accumulate(part, part + 64, 0.0) / 64;
            scores[(index / kColumns * 2 + piece) * kColumns + index % kColumns] =
                shifted[index] + mean * kAlpha / (1 - kAlpha);
        }
    }
    Sizes sizes;
    GetSoftMaxFlashV3MaxMinTmpSize(ShapeOf({kRows, kColumns}), 2, 4, sizes.most, sizes.least, true);
    bench.Run(sizes.least, [](const BenchTensors& ub) {
        const auto [mean, sum, max] = std::tuple(ub.At<float>(4), ub.At<float>(5), ub.At<float>(6));
        SoftmaxFlashV3<half, float>(ub.At<half>(2), mean, sum, max, ub.At<half>(0), ub.At<half>(7), mean, sum, max,
                                    ub.Scratch(), {}, {kRows, kColumns, kRows, kColumns, 1, 8, kAlpha});
        SoftmaxFlashV3<half, float, true>(ub.At<half>(3), mean, sum, max, ub.At<half>(1), ub.At<half>(7), mean, sum,
                                          max, ub.Scratch(), {}, {kRows, kColumns, kRows, kColumns, 2, 8, kAlpha});
    });
    const SoftmaxModel model(scores, 2 * kColumns);
    bench.Expect(3, ElementType::Half, ColumnsOf(model.exps, 2 * kColumns, kColumns, kColumns));
    bench.Expect(5, ElementType::Float, InLanes(model.sum, 8));
    Values factors;
    const SoftmaxModel first(ColumnsOf(scores, 2 * kColumns, 0, kColumns), kColumns);
    std::ranges::transform(first.max, model.max, std::back_inserter(factors),
                           [](double own, double all) { return std::exp(own - all); });
    bench.Expect(7, ElementType::Half, InLanes(factors, 16));
}

template <class T>
void CheckSoftmaxGrad(TensorBench& bench) {
    constexpr ElementType kType = detail::ElementTypeOf<T>();
    const SoftMaxShapeInfo shape = RandomSoftmaxShape(bench, kType);
    const size_t columns = shape.oriSrcK;
    const Values grad = ColumnsOf(bench.PutRandom(0, kType, size_t{shape.srcM} * shape.srcK), shape.srcK, 0, columns);
    const Values y =
        ColumnsOf(bench.PutRandom(1, kType, size_t{shape.srcM} * shape.srcK, 0, 0.1), shape.srcK, 0, columns);
    bench.Run(GetSoftMaxGradMinTmpSize(ShapeOf({shape.srcM, shape.srcK}), sizeof(T), false, false),
              [=](const BenchTensors& ub) {
                  SoftmaxGrad(ub.At<T>(2), ub.At<T>(0), ub.At<T>(1), ub.Scratch(), {}, false, shape);
                  SoftmaxGrad(ub.At<T>(3), ub.At<T>(0), ub.At<T>(1), ub.Scratch(), {}, true, shape);
                  SoftmaxGradFront(ub.At<T>(4), ub.At<T>(0), ub.At<T>(1), ub.Scratch(), {}, shape);
              });
    Values sums(shape.srcM);
    Values gradients(y.size());
    for (size_t index = 0; index < y.size(); ++index) {
        sums[index / columns] += grad[index] * y[index];
    }
    for (size_t index = 0; index < y.size(); ++index) {
        gradients[index] = (grad[index] - sums[index / columns]) * y[index];
    }
    bench.Expect(2, kType, gradients, 1, columns, shape.srcK);
    bench.Expect(3, kType, InLanes(sums, 32 / sizeof(T)), 1);
    bench.Expect(4, kType, InLanes(sums, 32 / sizeof(T)), 1);
}

TEST_CASE("the softmax gradients match their formulas", "[rows]") {
    TensorBench bench;
    for (int run = 0; run < Runs(4, 200); ++run) {
        CheckSoftmaxGrad<float>(bench);
        CheckSoftmaxGrad<half>(bench);
    }
}

TEST_CASE("AdjustSoftMaxRes fills the rows with a given maximum", "[rows]") {
    TensorBench bench;
    bench.Put(0, ElementType::Half, Values(48, 7));
    bench.Put(1, ElementType::Float, InLanes({2, 1, 3}, 8));
    bench.Put(2, ElementType::Half, {1, 2, 4});
    bench.Run(32, [](const BenchTensors& ub) {
        const SoftMaxShapeInfo shape{3, 16, 3, 16};
        ub.At<uint8_t>(3).SetValue(0, AdjustSoftMaxRes(ub.At<half>(0), ub.At<float>(1), 0x3f800000, 0.5F, shape));
        ub.At<uint8_t>(3).SetValue(1, AdjustSoftMaxRes(ub.At<half>(0), ub.At<float>(1), 0xff7fffff, 9, shape));
        AdjustSoftMaxRes<half, half, false, 1>(ub.At<half>(0), ub.At<half>(2), 0x4400, -1, shape);
    });
    bench.Expect(0, ElementType::Half, InLanes({7, 0.5, -1}, 16));
    bench.Expect(3, ElementType::Uint8, {1, 0});
}

}  // namespace
}  // namespace cubegroup::test
