// The values of single elements, for the last column of cubegroup/high_level/maths/functions.h.
//
// A function takes floats: the first source, then the second source or the call's scalar, then the scalar if there are
// two sources. One that takes two int64_t and returns one serves the integer types. Those that neural networks spend
// their time in have no branch and call no library, so that their loops vectorise.
#pragma once

#include <cmath>
#include <numbers>

#include "vector/transcendental.h"

namespace cubegroup::detail {

/// x / (1 + e^-t). As on the chip, the power overflows to infinity in float.
inline float TimesLogistic(float x, float t) {
    return x / (1 + ExpInFloat(-t));
}

/// The form with tanh, which is the chip's.
inline constexpr auto kGelu = [](float x) { return TimesLogistic(x, 1.59576912F * (x + 0.044715F * x * x * x)); };

inline constexpr auto kFasterGeluV2 = [](float x) {
    constexpr float kFlatFrom = 1.769F;
    const float scaled = std::abs(0.7071F * x);
    const float toFlat = (scaled > kFlatFrom ? kFlatFrom : scaled) - kFlatFrom;
    return x * (std::copysign(0.5F - 0.1444F * toFlat * toFlat, x) + 0.5F);
};

inline constexpr auto kTanh = [](float x) {
    const double power = ExpInDouble(2 * x);
    const auto ratio = static_cast<float>((power - 1) / (power + 1));
    return std::abs(x) < 0x1p-13F ? x : ratio;  // Near 0 the difference cancels, and x is right to the last bit.
};

/// What the vendor's documents define: e to the whole part, times the series of the fraction up to `degree`.
inline double ExpByTaylorSeries(float x, float degree) {
    constexpr float kAsGoodAsExact = 11;
    if (degree == 0 || degree >= kAsGoodAsExact || !std::isfinite(x)) {
        return std::exp(x);
    }
    const float whole = std::floor(x);
    double series = 1;
    for (int term = static_cast<int>(degree); term >= 1; --term) {
        series = 1 + series * (x - whole) / term;
    }
    return std::exp(double{whole}) * series;
}

inline double LogGammaOf(float x) {
    int sign = 0;
    return lgamma_r(x, &sign);
}

/// A NaN at a negative integer, and an infinity at 0.
double DigammaOf(float x);

struct PowerOf {
    float operator()(float base, float exponent) const { return std::pow(base, exponent); }

    /// It wraps. A negative exponent gives the quotient, rounded toward 0.
    int64_t operator()(int64_t base, int64_t exponent) const {
        if (exponent < 0 && base != 1 && base != -1) {
            return 0;
        }
        uint64_t power = 1;
        auto square = static_cast<uint64_t>(base);
        for (auto bits = static_cast<uint64_t>(exponent); bits != 0; bits >>= 1) {
            if ((bits & 1) != 0) {
                power *= square;
            }
            square *= square;
        }
        return static_cast<int64_t>(power);
    }
};

}  // namespace cubegroup::detail
