#include <algorithm>
#include <cmath>

#include "support/catch.h"
#include "support/twins.h"
#include "vector/ub_image.h"

namespace cubegroup::test {
namespace {

using AscendC::LocalTensor;

/// Each call, with its value from the sources x and y, the scalar s and the old result d.
#define CUBEGROUP_BINARY_MODELS(X) \
    X(Add, x + y) X(Sub, x - y) X(Mul, x* y) X(Max, std::max(x, y)) X(Min, std::min(x, y)) X(FusedMulAdd, x* d + y)
#define CUBEGROUP_SCALAR_MODELS(X) X(Adds, x + s) X(Muls, x* s) X(Maxs, std::max(x, s)) X(Axpy, x* s + d)
#define CUBEGROUP_UNARY_MODELS(X) X(Relu, x > 0 ? x : 0) X(Abs, x < 0 ? -x : x)

template <class T>
void CallByNumber(LocalTensor<T> d, LocalTensor<T> a, LocalTensor<T> b, int which, CallShape shape, T s) {
    const bool counts = shape.form == CallShape::Count;
    const auto count = static_cast<int32_t>(shape.count);
#define CUBEGROUP_CALL(Name, params, ...)                                                 \
    if (which-- == 0) {                                                                   \
        counts ? AscendC::Name(__VA_ARGS__, count)                                        \
               : AscendC::Name(__VA_ARGS__, shape.Mask(), shape.repeats, shape.params()); \
    }
#define CUBEGROUP_BINARY(Name, model) CUBEGROUP_CALL(Name, Binary, d, a, b)
#define CUBEGROUP_SCALAR(Name, model) CUBEGROUP_CALL(Name, Unary, d, a, s)
#define CUBEGROUP_UNARY(Name, model) CUBEGROUP_CALL(Name, Unary, d, a)
    CUBEGROUP_BINARY_MODELS(CUBEGROUP_BINARY)
    CUBEGROUP_SCALAR_MODELS(CUBEGROUP_SCALAR)
    CUBEGROUP_UNARY_MODELS(CUBEGROUP_UNARY)
}

template <class Wide>
std::vector<Wide> ModelsOf(Wide x, Wide y, Wide s, Wide d) {
#define CUBEGROUP_MODEL(Name, model) model,
    return {CUBEGROUP_BINARY_MODELS(CUBEGROUP_MODEL) CUBEGROUP_SCALAR_MODELS(CUBEGROUP_MODEL)
                CUBEGROUP_UNARY_MODELS(CUBEGROUP_MODEL)};
}

template <class T>
void CheckAgainstTheModel(const UbImage& image) {
    using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
    constexpr uint32_t kLanes = 256 / sizeof(T);
    std::mt19937 engine(sizeof(T));
    for (int trial = 0; trial < Runs(120, 3000); ++trial) {
        const int which = trial % static_cast<int>(ModelsOf(0, 0, 0, 0).size());
        const CallShape shape = CallShape::Random(engine, kLanes);
        for (size_t part = 0; part < 3; ++part) {
            image.Randomise<T>(part, engine);
        }
        const T scalar = image.Part<T>(2)[0];
        std::vector<uint8_t> expected = image.Bytes();
        shape.ForEachLane(kLanes, [&](auto place) {
            T& d = reinterpret_cast<T*>(expected.data())[place(0, sizeof(T))];
            d = static_cast<T>(
                ModelsOf<Wide>(image.Part<T>(1)[place(1, sizeof(T))], image.Part<T>(2)[place(2, sizeof(T))], scalar, d)
                    .at(static_cast<size_t>(which)));
        });
        image.Run<T>(CallByNumber<T>, which, shape, scalar);
        INFO(ToString(detail::ElementTypeOf<T>()) << ", trial " << trial);
        REQUIRE((image.Bytes() == expected));
    }
}

TEST_CASE("random counts, masks and strides match a scalar model, and touch nothing else", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckAgainstTheModel<half>(image);
    CheckAgainstTheModel<bfloat16_t>(image);
    CheckAgainstTheModel<float>(image);
    CheckAgainstTheModel<int16_t>(image);
    CheckAgainstTheModel<int32_t>(image);
}

template <class T>
void CallFunction(LocalTensor<T> d, LocalTensor<T> a, LocalTensor<T> /*b*/, size_t which) {
    constexpr int32_t kCount = UbImage::kPartBytes / sizeof(T);
    switch (which) {
        case 0: return AscendC::Exp(d, a, kCount);
        case 1: return AscendC::Ln(d, a, kCount);
        case 2: return AscendC::Sqrt(d, a, kCount);
        case 3: return AscendC::Rsqrt(d, a, kCount);
        case 4: return AscendC::Reciprocal(d, a, kCount);
        case 5: return AscendC::Divs(d, a, 3, kCount);
        default: return AscendC::LeakyRelu(d, a, 0.375F, kCount);
    }
}

/// Every 16-bit value, or 65,536 floats spread over all exponents.
template <class T>
void CheckFunctions(const UbImage& image) {
    constexpr uint32_t kCount = UbImage::kPartBytes / sizeof(T);
    for (size_t which = 0; which < 7; ++which) {
        int wrong = 0;
        for (uint32_t first = 0; first < 65536; first += kCount) {
            for (uint32_t index = 0; index < kCount; ++index) {
                const uint32_t bits = (first + index) * (sizeof(T) == 2 ? 1 : 65537);
                std::memcpy(static_cast<void*>(image.Part<T>(1) + index), &bits, sizeof(T));
            }
            image.Run<T>(CallFunction<T>, which);
            for (uint32_t index = 0; index < kCount; ++index) {
                const double x = image.Part<T>(1)[index];
                const std::array exact{std::exp(x), std::log(x), std::sqrt(x),         1 / std::sqrt(x),
                                       1 / x,       x / 3,       x < 0 ? 0.375 * x : x};
                wrong += !Same<float>(image.Part<T>(0)[index], static_cast<T>(exact.at(which)));
            }
        }
        INFO(ToString(detail::ElementTypeOf<T>()) << ", function " << which);
        CHECK(wrong <= (sizeof(T) == 2 ? 0 : 2));  // A float's exp and ln may miss a near tie.
    }
}

TEST_CASE("functions are rounded exactly, for every half and bfloat16_t", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckFunctions<half>(image);
    CheckFunctions<bfloat16_t>(image);
    CheckFunctions<float>(image);
}

TEST_CASE("the mask register, the operators, the fills and the logical calls", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    image.Run<int32_t>([](LocalTensor<int32_t> d, LocalTensor<int32_t> a, LocalTensor<int32_t> b) {
        using namespace AscendC;
        CreateVecIndex(a, -4, 256);
        Duplicate(b, 6, 256);
        SetMaskCount();
        SetVectorMask<int32_t, MaskMode::COUNTER>(70);
        Add<int32_t, false>(d, a, b, MASK_PLACEHOLDER, 1, {});
        SetMaskNorm();
        SetVectorMask<int32_t>(0, 0b101);
        Adds<int32_t, false>(d[128], a, 100, MASK_PLACEHOLDER, 2, {1, 1, 1, 8});
        ResetMask();
        LocalTensor<int32_t> eight = d[144];
        eight.SetSize(8);
        eight = a * b;
        And(d[152], a, b, 8);
        ShiftRight(d[160], a, 1, 8);
        Div(d[168], b, a[8], 2);
        Brcb(d[192], a, 1, {1, 8});
        // Each repeat adds to the same result, which the chip allows for the second source.
        Add(d[256], a, d[256], 8, 4, {1, 1, 1, 0, 8, 0});
    });
    const auto at = [&](size_t first, size_t count) {
        return std::vector(image.Part<int32_t>(0) + first, image.Part<int32_t>(0) + first + count);
    };
    CHECK(at(68, 3) == std::vector{70, 71, 0});
    CHECK(at(128, 11) == std::vector{96, 0, 98, 0, 0, 0, 0, 0, 160, 0, 162});
    CHECK(at(144, 3) == std::vector{-24, -18, -12});
    CHECK(at(152, 8) == std::vector{4, 4, 6, 6, 0, 0, 2, 2});
    CHECK(at(160, 3) == std::vector{-2, -2, -1});
    CHECK(at(168, 2) == std::vector{1, 1});
    CHECK(at(198, 4) == std::vector{-4, -4, -3, -3});
    CHECK(at(256, 2) == std::vector{368, 372});
}

void CountPastTheBuffer(GM_ADDR /*gm*/, bool faulty) {
    const LocalTensor<float> tensor(AscendC::TPosition::VECCALC, 0, 64);
    AscendC::Add(tensor, tensor, tensor, faulty ? 65 : 64);  // reported
}
void StridePastTheBuffer(GM_ADDR /*gm*/, bool faulty) {
    const LocalTensor<half> tensor(AscendC::TPosition::VECCALC, 0, 256);
    AscendC::Duplicate(tensor, 1, 128, 2, 1, faulty ? 9 : 8);  // reported
}
void NegativeCount(GM_ADDR /*gm*/, bool faulty) {
    const LocalTensor<float> tensor(AscendC::TPosition::VECCALC, 0, 64);
    AscendC::Relu(tensor, tensor, faulty ? -8 : 8);  // reported
}
void VectorCallInL1(GM_ADDR /*gm*/, bool faulty) {
    const LocalTensor<float> tensor(faulty ? AscendC::TPosition::A1 : AscendC::TPosition::VECIN, 0, 8);
    AscendC::Duplicate(tensor, 0, 8);  // reported
}

TEST_CASE("out-of-bounds and invalid-operand for vector calls", "[vector]") {
    CheckTwins(CountPastTheBuffer, {"out-of-bounds", {"bytes 0 to 259 of a local buffer of 256"}});
    CheckTwins(StridePastTheBuffer, {"out-of-bounds", {"bytes 0 to 543"}});
    CheckTwins(NegativeCount, {"invalid-operand", {"Relu with a count of -8"}});
    CheckTwins(VectorCallInL1, {"invalid-operand", {"a tensor in L1"}});
}

}  // namespace
}  // namespace cubegroup::test
