// exp and ln of a float without branches, so that their loops vectorise. Those in double are within 2^-40.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace cubegroup::detail {

inline constexpr double kLn2 = 0.693147180559945309417;

/// Adding this to a small double leaves the nearest integer in the low bits.
inline constexpr double kIntegerShift = 0x1.8p52;

/// (e^x - 1 - x) / x^2, by the Taylor series of e^x up to that degree.
template <int kDegree, class Real>
Real ExpSeriesTail(Real x) {
    constexpr auto kInverseFactorials = [] {
        std::array<double, size_t{kDegree} + 1> values{1};
        for (size_t term = 1; term < values.size(); ++term) {
            values[term] = values[term - 1] / static_cast<double>(term);
        }
        return values;
    }();
    auto tail = static_cast<Real>(kInverseFactorials.back());
#pragma GCC unroll 16
    for (size_t term = kDegree - 1; term >= 2; --term) {
        tail = tail * x + static_cast<Real>(kInverseFactorials[term]);
    }
    return tail;
}

/// Within 1.1 units in the last place, and several times as fast. For a step of a call that rounds more than once.
inline float ExpInFloat(float argument) {
    constexpr float kShift = 0x1.8p23F;
    constexpr float kLn2Head = 0x1.62e4p-1F;  // Its product with any exponent is exact.
    const float low = argument < -105.0F ? -105.0F : argument;
    const float x = low > 90.0F ? 90.0F : low;
    const float shifted = x * static_cast<float>(1 / kLn2) + kShift;
    const float exponent = shifted - kShift;
    const float rest = x - exponent * kLn2Head - exponent * static_cast<float>(kLn2 - kLn2Head);
    const float power = 1 + (rest + rest * rest * ExpSeriesTail<7>(rest));
    // The exponent may be outside a float's range, so it is applied in two halves.
    const uint32_t biasedTwice = std::bit_cast<uint32_t>(shifted) - std::bit_cast<uint32_t>(kShift) + 2 * 127;
    const uint32_t firstHalf = biasedTwice / 2;
    return power * std::bit_cast<float>(firstHalf << 23) * std::bit_cast<float>((biasedTwice - firstHalf) << 23);
}

inline double ExpInDouble(float argument) {
    // Past these the result is 0 or infinite in float. A NaN passes through.
    const float low = argument < -120.0F ? -120.0F : argument;
    const double x = low > 100.0F ? 100.0F : low;
    const double shifted = x * (1 / kLn2) + kIntegerShift;
    const double rest = x - (shifted - kIntegerShift) * kLn2;
    const double series = 1 + (rest + rest * rest * ExpSeriesTail<11>(rest));
    return series * std::bit_cast<double>((std::bit_cast<uint64_t>(shifted) + 1023) << 52);
}

/// The logarithm where that is not finite, and else 0.
inline float NonFinitePartOfLn(float argument) {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    const float ofPositive = argument < kInfinity ? 0 : argument;
    const float ofOther = argument == 0 ? -kInfinity : std::numeric_limits<float>::quiet_NaN();
    return argument > 0 ? ofPositive : ofOther;
}

inline double LnInDouble(float argument) {
    // argument = 2^exponent * m, with m between the square roots of 1/2 and 2; and ln m = 2 atanh((m - 1) / (m + 1)).
    constexpr uint64_t kRootHalf = 0x3fe6a09e667f3bcd;
    const uint64_t bits = std::bit_cast<uint64_t>(double{argument}) + (std::bit_cast<uint64_t>(1.0) - kRootHalf);
    const double exponent = std::bit_cast<double>(bits >> 52 | std::bit_cast<uint64_t>(0x1p52)) - (0x1p52 + 1023);
    const auto m = std::bit_cast<double>((bits & ((uint64_t{1} << 52) - 1)) + kRootHalf);
    const double ratio = (m - 1) / (m + 1);
    double series = 0;
#pragma GCC unroll 16
    for (int term = 17; term >= 1; term -= 2) {
        series = series * (ratio * ratio) + 1.0 / term;
    }
    return exponent * kLn2 + NonFinitePartOfLn(argument) + 2 * ratio * series;
}

/// A float that rounds to a 16-bit type as `value` itself would: what is cut off survives in the last bit.
inline float RoundToOdd(double value) {
    constexpr uint64_t kCutOff = (uint64_t{1} << 29) - 1;
    const auto bits = std::bit_cast<uint64_t>(value);
    return static_cast<float>(std::bit_cast<double>((bits | ((bits & kCutOff) + kCutOff)) & ~kCutOff));
}

}  // namespace cubegroup::detail
