// The calls that choose elements: TopK, Select and DropOut.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "rows/tensor_bench.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

template <class T, TopKMode kMode>
void CheckTopK(TensorBench& bench) {
    constexpr ElementType kType = detail::ElementTypeOf<T>();
    constexpr bool kIsSmall = kMode == TopKMode::TOPK_NSMALL;
    const uint32_t rows = bench.Draw(1, 6);
    const uint32_t columns = 32 * bench.Draw(1, kIsSmall ? 1 : 8);
    const uint32_t k = bench.Draw(1, columns);
    const bool isLargest = bench.Draw(0, 1) == 1;
    CAPTURE(rows, columns, k, isLargest);
    // Whole numbers, so that many are equal.
    Values x = bench.PutRandom(0, ElementType::Int8, size_t{rows} * columns);
    x[5] = x[9] = std::nan("");
    x[7] = std::numeric_limits<double>::infinity();
    bench.Put(0, kType, x);
    const Values labels = bench.PutRandom(1, ElementType::Int32, x.size(), 0, 1e9);
    const Values finished = bench.PutRandom(2, ElementType::Uint8, rows, 0, kIsSmall ? 1 : 1.3);
    const TopKInfo info{static_cast<int32_t>(rows), static_cast<int32_t>(columns), static_cast<int32_t>(columns)};
    Sizes sizes;
    REQUIRE(GetTopKMaxMinTmpSize(ThePlatform(), info.inner, info.outter, false, true, kMode, isLargest, sizeof(T),
                                 sizes.most, sizes.least));
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        const auto count = static_cast<int32_t>(k);
        TopK<T, true, !kIsSmall, false, kMode>(ub.At<T>(3), ub.At<int32_t>(4), ub.At<T>(0), ub.At<int32_t>(1),
                                               ub.At<bool>(2), ub.Scratch(), count, {}, info, isLargest);
        TopK<T, false, false, false, kMode>(ub.At<T>(3), ub.At<int32_t>(5), ub.At<T>(0), {}, {}, ub.Scratch(), count,
                                            {}, info, isLargest);
    });
    Values winners;
    Values winningLabels;
    Values winningColumns;
    for (size_t row = 0; row < rows; ++row) {
        std::vector<std::tuple<bool, double, size_t>> ranked;
        for (size_t column = 0; column < columns; ++column) {
            const double value = x[row * columns + column] * (isLargest ? -1 : 1);
            ranked.emplace_back(!std::isnan(value), std::isnan(value) ? 0 : value, column);
        }
        std::ranges::sort(ranked);
        for (size_t rank = 0; rank < k; ++rank) {
            const size_t column = std::get<2>(ranked[rank]);
            winners.push_back(x[row * columns + column]);
            winningLabels.push_back(finished[row] != 0 ? columns : labels[(kIsSmall ? row * columns : 0) + column]);
            winningColumns.push_back(static_cast<double>(column));
        }
    }
    const size_t indexPitch = kIsSmall ? k : PaddedToBlocks(k, ElementType::Int32);
    bench.Expect(3, kType, winners, 0, k, kIsSmall ? k : PaddedToBlocks(k, kType));
    bench.Expect(4, ElementType::Int32, winningLabels, 0, k, indexPitch);
    bench.Expect(5, ElementType::Int32, winningColumns, 0, k, indexPitch);
}

TEST_CASE("TopK puts NaNs first and keeps equal values in order", "[rows]") {
    TensorBench bench;
    for (int run = 0; run < Runs(6, 200); ++run) {
        CheckTopK<half, TopKMode::TOPK_NORMAL>(bench);
        CheckTopK<float, TopKMode::TOPK_NSMALL>(bench);
    }
}

TEST_CASE("Select takes a scalar on either side, by a mask with longer rows", "[rows]") {
    TensorBench bench;
    const Values x = bench.PutRandom(0, ElementType::Half, 48);
    const Values mask = bench.PutRandom(1, ElementType::Int8, 96, -2, 2);
    const uint32_t scratch = GetSelectMinTmpSize(ShapeOf({3, 16}), ShapeOf({1}), 2, ShapeOf({3, 32}), 1, false);
    bench.Run(scratch, [](const BenchTensors& ub) {
        Select<half, int8_t, false>(ub.At<half>(2), ub.At<half>(0), 99, ub.At<int8_t>(1), ub.Scratch(), {3, 16, 32});
        SelectWithBytesMask<half, int8_t, false>(ub.At<half>(0), 99, ub.At<half>(0), ub.At<int8_t>(1), ub.Scratch(),
                                                 {3, 16, 32});
    });
    Values replacedWhereSet = x;
    Values replacedWhereClear = x;
    for (size_t index = 0; index < x.size(); ++index) {
        (mask[index / 16 * 32 + index % 16] != 0 ? replacedWhereSet : replacedWhereClear)[index] = 99;
    }
    bench.Expect(2, ElementType::Half, replacedWhereSet);
    bench.Expect(0, ElementType::Half, replacedWhereClear);
    bench.Expect(1, ElementType::Int8, mask);
}

template <uint32_t kMode>
void CheckDropOut(TensorBench& bench, DropOutShapeInfo info, bool hasBits, size_t maskPitch) {
    CAPTURE(kMode, info.srcLastAxis, info.maskLastAxis);
    Values x = bench.PutRandom(0, ElementType::Float, size_t{info.firstAxis} * info.srcLastAxis);
    const Values mask = bench.PutRandom(1, ElementType::Uint8, 1024, 0, hasBits ? 256 : 2);
    bench.Run(GetDropOutMinTmpSize(ShapeOf({info.firstAxis, info.srcLastAxis}), 4, false), [=](const BenchTensors& ub) {
        DropOut<float, false, kMode>(ub.At<float>(0), ub.At<float>(0), ub.At<uint8_t>(1), ub.Scratch(), 0.8F, info);
    });
    for (size_t index = 0; index < x.size(); ++index) {
        const size_t place = index / info.srcLastAxis * maskPitch + index % info.srcLastAxis;
        x[index] *= (hasBits ? static_cast<int>(mask[place / 8]) >> place % 8 & 1 : mask[place]) / 0.8;
    }
    bench.Expect(0, ElementType::Float, x);
}

TEST_CASE("DropOut reads its mask in each mode", "[rows]") {
    TensorBench bench;
    CheckDropOut<0>(bench, {3, 64, 64}, false, 64);
    CheckDropOut<0>(bench, {3, 48, 64}, false, 64);
    CheckDropOut<0>(bench, {3, 256, 32}, true, 256);
    CheckDropOut<0>(bench, {3, 200, 32}, true, 256);
    CheckDropOut<DROPOUT_MODE_BYTE_MISALIGN>(bench, {3, 48, 64}, false, 64);
    CheckDropOut<DROPOUT_MODE_BYTE_ALIGN>(bench, {3, 48, 64}, false, 48);
    CheckDropOut<DROPOUT_MODE_BIT_ALIGN>(bench, {3, 24, 32}, true, 24);
    CheckDropOut<DROPOUT_MODE_BIT_MISALIGN>(bench, {3, 24, 32}, true, 256);
}

}  // namespace
}  // namespace cubegroup::test
