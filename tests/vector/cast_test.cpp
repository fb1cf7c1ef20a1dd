#include <algorithm>
#include <cmath>

#include "support/catch.h"
#include "vector/ub_image.h"

namespace cubegroup::test {
namespace {

using AscendC::RoundMode;

/// Rounds to a whole number, from the definition of each mode.
long double RoundedWhole(long double value, RoundMode mode) {
    const long double below = std::floor(value);
    const long double rest = value - below;
    const bool belowIsEven = std::fmod(below, 2) == 0;
    bool up = false;
    switch (mode) {
        case RoundMode::CAST_FLOOR: break;
        case RoundMode::CAST_CEIL: up = rest > 0; break;
        case RoundMode::CAST_TRUNC: up = rest > 0 && value < 0; break;
        case RoundMode::CAST_ROUND: up = rest > 0.5 || (rest == 0.5 && value > 0); break;
        case RoundMode::CAST_ODD: up = rest > 0 && belowIsEven; break;
        default: up = rest > 0.5 || (rest == 0.5 && !belowIsEven);
    }
    return below + (up ? 1 : 0);
}

template <class To>
long double CastModel(long double value, RoundMode mode, bool toWhole) {
    if constexpr (std::is_integral_v<To>) {
        return std::clamp<long double>(RoundedWhole(value, mode), std::numeric_limits<To>::min(),
                                       std::numeric_limits<To>::max());
    } else {
        const int digits = std::numeric_limits<To>::digits;
        const int exponent = std::max(value == 0 ? 0 : std::ilogb(value), std::is_same_v<To, half> ? -14 : -126);
        const int step = toWhole ? 0 : exponent + 1 - digits;
        return std::ldexp(RoundedWhole(std::ldexp(value, -step), mode), step);
    }
}

template <class To, class From>
void CallCast(AscendC::LocalTensor<To> d, AscendC::LocalTensor<From> a, AscendC::LocalTensor<From> /*b*/,
              CallShape shape, RoundMode mode) {
    if (shape.form == CallShape::Count) {
        AscendC::Cast(d, a, mode, shape.count);
    } else {
        AscendC::Cast(d, a, mode, shape.Mask(), shape.repeats, shape.Unary());
    }
}

/// Values of every size up to 2^`bits`, with few enough digits that many are ties.
template <class To, class From>
void CheckCasts(const UbImage& image, uint32_t bits) {
    constexpr uint32_t kLanes = 256 / std::max(sizeof(To), sizeof(From));
    std::mt19937 engine(bits);
    for (int trial = 0; trial < Runs(21, 700); ++trial) {
        const auto mode = static_cast<RoundMode>(trial % 7);
        const CallShape shape = CallShape::Random(engine, kLanes);
        for (size_t index = 0; index < UbImage::kPartBytes / sizeof(From); ++index) {
            const double fraction =
                static_cast<double>(static_cast<int32_t>(engine()) & -(1 << engine() % 30)) * 0x1p-31;
            image.Part<From>(1)[index] =
                static_cast<From>(std::ldexp(fraction, static_cast<int>(engine() % (bits + 1))));
        }
        image.Randomise<To>(0, engine);
        std::vector<To> expected(image.Part<To>(0), image.Part<To>(1));
        shape.ForEachLane(kLanes, [&](auto place) {
            const auto value = static_cast<long double>(image.Part<From>(1)[place(1, sizeof(From))]);
            expected[place(0, sizeof(To))] =
                static_cast<To>(CastModel<To>(value, mode, std::is_same_v<To, From> && trial % 7 > 0));
        });
        image.Run<To, From>(CallCast<To, From>, shape, mode);
        INFO(ToString(detail::ElementTypeOf<From>())
             << " to " << ToString(detail::ElementTypeOf<To>()) << ", trial " << trial);
        RequireElements<To>(image.Part<To>(0), expected, [](To one, To other) { return one == other; });
    }
}

TEST_CASE("Cast rounds as each mode says, and saturates", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckCasts<half, float>(image, 15);
    CheckCasts<bfloat16_t, float>(image, 40);
    CheckCasts<float, half>(image, 15);
    CheckCasts<float, float>(image, 26);
    CheckCasts<int32_t, float>(image, 34);
    CheckCasts<int64_t, float>(image, 66);
    CheckCasts<int8_t, half>(image, 9);
    CheckCasts<uint8_t, half>(image, 9);
    CheckCasts<int32_t, bfloat16_t>(image, 33);
    CheckCasts<half, int16_t>(image, 14);
    CheckCasts<float, int32_t>(image, 30);
    CheckCasts<int16_t, int32_t>(image, 17);
}

TEST_CASE("Cast at the edges: NaN, overflow, and the dequantisation scale", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::copy_n(std::array{NAN, INFINITY, -1e9F}.begin(), 3, image.Part<float>(1));
    image.Part<int32_t>(2)[0] = 100'000;
    image.Run<half, float>([](auto d, auto a, auto b) {
        AscendC::Cast(d, a, RoundMode::CAST_RINT, 3);
        AscendC::Cast(d[16], a, RoundMode::CAST_TRUNC, 3);
        AscendC::Cast(d[32].template ReinterpretCast<int16_t>(), a, RoundMode::CAST_FLOOR, 3);
        AscendC::SetDeqScale(0.125F);
        AscendC::Cast(d[48], b.template ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, 1);
    });
    const half* results = image.Part<half>(0);
    CHECK(std::isnan(static_cast<float>(results[0])));
    CHECK(std::vector<float>{results[1], results[2], results[18], results[48]} ==
          std::vector<float>{INFINITY, -INFINITY, -65504, 12496});
    CHECK(std::vector(image.Part<int16_t>(0) + 32, image.Part<int16_t>(0) + 35) ==
          std::vector<int16_t>{0, 32767, -32768});
}

TEST_CASE("CastDequant scales, offsets and saturates into half of each block", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    for (int index = 0; index < 32; ++index) {
        image.Part<int16_t>(1)[index] = static_cast<int16_t>(20 * index - 300);
    }
    image.Run<int8_t, int16_t>([](auto d, auto a, auto room) {
        AscendC::SetDeqScale(0.5F, -3, true);
        AscendC::CastDequant<int8_t, int16_t, false, false>(d, a, 32);
        AscendC::VdeqInfo scales;
        for (int16_t lane = 0; lane < 16; ++lane) {
            scales.vdeqScale[lane] = 0.25F;
            scales.vdeqOffset[lane] = lane;
            scales.vdeqSignMode[lane] = true;
        }
        AscendC::SetDeqScale(room.template ReinterpretCast<uint64_t>(), scales);
        AscendC::CastDeq(d, a, 20, 1, {1, 1, 8, 8});
    });
    std::vector<int8_t> expected(96);
    for (size_t index = 0; index < 32; ++index) {
        const int value = image.Part<int16_t>(1)[index];
        const size_t place = index / 16 * 32 + index % 16;
        expected[place] = static_cast<int8_t>(std::clamp(value / 2 - 3, -128, 127));
        expected[place + 16] = static_cast<int8_t>(index < 20 ? value / 4 + static_cast<int>(index % 16) : 0);
    }
    RequireElements(image.Part<int8_t>(0), expected);
}

}  // namespace
}  // namespace cubegroup::test
