#include <algorithm>
#include <cmath>
#include <numeric>

#include "rows/tensor_bench.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

struct PatternCase {
    const char* name;
    ElementType type;
    double least;
    double most;
    void (*reduce)(const BenchTensors& ub, const uint32_t* shape);
    void (*getSizes)(const TensorShape&, TensorDataType, ReducePattern, bool, bool, uint32_t&, uint32_t&);
    double (*model)(const Values& values);
};

// Tensor 1 gets a result for each row, and tensor 2 for each column.
#define PATTERN_CASE(Name, T, least, most, model)                                                     \
    PatternCase {                                                                                     \
#Name, detail::ElementTypeOf<T>(), least, most, [](const BenchTensors& ub, const uint32_t* shape) { \
        Name<T, Pattern::Reduce::AR>(ub.At<T>(1), ub.At<T>(0), ub.Scratch(), shape, true); \
        Name<T, Pattern::Reduce::RA>(ub.At<T>(2), ub.At<T>(0), ub.Scratch(), shape, true); \
    }, Get##Name##MaxMinTmpSize, [](const Values& x) -> double { return model; } \
    }

double Total(const Values& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

TensorDataType DataTypeOf(ElementType type) {
    if (type == ElementType::Uint8) {
        return ge::DT_UINT8;
    }
    return type == ElementType::Half ? ge::DT_FLOAT16 : ge::DT_FLOAT;
}

TEST_CASE("the pattern reductions match their formulas along both axes", "[rows]") {
    const std::array cases{
        PATTERN_CASE(ReduceSum, float, 0, 8, Total(x)),
        PATTERN_CASE(ReduceMean, float, 0, 8, Total(x) / static_cast<double>(x.size())),
        PATTERN_CASE(ReduceMax, half, -8, -1, std::ranges::max(x)),
        PATTERN_CASE(ReduceMin, float, -8, 8, std::ranges::min(x)),
        PATTERN_CASE(ReduceProd, float, 0.5, 1.5, std::accumulate(x.begin(), x.end(), 1.0, std::multiplies())),
        PATTERN_CASE(ReduceAny, uint8_t, 0, 1.03, Total(x) > 0),
        PATTERN_CASE(ReduceAll, uint8_t, 0.97, 2, std::ranges::count(x, 0.0) == 0)};
    TensorBench bench;
    for (int run = 0; run < Runs(4, 200); ++run) {
        for (const PatternCase& tested : cases) {
            const std::array shape{bench.Draw(1, 13), bench.Draw(1, 150)};
            const auto [rows, columns] = shape;
            CAPTURE(tested.name, shape);
            const size_t pitch = PaddedToBlocks(columns, tested.type);
            const Values x = bench.PutRandom(0, tested.type, rows * pitch, tested.least, tested.most);
            uint32_t scratch = 0;
            for (const ReducePattern pattern : {ReducePattern::AR, ReducePattern::RA}) {
                Sizes sizes;
                tested.getSizes(ShapeOf({rows, columns}), DataTypeOf(tested.type), pattern, true, false, sizes.most,
                                sizes.least);
                scratch = std::max(scratch, sizes.least);
            }
            bench.Run(scratch, [=, reduce = tested.reduce](const BenchTensors& ub) { reduce(ub, shape.data()); });
            std::vector<Values> eachRow(rows);
            std::vector<Values> eachColumn(columns);
            for (size_t index = 0; index < size_t{rows} * columns; ++index) {
                eachRow[index / columns].push_back(x[index / columns * pitch + index % columns]);
                eachColumn[index % columns].push_back(eachRow[index / columns].back());
            }
            for (const auto& [number, lines] : {std::pair(1U, eachRow), std::pair(2U, eachColumn)}) {
                Values expected;
                std::ranges::transform(lines, std::back_inserter(expected), tested.model);
                bench.Expect(number, tested.type, expected);
            }
        }
    }
}

#undef PATTERN_CASE

TEST_CASE("a NaN wins ReduceMax and ReduceMin", "[rows]") {
    TensorBench bench;
    Values x(64, 1);
    for (size_t row = 0; row < 8; ++row) {
        x[row * 9] = std::nan("");
    }
    bench.Put(0, ElementType::Float, x);
    bench.Run(1024, [](const BenchTensors& ub) {
        const std::array<uint32_t, 2> shape{8, 8};
        ReduceMax<float, Pattern::Reduce::AR>(ub.At<float>(1), ub.At<float>(0), ub.Scratch(), shape.data(), true);
        ReduceMin<float, Pattern::Reduce::RA>(ub.At<float>(2), ub.At<float>(0), ub.Scratch(), shape.data(), true);
    });
    bench.Expect(1, ElementType::Float, Values(8, std::nan("")));
    bench.Expect(2, ElementType::Float, Values(8, std::nan("")));
}

TEST_CASE("Sum and Mean leave padding out", "[rows]") {
    TensorBench bench;
    for (int run = 0; run < Runs(6, 200); ++run) {
        const uint32_t rows = bench.Draw(1, 6);
        const uint32_t count = bench.Draw(1, 300);
        const uint32_t pitch = PaddedToBlocks(count, ElementType::Half);
        const Values halves = bench.PutRandom(0, ElementType::Half, size_t{rows} * pitch, 0, 60000);
        bench.Put(1, ElementType::Float, halves);
        Sizes sizes;
        GetMeanMaxMinTmpSize(count, 2, 4, false, sizes.most, sizes.least);
        bench.Run(sizes.least, [=](const BenchTensors& ub) {
            Mean<half, float>(ub.At<half>(2), ub.At<half>(0), ub.Scratch(), {rows, pitch, count});
            Sum(ub.At<float>(3), ub.At<float>(1), ub.Scratch(), {rows, pitch, count});
        });
        Values sums;
        Values means;
        for (size_t row = 0; row < rows; ++row) {
            sums.push_back(std::accumulate(&halves[row * pitch], &halves[row * pitch] + count, 0.0));
            means.push_back(sums.back() / count);
        }
        bench.Expect(2, ElementType::Half, means);
        bench.Expect(3, ElementType::Float, sums);
    }
}

TEST_CASE("Sum adds neighbours in half", "[rows]") {
    TensorBench bench;
    // 2048 + 1 rounds back to 2048, so each 1 is lost to its neighbour.
    bench.Put(0, ElementType::Half, {2048, 1, -2048, 0.25});
    bench.Run(32, [](const BenchTensors& ub) { Sum(ub.At<half>(1), ub.At<half>(0), ub.Scratch(), {1, 16, 4}); });
    bench.Expect(1, ElementType::Half, {0});
}

TEST_CASE("ReduceXorSum saturates only its result", "[rows]") {
    TensorBench bench;
    bench.Put(0, ElementType::Int16, {30000, 30000, -30000, 5});
    bench.Put(1, ElementType::Int16, {0, 0, 0, 3});
    Sizes sizes;
    GetReduceXorSumMaxMinTmpSize(ShapeOf({4}), 2, false, sizes.most, sizes.least);
    bench.Run(sizes.least, [](const BenchTensors& ub) {
        ReduceXorSum(ub.At<int16_t>(2), ub.At<int16_t>(0), ub.At<int16_t>(1), ub.Scratch(), 4);
        ReduceXorSum(ub.At<int16_t>(3), ub.At<int16_t>(0), ub.At<int16_t>(1), ub.Scratch(), 2);
    });
    bench.Expect(2, ElementType::Int16, {30006});
    bench.Expect(3, ElementType::Int16, {32767});
}

}  // namespace
}  // namespace cubegroup::test
