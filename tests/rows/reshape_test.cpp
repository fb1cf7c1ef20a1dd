#include <numeric>

#include "cubegroup/core/layout.h"
#include "rows/tensor_bench.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

template <class T>
void CheckBroadcast(TensorBench& bench) {
    constexpr ElementType kType = detail::ElementTypeOf<T>();
    const uint32_t rows = bench.Draw(2, 20);
    const uint32_t columns = bench.Draw(2, 70);
    const uint32_t padded = PaddedToBlocks(columns, kType);
    const Values x = bench.PutRandom(0, kType, 96, 0, 100);
    Sizes sizes;
    GetBroadCastMaxMinTmpSize(ThePlatform(), ShapeOf({rows, 1}), ShapeOf({rows, padded + 1}), sizeof(T), false,
                              sizes.most, sizes.least);
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        Broadcast<T, 2, 1>(ub.At<T>(1), ub.At<T>(0), Extents{rows, columns}.data(), Extents{rows, 1}.data(),
                           ub.Scratch());
        BroadCast<T, 2, 0>(ub.At<T>(2), ub.At<T>(0), Extents{rows, padded}.data(), Extents{1, padded}.data(),
                           ub.Scratch());
        Broadcast<T, 1, 0>(ub.At<T>(3), ub.At<T>(0), Extents{columns}.data(), Extents{1}.data(), ub.Scratch());
    });
    Values filled;
    Values repeated;
    for (size_t row = 0; row < rows; ++row) {
        filled.insert(filled.end(), columns, x[row]);
        repeated.insert(repeated.end(), x.begin(), x.begin() + padded);
    }
    bench.Expect(1, kType, filled);
    bench.Expect(2, kType, repeated);
    bench.Expect(3, kType, Values(columns, x[0]));
}

TEST_CASE("Broadcast repeats along either axis", "[rows]") {
    TensorBench bench;
    for (int run = 0; run < Runs(4, 200); ++run) {
        CheckBroadcast<int8_t>(bench);
        CheckBroadcast<half>(bench);
        CheckBroadcast<float>(bench);
    }
}

Values Counting(size_t count) {
    Values values(count);
    std::iota(values.begin(), values.end(), 1);
    return values;
}

TEST_CASE("Pad widens rows or fills their ends, and UnPad narrows them", "[rows]") {
    TensorBench bench;
    bench.Put(0, ElementType::Float, Counting(16));
    Sizes sizes;
    GetPadMaxMinTmpSize(ShapeOf({2, 5}), 4, sizes.most, sizes.least);
    PadTiling widening;
    PadTiling filling;
    UnPadTiling narrowing;
    PadTilingFunc(ShapeOf({2, 5}), ShapeOf({2, 5}), sizes.least, 4, widening);
    PadTilingFunc(ShapeOf({2, 8}), ShapeOf({2, 6}), sizes.least, 4, filling);
    UnPadTilingFunc(ShapeOf({2, 8}), sizes.least, 4, narrowing);
    bench.Run(sizes.least, [=](const BenchTensors& ub) {
        Pad(ub.At<float>(1), ub.At<float>(0), {1, 2, -7}, ub.Scratch(), widening);
        Pad(ub.At<float>(2), ub.At<float>(0), {0, 2, -7}, ub.Scratch(), filling);
        UnPad(ub.At<float>(3), ub.At<float>(0), {0, 3}, ub.Scratch(), narrowing);
    });
    bench.Expect(1, ElementType::Float, {-7, 1, 2, 3, 4, 5, -7, -7, -7, 6, 7, 8, 9, 10, -7, -7});
    bench.Expect(2, ElementType::Float, {1, 2, 3, 4, 5, 6, -7, -7, 9, 10, 11, 12, 13, 14, -7, -7});
    bench.Expect(3, ElementType::Float, {1, 2, 3, 4, 5, 9, 10, 11, 12, 13, 0});
}

/// An array, with the operations by which the vendor's documents define each layout.
struct Array {
    std::vector<size_t> shape;
    Values values;

    Array Reshaped(std::vector<size_t> extents) const { return {std::move(extents), values}; }

    /// With zeroes, to a multiple of 16.
    Array Padded(size_t axis) const {
        const size_t inner = std::accumulate(shape.begin() + static_cast<ptrdiff_t>(axis) + 1, shape.end(), size_t{1},
                                             std::multiplies());
        Array padded{shape, {}};
        padded.shape[axis] = detail::RoundUp<size_t>(shape[axis], 16);
        for (size_t index = 0; index < values.size(); ++index) {
            padded.values.push_back(values[index]);
            if ((index + 1) % (shape[axis] * inner) == 0) {
                padded.values.insert(padded.values.end(), (padded.shape[axis] - shape[axis]) * inner, 0);
            }
        }
        return padded;
    }

    Array Transposed(const std::vector<size_t>& axes) const {
        Array result{{}, Values(values.size())};
        for (const size_t axis : axes) {
            result.shape.push_back(shape[axis]);
        }
        for (size_t index = 0; index < values.size(); ++index) {
            std::vector<size_t> place(shape.size());
            for (size_t axis = shape.size(), rest = index; axis-- > 0; rest /= shape[axis]) {
                place[axis] = rest % shape[axis];
            }
            size_t target = 0;
            for (const size_t axis : axes) {
                target = target * shape[axis] + place[axis];
            }
            result.values[target] = values[index];
        }
        return result;
    }

