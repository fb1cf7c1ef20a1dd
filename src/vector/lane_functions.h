// What an elementwise operation makes of one lane: the last column of cubegroup/vector/operations.h.
//
// A lane function takes `(x)`, `(x, y)`, or `(x, y, old, times)`, where `old` is the destination's value and `times`
// multiplies as the element type does. A scalar arrives as `y`. Each float type arrives as float, and a result in
// double is rounded once, to the element type. An operation on Bits gets bytes.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>

#include "vector/transcendental.h"

namespace cubegroup::detail::lane {

/// For an operation that is not elementwise.
inline constexpr std::nullptr_t kOwnLoop = nullptr;

/// An integer as an unsigned one, whose arithmetic wraps; a float as it is.
template <class T>
auto Wrapping(T value) {
    if constexpr (std::is_integral_v<T>) {
        using Word = std::conditional_t<sizeof(T) == sizeof(uint64_t), uint64_t, uint32_t>;
        return static_cast<Word>(static_cast<std::make_unsigned_t<T>>(value));
    } else {
        return value;
    }
}

inline bool HasSignBit(float value) {
    return std::bit_cast<int32_t>(value) < 0;
}

inline constexpr auto kSum = []<class T>(T x, T y) { return static_cast<T>(Wrapping(x) + Wrapping(y)); };
inline constexpr auto kDifference = []<class T>(T x, T y) { return static_cast<T>(Wrapping(x) - Wrapping(y)); };
inline constexpr auto kProduct = []<class T>(T x, T y) { return static_cast<T>(Wrapping(x) * Wrapping(y)); };
inline constexpr auto kNegated = []<class T>(T x) { return static_cast<T>(-Wrapping(x)); };
inline constexpr auto kRectified = []<class T>(T x) { return x <= 0 ? T{0} : x; };

/// The product of a multiply-add in half, which overflows before anything is added to it.
inline constexpr auto kHalfProduct = [](float x, float y) {
    constexpr float kRoundsToInfinity = 65520;
    const float product = x * y;
    return product * (std::abs(product) < kRoundsToInfinity ? 1 : std::numeric_limits<float>::infinity());
};

inline constexpr auto kProductPlusOld = [](auto x, auto y, auto old, auto times) { return kSum(times(x, y), old); };
inline constexpr auto kScaledOldPlusSecond = [](auto x, auto y, auto old, auto times) {
    return kSum(times(x, old), y);
};

inline constexpr auto kMagnitude = []<class T>(T x) {
    if constexpr (std::is_integral_v<T>) {
        return x > 0 ? x : kNegated(x);
    } else {
        return std::abs(x);
    }
};

/// An integer that is divided by 0 gives all ones.
inline constexpr auto kQuotient = []<class T>(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
        if (y == 0) {
            return static_cast<T>(-1);
        }
        if (std::is_signed_v<T> && y == static_cast<T>(-1)) {
            return kNegated(x);  // The one quotient that overflows.
        }
    }
    return static_cast<T>(x / y);
};

/// A NaN on either side gives a NaN, and -0 is below +0.
inline constexpr auto kSmaller = []<class T>(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
        return std::min(x, y);
    } else {
        // The two differ only for NaNs and zeroes, and then their union has the NaN's bits or the sign.
        return std::bit_cast<float>(std::bit_cast<uint32_t>(x < y ? x : y) | std::bit_cast<uint32_t>(y < x ? y : x));
    }
};

inline constexpr auto kLarger = []<class T>(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
        return std::max(x, y);
    } else {
        // As there, but the result has a sign only if both have.
        const auto one = std::bit_cast<uint32_t>(x > y ? x : y);
        const auto other = std::bit_cast<uint32_t>(y > x ? y : x);
        return std::bit_cast<float>((one | other) ^ ((one ^ other) & 0x80000000U));
    }
};

/// A signed element keeps its sign bit.
inline constexpr auto kShiftedLeft = []<class T>(T x, T distance) {
    constexpr unsigned kWidth = 8 * sizeof(T);
    const auto sign = Wrapping(std::numeric_limits<T>::min());
    const auto shifted = Wrapping(distance) < kWidth ? Wrapping(x) << Wrapping(distance) : 0;
    const auto kept = Wrapping(distance) <= kWidth ? Wrapping(x) & sign : 0;
    return static_cast<T>((shifted & ~sign) | kept);
};

inline constexpr auto kShiftedRight = []<class T>(T x, T distance) {
    constexpr unsigned kWidth = 8 * sizeof(T);
    return static_cast<T>(Wrapping(distance) < kWidth ? x >> Wrapping(distance) : x >> (kWidth - 1) >> 1);
};

inline constexpr auto kShiftedRightAndRounded = []<class T>(T x, T distance) {
    const int lastBitOut = distance == 0 ? 0 : static_cast<int>(kShiftedRight(x, kDifference(distance, T{1})) & 1);
    return kSum(kShiftedRight(x, distance), static_cast<T>(lastBitOut));
};

}  // namespace cubegroup::detail::lane
