// The scalar unit's bit counts and conversions.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <tuple>

#include "cubegroup/base/half.h"
#include "cubegroup/vector/cast.h"

namespace cubegroup::detail {

template <size_t kBytes>
using BitsOfSize = std::tuple_element_t<std::bit_width(kBytes) - 1, std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;

/// Rounds to a whole number, and saturates. NaN gives 0.
template <AscendC::RoundMode kMode>
int32_t RoundToInt32(float value) {
    using enum AscendC::RoundMode;
    static_assert(kMode == CAST_RINT || kMode == CAST_FLOOR || kMode == CAST_CEIL || kMode == CAST_ROUND,
                  "a scalar Cast to int32_t takes CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
    double whole = std::nearbyint(value);
    if constexpr (kMode == CAST_FLOOR) {
        whole = std::floor(value);
    } else if constexpr (kMode == CAST_CEIL) {
        whole = std::ceil(value);
    } else if constexpr (kMode == CAST_ROUND) {
        whole = std::round(value);
    }
    using Limits = std::numeric_limits<int32_t>;
    return std::isnan(whole) ? 0 : static_cast<int32_t>(std::fmin(std::fmax(whole, Limits::min()), Limits::max()));
}

}  // namespace cubegroup::detail

namespace AscendC {

/// How many bits are `countValue`.
template <int countValue>
constexpr int64_t GetBitCount(uint64_t valueIn) {
    static_assert(countValue == 0 || countValue == 1, "a bit is 0 or 1");
    return std::popcount(countValue == 1 ? valueIn : ~valueIn);
}

/// The place of the lowest bit that is `countValue`; -1 if there is none.
template <int countValue>
constexpr int64_t GetSFFValue(uint64_t valueIn) {
    static_assert(countValue == 0 || countValue == 1, "a bit is 0 or 1");
    const uint64_t wanted = countValue == 1 ? valueIn : ~valueIn;
    return wanted == 0 ? -1 : std::countr_zero(wanted);
}

constexpr int64_t CountLeadingZero(uint64_t valueIn) {
    return std::countl_zero(valueIn);
}

/// How many bits after the sign bit repeat it; -1 if all of them do.
constexpr int64_t CountBitsCntSameAsSignBit(int64_t valueIn) {
    const auto bits = static_cast<uint64_t>(valueIn < 0 ? ~valueIn : valueIn);
    return bits == 0 ? -1 : std::countl_zero(bits) - 1;
}

/// From float, to half with CAST_ODD or to int32_t.
template <class T, class U, RoundMode roundMode>
U Cast(T valueIn) {
    static_assert(std::is_same_v<T, float>, "a scalar Cast with a rounding mode takes a float");
    if constexpr (std::is_same_v<U, half>) {
        static_assert(roundMode == RoundMode::CAST_ODD, "a scalar Cast to half takes CAST_ODD");
        return half::FromBits(
            static_cast<uint16_t>(half::Format::FromDouble(valueIn, cubegroup::detail::Rounding::Odd)));
    } else {
        static_assert(std::is_same_v<U, int32_t>, "a scalar Cast with a rounding mode gives a half or an int32_t");
        return cubegroup::detail::RoundToInt32<roundMode>(valueIn);
    }
}

/// Between float and bfloat16_t, to nearest even.
template <class T>
requires cubegroup::detail::kIsOneOf<T, float, bfloat16_t>
constexpr auto Cast(const T& value) {
    return static_cast<std::conditional_t<std::is_same_v<T, float>, bfloat16_t, float>>(value);
}

/// The older names of the same calls.
template <int countValue>
constexpr int64_t ScalarGetCountOfValue(uint64_t valueIn) {
    return GetBitCount<countValue>(valueIn);
}
template <int countValue>
constexpr int64_t ScalarGetSFFValue(uint64_t valueIn) {
    return GetSFFValue<countValue>(valueIn);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t valueIn) {
    return CountLeadingZero(valueIn);
}
template <class T, class U, RoundMode roundMode>
U ScalarCast(T valueIn) {
    return Cast<T, U, roundMode>(valueIn);
}

/// The value whose bits are the low bits of `value`.
template <class T, class U>
constexpr U GetScalarBitcodeValue(T value) {
    static_assert(sizeof(U) <= sizeof(T) || std::is_integral_v<U>, "the result has more bits than the value");
    using cubegroup::detail::BitsOfSize;
    return std::bit_cast<U>(static_cast<BitsOfSize<sizeof(U)>>(std::bit_cast<BitsOfSize<sizeof(T)>>(value)));
}
template <class T>
constexpr uint64_t GetScalarBitcodeValue(T value) {
    return GetScalarBitcodeValue<T, uint64_t>(value);
}

}  // namespace AscendC
