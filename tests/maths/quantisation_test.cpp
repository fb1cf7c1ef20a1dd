#include "maths/maths_tools.h"

namespace cubegroup::test {
namespace {

/// Each step in half, as the vendor's documents give them.
int8_t QuantModel(half x, half scale, half offset) {
    const half product = double{x} * scale;
    const half sum = double{product} + offset;
    return std::isnan(sum) ? 0 : static_cast<int8_t>(std::clamp<double>(std::nearbyint(sum), -128, 127));
}

TEST_CASE("AscendQuant rounds each step to half, and saturates", "[maths]") {
    static constexpr uint32_t kChannels = 544;
    static constexpr uint32_t kCount = 3 * kChannels;
    static constexpr AscendC::AscendQuantConfig kConstant{kCount, kChannels, kChannels, 4096};
    struct Form {
        void (*kernel)(Local<int8_t> d, Local<float> x, Local<float> factors);
        bool scaleByChannel;
        bool offsetByChannel;
    };
    using AscendC::AscendQuant;
    const auto [kernel, scaleByChannel, offsetByChannel] = GENERATE(values<Form>({
        {[](auto d, auto x, auto) { AscendQuant(d, x, ScratchOf(), 20.1F, 0.5F, kCount); }, false, false},
        {[](auto d, auto x, auto) { AscendQuant(d, FirstOf(x, kCount), ScratchOf(), 20.1F, 0.5F); }, false, false},
        {[](auto d, auto x, auto f) { AscendQuant(d, x, ScratchOf(), f, 0.5F, kChannels, kCount); }, true, false},
        {[](auto d, auto x, auto f) { AscendQuant(d, FirstOf(x, kCount), ScratchOf(), FirstOf(f, kChannels), 0.5F); },
         true, false},
        {[](auto d, auto x, auto f) { AscendQuant(d, x, ScratchOf(), f, f[kChannels], kChannels, kChannels, kCount); },
         true, true},
        {[](auto d, auto x, auto f) { AscendQuant<float, false, kConstant>(d, x, ScratchOf(), f, f[kChannels]); }, true,
         true},
    }));
    Device device = MakeDevice(1, 1);
    const UbImage ub(device);
    std::mt19937 engine(4);
    ub.Clear();
    ub.Randomise<float>(1, engine);
    ub.Randomise<float>(2, engine);
    std::ranges::copy(std::array{0.0F, 1e9F, -INFINITY, NAN}, ub.Part<float>(1));
    ub.Run<int8_t, float>(kernel);
    std::vector<int8_t> expected(kCount + 1);
    for (size_t index = 0; index < kCount; ++index) {
        const float* channel = ub.Part<float>(2) + index % kChannels;
        expected[index] = QuantModel(ub.Part<float>(1)[index], scaleByChannel ? channel[0] : 20.1F,
                                     offsetByChannel ? channel[kChannels] : 0.5F);
    }
    RequireElements(ub.Part<int8_t>(0), expected);
}

/// Where AscendDequant reads and writes, in elements.
struct DequantLayout {
    size_t rows;
    size_t columns;
    size_t sourceStride;
    size_t resultStride;
};

/// `scaleOf(column)` is called once the scales are in the third part.
template <class Result, class ScaleOf>
void RequireDequant(const UbImage& ub, void (*kernel)(Local<Result>, Local<int32_t>, Local<int32_t>),
                    DequantLayout layout, ScaleOf scaleOf) {
    std::fill_n(ub.Part<uint8_t>(0), UbImage::kPartBytes, 0);
    ub.Run<Result, int32_t>(kernel);
    std::vector<Result> expected(layout.rows * layout.resultStride, NAN);
    for (size_t row = 0; row < layout.rows; ++row) {
        for (size_t column = 0; column < layout.columns; ++column) {
            const auto source = static_cast<float>(ub.Part<int32_t>(1)[row * layout.sourceStride + column]);
            expected[row * layout.resultStride + column] = static_cast<float>(source * double{scaleOf(column)});
        }
    }
    expected.emplace_back(0);
    RequireElements(ub.Part<Result>(0), expected);
}

TEST_CASE("AscendDequant scales each column, and leaves junk in a row's padding", "[maths][plain]") {
    using namespace AscendC;
    Device device = MakeDevice(1, 1);
    const UbImage ub(device);
    std::mt19937 engine(5);
    std::generate_n(ub.Part<int32_t>(1), 1024, [&] { return static_cast<int32_t>(engine() % 8000) - 4000; });
    ub.Randomise<float>(2, engine);
    const auto floats = [&](size_t column) { return ub.Part<float>(2)[column]; };

    RequireDequant<float>(
        ub,
        [](auto d, auto x, Local<int32_t> s) {
            AscendDequant(d, x, s.ReinterpretCast<float>(), ScratchOf(), {5, 24, 19});
        },
        {5, 19, 24, 24}, floats);
    RequireDequant<bfloat16_t>(
        ub,
        [](auto d, auto x, auto) {
            AscendDequant(d, x, 2.2F, ScratchOf(), {4, 8, 4});
        },
        {4, 4, 8, 16}, [](size_t) { return 2.2F; });
    RequireDequant<half>(
        ub,
        [](auto d, auto x, Local<int32_t> s) {
            AscendDequant(d, x, s.ReinterpretCast<uint64_t>(), ScratchOf(), {3, 32, 32});
        },
        {3, 32, 32, 32}, [&](size_t column) { return floats(2 * column); });
    RequireDequant<float>(
        ub,
        [](auto d, auto x, Local<int32_t> s) {
            AscendDequant(d, x, s.ReinterpretCast<float>(), ScratchOf(), {1, 48, 16});
        },
        {3, 16, 16, 16}, floats);
    RequireDequant<float>(
        ub,
        [](auto d, auto x, Local<int32_t> s) {
            AscendDequant<float, float, DeQuantMode::DEQUANT_WITH_MULTI_ROW>(d, x, s.ReinterpretCast<float>(),
                                                                             ScratchOf(), {1, 48, 16});
        },
        {1, 16, 48, 48}, floats);
    RequireDequant<float>(
        ub,
        [](auto d, auto x, Local<int32_t> s) {
            AscendDequant(d, FirstOf(x, 96), FirstOf(s.ReinterpretCast<float>(), 32), ScratchOf());
        },
        {3, 32, 32, 32}, floats);
}

constexpr uint32_t kAntiQuantK = 64;
constexpr uint32_t kAntiQuantN = 64;
constexpr uint32_t kFirstOffset = 1024;

/// `factorOf(row, column)` is the index of that element's scale. Its offset is kFirstOffset further on.
template <class Result>
void RequireAntiQuant(void (*kernel)(Local<Result>, Local<int8_t>, Local<Result>), bool isInt4, bool hasOffset,
                      size_t (*factorOf)(size_t row, size_t column)) {
    Device device = MakeDevice(1, 1);
    const UbImage ub(device);
    std::mt19937 engine(6);
    ub.Clear();
    ub.Randomise<int8_t>(1, engine);
    ub.Randomise<Result>(2, engine);
    ub.Run<Result, int8_t>(
        [](Local<Result> d, Local<int8_t> x, Local<int8_t> factors, decltype(kernel) call) {
            call(d, FirstOf(x, kAntiQuantK * kAntiQuantN), factors.ReinterpretCast<Result>());
        },
        kernel);
    std::vector<Result> expected(kAntiQuantK * kAntiQuantN + 1, 0);
    for (size_t index = 0; index + 1 < expected.size(); ++index) {
        const int nibble = ub.Part<uint8_t>(1)[index / 2] >> (index % 2 * 4) & 0xf;
        const int source = isInt4 ? nibble - (nibble >= 8 ? 16 : 0) : +ub.Part<int8_t>(1)[index];
        const Result* scale = ub.Part<Result>(2) + factorOf(index / kAntiQuantN, index % kAntiQuantN);
        using Step = std::conditional_t<std::is_same_v<Result, half>, half, float>;
        const auto sum = static_cast<Step>(source + (hasOffset ? double{scale[kFirstOffset]} : 0));
        expected[index] = static_cast<float>(double{sum} * *scale);
    }
    RequireElements(ub.Part<Result>(0), expected);
}

TEST_CASE("AscendAntiQuant gives each group along k its own factors", "[maths]") {
    using namespace AscendC;
    RequireAntiQuant<half>(
        [](auto d, auto x, auto f) {
            AscendAntiQuant<int8_t, half, false>(d, x, f[kFirstOffset], f, kAntiQuantK,
                                                 {4, kAntiQuantN, 4, kAntiQuantN});
        },
        false, true, [](size_t row, size_t column) { return row / 16 * kAntiQuantN + column; });
    RequireAntiQuant<half>(
        [](auto d, auto x, auto f) {
            AscendAntiQuant<int8_t, half, false>(d, x, f[kFirstOffset], f, kAntiQuantK, {1, kAntiQuantN, 0, 0});
        },
        false, true, [](size_t, size_t column) { return column; });
    RequireAntiQuant<bfloat16_t>(
        [](auto d, auto x, auto f) {
            const std::array<uint32_t, 2> shape{kAntiQuantN, 2};
            f.SetShapeInfo(ShapeInfo(2, shape.data()));
            AscendAntiQuant<int8_t, bfloat16_t, true>(d, x, f, ScratchOf(), kAntiQuantK);
        },
        false, false, [](size_t row, size_t column) { return 2 * row + column / 32; });
    RequireAntiQuant<half>(
        [](auto d, Local<int8_t> x, Local<half> f) {
            AscendAntiQuant<int4b_t, half, false>(d, FirstOf(x.ReinterpretCast<int4b_t>(), x.GetSize()),
                                                  f.GetValue(kFirstOffset), f.GetValue(0), kAntiQuantK);
        },
        true, true, [](size_t, size_t) { return size_t{0}; });
}

TEST_CASE("shapes that the quantising calls cannot follow are faults", "[maths]") {
    using namespace AscendC;
    using Kernel = void (*)(Local<half> d, Local<int8_t> x, Local<int8_t> y);
    const auto [kernel, phrase] = GENERATE(table<Kernel, const char*>({
        {+[](Local<half> d, Local<int8_t> x, Local<int8_t>) { AscendAntiQuant<int8_t, half, false>(d, x, d, d, 8); },
         "give its shape in AntiQuantShapeInfo"},
        {+[](Local<half> d, Local<int8_t> x, Local<int8_t>) {
             AscendAntiQuant<int8_t, half, false>(d, x, d, d, 8, {3, 32, 3, 32});
         },
         "does not divide into 3 groups"},
        {+[](Local<half> d, Local<int8_t> x, Local<int8_t>) { AscendQuant(x, d, d, 0.0F, 0, 64); }, "with no scales"},
        {+[](Local<half> d, Local<int8_t> x, Local<int8_t>) {
             AscendDequant(d.ReinterpretCast<float>(), x.ReinterpretCast<int32_t>(), 1.0F, {2, 8, 9});
         },
         "9 elements of each row, and a row has 8"},
        {+[](Local<half> d, Local<int8_t>, Local<int8_t>) { Xor(d, d, d, 8); }, "it takes only integers"},
    }));
    Device device = MakeDevice(1, 1);
    const UbImage ub(device);
    ub.Clear();
    const Report report = FaultOf([&ub, call = kernel] { ub.Run<half, int8_t>(call); });
    CHECK(report.rule == "invalid-operand");
    CHECK_THAT(ToString(report), Says(phrase));
}

}  // namespace
}  // namespace cubegroup::test