    /// The last two axes in NZ format.
    Array Nz() const {
        const size_t last = shape.size() - 1;
        const Array padded = Padded(last).Padded(last - 1);
        const size_t rows = padded.shape[last - 1];
        const size_t columns = padded.shape[last];
        return padded.Reshaped({padded.values.size() / rows / columns, rows, columns / 16, 16})
            .Transposed({0, 2, 1, 3});
    }
};

TEST_CASE("Transpose moves heads between the layouts of attention", "[rows]") {
    const size_t columns = GENERATE(size_t{16}, size_t{5});
    const Array split{{2, 3, 7, columns}, Counting(42 * columns)};
    const Array swapped = split.Transposed({0, 2, 1, 3});
    const Array joined = swapped.Reshaped({2, 7, 3 * columns});
    const Array matrix{{16, 48}, Counting(size_t{16} * 48)};
    const std::vector<std::pair<Array, Array>> byType{
        {split.Nz(), swapped.Padded(3)},    {split.Nz(), swapped.Nz()},     {joined.Nz(), split.Nz()},
        {joined.Nz(), split.Padded(3)},     {split.Nz(), joined.Padded(2)}, {split.Nz(), joined.Nz()},
        {matrix, matrix.Transposed({1, 0})}};
    TensorBench bench;
    for (uint32_t type = 1; type <= byType.size(); ++type) {
        CAPTURE(type, columns);
        const TensorShape shape = type == 7 ? ShapeOf({16, 48}) : ShapeOf({2, 3, 7, static_cast<int64_t>(columns)});
        Sizes sizes;
        ConfusionTransposeTiling tiling;
        GetTransposeMaxMinTmpSize(shape, 2, type, sizes.most, sizes.least);
        GetTransposeTilingInfo(shape, sizes.least, 2, type, tiling);
        bench.Put(0, ElementType::Uint16, byType[type - 1].first.values);
        bench.Run(sizes.least, [=](const BenchTensors& ub) {
            Transpose(ub.At<uint16_t>(1), ub.At<uint16_t>(0), ub.Scratch(), static_cast<TransposeType>(type), tiling);
        });
        bench.Expect(1, ElementType::Uint16, byType[type - 1].second.values);
    }
}

constexpr TransDataConfig kToSlices{DataFormat::NCDHW, DataFormat::NDC1HWC0};
constexpr TransDataConfig kFromSlices{DataFormat::NDC1HWC0, DataFormat::NCDHW};
constexpr TransDataConfig kToFractals{DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
constexpr TransDataConfig kFromFractals{DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};

TEST_CASE("TransData converts NCDHW to both formats and back", "[rows]") {
    const Array planes{{3, 18, 2, 4}, Counting(size_t{3} * 18 * 2 * 4)};
    TensorBench bench;
    bench.Put(0, ElementType::Int16, planes.Padded(3).values);
    Sizes sizes;
    REQUIRE(GetTransDataMaxMinTmpSize(ThePlatform(), ShapeOf({3, 18, 2, 2, 2}), ShapeOf({2, 2, 2, 2, 1, 16, 16}),
                                      ge::DT_INT16, kToFractals, sizes.most, sizes.least));
    bench.Run(sizes.least, [](const BenchTensors& ub) {
        const auto ncdhw = MakeLayout(MakeShape(3, 18, 2, 2, 2), MakeStride());
        const auto slices = MakeLayout(MakeShape(3, 2, 2, 2, 2, 16), MakeStride());
        const auto fractals = MakeLayout(MakeShape(2, 2, 2, 2, 1, 16, 16), MakeStride());
        const auto from = []<class Source, class Target>(Source source, Target target) {
            return TransDataParams<Source, Target>{source, target};
        };
        TransData<kToSlices>(ub.At<int16_t>(1), ub.At<int16_t>(0), ub.Scratch(), from(ncdhw, slices));
        TransData<kFromSlices>(ub.At<int16_t>(2), ub.At<int16_t>(1), ub.Scratch(), from(slices, ncdhw));
        TransData<kToFractals>(ub.At<int16_t>(3), ub.At<int16_t>(0), ub.Scratch(), from(ncdhw, fractals));
        TransData<kFromFractals>(ub.At<int16_t>(4), ub.At<int16_t>(3), ub.Scratch(), from(fractals, ncdhw));
    });
    const Array channels = planes.Padded(1).Reshaped({3, 2, 16, 2, 4});
    bench.Expect(1, ElementType::Int16, channels.Transposed({0, 3, 1, 4, 2}).values);
    bench.Expect(3, ElementType::Int16, channels.Padded(0).Transposed({3, 1, 4, 0, 2}).values);
    bench.Expect(2, ElementType::Int16, planes.values, 0, 4, 16);
    bench.Expect(4, ElementType::Int16, planes.values, 0, 4, 16);
}

}  // namespace
}  // namespace cubegroup::test
