// Each row of the table of functions against a model in double, and each form of overload.
#include <numbers>
#include <set>

#include "high_level/table.h"
#include "maths/maths_tools.h"

namespace cubegroup::test {
namespace {

template <class T>
using MathsKernel = void (*)(Local<T> d, Local<T> x, Local<T> y, uint32_t n);

struct FunctionCase {
    const char* name;
    MathsKernel<float> onFloats;
    MathsKernel<half> onHalves;
    double (*model)(double x, double y);  ///< The destination begins as a copy of y.
    double ulps = 2;                      ///< Of a float. A half result is always within one of its own.
    double slack = 0;
};

#define FUNCTION_CASE(Name, arguments, model, ...) CASE_OF_CALL(#Name, AscendC::Name arguments, model, __VA_ARGS__)
#define CASE_OF_CALL(name, call, model, ...)                                                             \
    FunctionCase {                                                                                       \
        name, [](Local<float> d, Local<float> x, [[maybe_unused]] Local<float> y, uint32_t n) { call; }, \
            [](Local<half> d, Local<half> x, [[maybe_unused]] Local<half> y, uint32_t n) { call; },      \
            [](double x, [[maybe_unused]] double y) -> double { return model; }, __VA_ARGS__             \
    }
#define UNARY_CASE(Name, model, ...) FUNCTION_CASE(Name, (d, x, ScratchOf(), n), model, __VA_ARGS__)
#define BINARY_CASE(Name, model, ...) FUNCTION_CASE(Name, (d, x, y, ScratchOf(), n), model, __VA_ARGS__)

/// An exponent near 88 that is rounded to float changes its power by this many ulps.
constexpr double kUlpsOfPower = 200;
/// The chip's 1 / (1 + e^-x) becomes 0 a little before the exact value does.
constexpr double kUnderflow = 1e-36;

double GeluModel(double x) {
    return x / (1 + std::exp(-2 * std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

double FasterGeluV2Model(double x) {
    const double curve = -0.1444 * std::pow(std::min(std::abs(0.7071 * x), 1.769) - 1.769, 2) + 0.5;
    return x * ((x >= 0 ? curve : -curve) + 0.5);
}

/// By the recurrence and the asymptotic series, reflected for a negative argument.
double DigammaModel(double x) {
    if (x == 0) {
        return -1 / x;
    }
    if (x < 0) {
        return x == std::floor(x) ? NAN : DigammaModel(1 - x) - std::numbers::pi / std::tan(std::numbers::pi * x);
    }
    return x < 40 ? DigammaModel(x + 1) - 1 / x
                  : std::log(x) - 1 / (2 * x) - 1 / (12 * x * x) + 1 / (120 * std::pow(x, 4));
}

double QuadraticExpModel(double x) {
    const double fraction = std::isfinite(x) ? x - std::floor(x) : 0;
    return std::exp(std::floor(x)) * (1 + fraction + fraction * fraction / 2);
}

template <uint8_t kDegree, class T>
void ExpOfDegree(Local<T> d, Local<T> x, uint32_t n) {
    AscendC::Exp<T, kDegree>(d, x, ScratchOf(), n);
}

std::vector<FunctionCase> FunctionCases() {
    return {
        UNARY_CASE(Acos, std::acos(x), 2),
        UNARY_CASE(Acosh, std::acosh(x), 2),
        UNARY_CASE(Asin, std::asin(x), 2),
        UNARY_CASE(Asinh, std::asinh(x), 2),
        UNARY_CASE(Atan, std::atan(x), 2),
        UNARY_CASE(Atanh, std::atanh(x), 2),
        FUNCTION_CASE(Axpy, (d, x, 0.5F, ScratchOf(), n), x / 2 + y, 2),
        UNARY_CASE(Ceil, std::ceil(x), 0),
        FUNCTION_CASE(ClampMax, (d, x, ScratchOf(), 1.5F, n), std::min(x, 1.5), 0),
        FUNCTION_CASE(ClampMin, (d, x, -1.5F, n), std::max(x, -1.5), 0),
        UNARY_CASE(Cos, std::cos(x), 2),
        UNARY_CASE(Cosh, std::cosh(x), 2),
        UNARY_CASE(Digamma, DigammaModel(x), 2, 1e-9),
        UNARY_CASE(Erf, std::erf(x), 2),
        UNARY_CASE(Erfc, std::erfc(x), 4),
        CASE_OF_CALL("Exp", ExpOfDegree<0>(d, x, n), std::exp(x), 1),
        CASE_OF_CALL("Exp", ExpOfDegree<2>(d, x, n), QuadraticExpModel(x), 2),
        CASE_OF_CALL("Exp", ExpOfDegree<10>(d, x, n), std::exp(x), 2),
        UNARY_CASE(FasterGelu, x / (1 + std::exp(-1.702 * x)), kUlpsOfPower, kUnderflow),
        UNARY_CASE(FasterGeluV2, FasterGeluV2Model(x), 4, 1e-6),
        UNARY_CASE(Floor, std::floor(x), 0),
        BINARY_CASE(Fmod, std::fmod(x, y), 0),
        UNARY_CASE(Frac, x - std::trunc(x), 0),
        BINARY_CASE(GeGLU, x * GeluModel(y), kUlpsOfPower, kUnderflow),
        UNARY_CASE(Gelu, GeluModel(x), kUlpsOfPower, kUnderflow),
        UNARY_CASE(Lgamma, std::lgamma(x), 2),  // NOLINT(concurrency-mt-unsafe): the test has one thread
        FUNCTION_CASE(Log, (d, x, n), std::log(x), 1),
        FUNCTION_CASE(Log10, (d, x, n), std::log10(x), 1),
        UNARY_CASE(Log2, std::log2(x), 1),
        BINARY_CASE(Power, std::pow(x, y), 2),
        FUNCTION_CASE(Power, (d, x, 3.0F, ScratchOf(), n), x * x * x, 2),
        FUNCTION_CASE(Power, (d, 2.0F, x, ScratchOf(), n), std::exp2(x), 2),
        BINARY_CASE(ReGlu, x * std::max(y, 0.0), 1),
        UNARY_CASE(Round, x - std::remainder(std::isinf(x) ? 0 : x, 1), 0),
        UNARY_CASE(Sigmoid, 1 / (1 + std::exp(-x)), 2, kUnderflow),
        UNARY_CASE(Sign, int{x > 0} - int{x < 0}, 0),
        FUNCTION_CASE(Silu, (d, x, n), x / (1 + std::exp(-x)), 2, kUnderflow),
        UNARY_CASE(Sin, std::sin(x), 2),
        UNARY_CASE(Sinh, std::sinh(x), 2),
        FUNCTION_CASE(SwiGLU, (d, x, y, 2.0F, ScratchOf(), n), x * (y / (1 + std::exp(-2 * y))), 3, kUnderflow),
        FUNCTION_CASE(Swish, (d, x, n, 0.5F), x / (1 + std::exp(-x / 2)), 2, kUnderflow),
        UNARY_CASE(Tan, std::tan(x), 2),
        UNARY_CASE(Tanh, std::tanh(x), 1),
        UNARY_CASE(Trunc, std::trunc(x), 0),
    };
}

/// Each pair of special values, then seeded values of many magnitudes. Returns how many the call should compute.
template <class T>
uint32_t FillSources(const UbImage& ub, std::mt19937& engine) {
    const std::array<float, 18> special{0.0F,  -0.0F, 1,    -1,    0.5F, -0.5F, 1.5F,     2.5F,      -2,
                                        1e-6F, 100,   -100, 11.1F, -20,  60000, INFINITY, -INFINITY, NAN};
    const size_t pairs = special.size() * special.size();
    for (size_t index = 0; index < UbImage::kPartBytes / sizeof(T); ++index) {
        const auto random = [&engine] {
            const auto fraction = static_cast<float>(static_cast<int32_t>(engine())) * 0x1p-31F;
            return std::ldexp(fraction, 4 - static_cast<int>(engine() % 8));
        };
        ub.Part<T>(1)[index] = index < pairs ? special[index % special.size()] : random();
        ub.Part<T>(2)[index] = index < pairs ? special[index / special.size()] : random();
        ub.Part<T>(0)[index] = ub.Part<T>(2)[index];
    }
    return static_cast<uint32_t>(1000 + engine() % 3000);
}

template <class T>
void RequireModel(const UbImage& ub, const FunctionCase& function, MathsKernel<T> kernel, std::mt19937& engine) {
    const uint32_t count = FillSources<T>(ub, engine);
    std::vector<T> expected = ub.Elements<T>();
    ub.Run<T>(kernel, count);
    const double ulps = std::is_same_v<T, float> ? function.ulps : std::min(function.ulps, 1.0);
    for (size_t index = 0; index < count; ++index) {
        const float x = ub.Part<T>(1)[index];
        const float y = ub.Part<T>(2)[index];
        expected[index] = ub.Part<T>(0)[index];
        // Infinity times a gate that has underflowed in float is a NaN, as on the chip.
        const bool meetsUnderflow = function.slack == kUnderflow && std::isinf(x) && y < 0;
        if (!meetsUnderflow && !IsNear(expected[index], function.model(x, y), ulps, function.slack)) {
            FAIL(fmt::format("{} of {} and {} in {} bytes is {}, and should be {}", function.name, x, y, sizeof(T),
                             static_cast<float>(expected[index]), function.model(x, y)));
        }
    }
    INFO(function.name << " changes nothing else");
    RequireElements(ub.Part<T>(0), expected);
}

TEST_CASE("each high-level function matches its model in double", "[maths]") {
    Device device = MakeDevice(1, 1);
    const UbImage ub(device);
    std::mt19937 engine(1);
    std::set<std::string> tested{"AscendAntiQuant", "AscendDequant", "AscendQuant", "CumSum", "Xor"};
    for (const FunctionCase& function : FunctionCases()) {
        tested.insert(function.name);
        for (int run = 0; run < Runs(1, 20); ++run) {
            RequireModel(ub, function, function.onFloats, engine);
            RequireModel(ub, function, function.onHalves, engine);
        }
    }
    for (const detail::HighLevelInfo& call : detail::MathsCalls()) {
        INFO(call.name << " needs a row here");
        CHECK(tested.contains(call.name));
    }
}

TEST_CASE("an overload with no count takes the source's size, and one with no scratch takes spare UB", "[maths]") {
    constexpr uint32_t kSlot = 64;
    constexpr uint32_t kSize = 40;
    Device device = MakeDevice(1, 1);
    const UbImage ub(device);
    ub.Clear();
    std::fill_n(ub.Part<float>(1), kSlot, 2.5F);
    std::fill_n(ub.Part<float>(2), kSlot, 2.0F);
    ub.Run<float>([](Local<float> d, Local<float> wholeX, Local<float> wholeY) {
        using namespace AscendC;
        TPipe pipe;
        TBuf<TPosition::VECCALC> image;
        pipe.InitBuffer(image, 4 * UbImage::kPartBytes);
        const Local<float> x = FirstOf(wholeX, kSize);
        const Local<float> y = FirstOf(wholeY, kSize);
        Frac(d, x);
        Frac(d[kSlot], x, ScratchOf());
        Fmod(d[2 * kSlot], x, y);
        Fmod(d[3 * kSlot], x, y, ScratchOf());
        Fmod(d[4 * kSlot], wholeX, wholeY, kSize);
        Power(d[5 * kSlot], y, -1.0F);
        Power(d[6 * kSlot], 0.5F, y);
        SwiGLU(d[7 * kSlot], x, y, 0.0F);
        Log2(d[8 * kSlot], y);
        Exp<float, 1>(d[9 * kSlot], wholeX, kSize);
        Gelu<float, true>(d[10 * kSlot], wholeY, kSize);
    });
    const std::array<double, 11> results{0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.25, 2.5, 1, std::exp(2) * 1.5, GeluModel(2)};
    std::vector<float> expected(results.size() * kSlot);
    for (size_t slot = 0; slot < results.size(); ++slot) {
        std::fill_n(&expected[slot * kSlot], kSize, static_cast<float>(results[slot]));
    }
    RequireElements<float>(ub.Part<float>(0), expected, [](float one, float other) { return IsNear(one, other, 2); });
}

TEST_CASE("the high-level calls on other types are exact", "[maths]") {
    constexpr uint32_t kCount = 777;
    Device device = MakeDevice(1, 1);
    const UbImage ub(device);
    std::mt19937 engine(2);
    ub.Clear();

    SECTION("Xor") {
        ub.Randomise<int16_t>(1, engine);
        ub.Randomise<int16_t>(2, engine);
        ub.Run<int16_t>([](auto d, auto x, auto y) { AscendC::Xor(d, x, y, ScratchOf(), kCount); });
        std::vector<int16_t> expected(kCount + 1);
        std::transform(ub.Part<int16_t>(1), ub.Part<int16_t>(1) + kCount, ub.Part<int16_t>(2), expected.begin(),
                       std::bit_xor<int16_t>());
        RequireElements(ub.Part<int16_t>(0), expected);
    }
    SECTION("Power of int32_t") {
        std::ranges::copy(std::array{3, -3, 0, 0, 7, 1, -1, -1, 46341, 2}, ub.Part<int32_t>(1));
        std::ranges::copy(std::array{19, 3, 0, 5, -1, -4, -3, -4, 2, 32}, ub.Part<int32_t>(2));
        ub.Run<int32_t>([](auto d, auto x, auto y) {
            AscendC::Power(d, x, y, ScratchOf(), 10);
            AscendC::Power(d[16], x, 3, ScratchOf(), 2);
        });
        RequireElements<int32_t>(ub.Part<int32_t>(0),
                                 {1162261467, -27, 1, 0, 0, 1, -1, 1, -2147479015, 0, 0, 0, 0, 0, 0, 0, 27, -27, 0});
    }
    SECTION("ReGlu of bfloat16_t") {
        ub.Randomise<bfloat16_t>(1, engine);
        ub.Randomise<bfloat16_t>(2, engine);
        ub.Run<bfloat16_t>([](auto d, auto x, auto y) { AscendC::ReGlu(d, x, y, ScratchOf(), kCount); });
        std::vector<bfloat16_t> expected(kCount);
        std::transform(ub.Part<bfloat16_t>(1), ub.Part<bfloat16_t>(1) + kCount, ub.Part<bfloat16_t>(2),
                       expected.begin(), [](float x, float gate) { return x * std::max<double>(gate, 0); });
        RequireElements(ub.Part<bfloat16_t>(0), expected);
    }
    SECTION("Axpy from half to float") {
        ub.Randomise<float>(0, engine);
        ub.Randomise<half>(1, engine);
        std::vector<float> expected(kCount);
        std::transform(ub.Part<half>(1), ub.Part<half>(1) + kCount, ub.Part<float>(0), expected.begin(),
                       [](float x, double old) { return static_cast<float>(3.0 * x + old); });
        ub.Run<float, half>([](auto d, auto x, auto) { AscendC::Axpy(d, x, half(3), ScratchOf(), kCount); });
        RequireElements(ub.Part<float>(0), expected);
    }
}

TEST_CASE("a high-level call leaves junk in its scratch and in a reused source, and resets the mask",
          "[maths][plain]") {
    Device device = MakeDevice(1, 1);
    const UbImage ub(device);
    ub.Clear();
    ub.Run<float>([](Local<float> d, Local<float> x, Local<float> y) {
        AscendC::SetVectorMask<float>(1);
        AscendC::Cos<float, true>(d, x, y.ReinterpretCast<uint8_t>(), 64);
        AscendC::Adds<float, false>(d, d, 1.0F, AscendC::MASK_PLACEHOLDER, 1, {});
    });
    const auto firstRepeat = [](float value) {
        std::vector<float> values(65);
        std::fill_n(values.begin(), 64, value);
        return values;
    };
    RequireElements(ub.Part<float>(0), firstRepeat(2));
    RequireElements(ub.Part<float>(1), firstRepeat(NAN));
    RequireElements(ub.Part<float>(2), firstRepeat(NAN));
}

TEST_CASE("CumSum adds along either axis, in float", "[maths]") {
    static constexpr AscendC::CumSumConfig kDownColumns{false, false, true};
    static constexpr AscendC::CumSumConfig kNoLastRow{true, false, false};
    Device device = MakeDevice(1, 1);
    const UbImage ub(device);
    std::mt19937 engine(3);
    for (int run = 0; run < 12; ++run) {
        const AscendC::CumSumInfo shape{static_cast<uint32_t>(1 + engine() % 40),
                                        static_cast<uint32_t>(16 * (1 + engine() % 6))};
        const bool alongRows = run % 3 != 0;
        const bool givesLastRow = run % 3 != 2;
        ub.Clear();
        ub.Randomise<half>(1, engine);
        ub.Run<half>(
            [](Local<half> d, Local<half> x, Local<half> last, AscendC::CumSumInfo info, int form) {
                if (form == 0) {
                    AscendC::CumSum<half, kDownColumns>(d, last, x, ScratchOf(), info);
                } else if (form == 1) {
                    AscendC::CumSum(d, last, x, ScratchOf(), info);
                } else {
                    AscendC::CumSum<half, kNoLastRow>(d, last, x, ScratchOf(), info);
                }
            },
            shape, run % 3);
        std::vector<double> totals(size_t{shape.outter} * shape.inner);
        const size_t step = alongRows ? 1 : shape.inner;
        for (size_t index = 0; index < totals.size(); ++index) {
            const bool isFirst = alongRows ? index % shape.inner == 0 : index < shape.inner;
            totals[index] = (isFirst ? 0 : totals[index - step]) + ub.Part<half>(1)[index];
        }
        std::vector<half> expected(totals.begin(), totals.end());
        std::vector<half> lastRow(shape.inner + 1, 0);
        if (givesLastRow) {
            std::copy_n(ub.Part<half>(0) + totals.size() - shape.inner, shape.inner, lastRow.begin());
        }
        expected.emplace_back(0);
        RequireElements<half>(ub.Part<half>(0), expected,
                              [](half one, half other) { return IsNear(one, other, 1, 1e-4); });
        RequireElements(ub.Part<half>(2), lastRow);
    }
}

}  // namespace
}  // namespace cubegroup::test
