// The 16-bit floats of the toolkit's host code. Unlike `half` they start at zero, and show their bits as a member.
// It keeps to C++17.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "cubegroup/base/half.h"

namespace cubegroup::detail {

/// Arithmetic for a class that is made from a float, and gives one as `ToOperand()`. Between two of them, the result is
/// one too.
template <class Value>
struct RoundedArithmetic {
#define CUBEGROUP_ROUNDED_OPERATOR(symbol)                                          \
    template <class Other, std::enable_if_t<std::is_same_v<Other, Value>, int> = 0> \
    friend constexpr Value operator symbol(const Other& left, const Other& right) { \
        return left.ToOperand() symbol right.ToOperand();                           \
    }                                                                               \
    friend constexpr Value& operator symbol##=(Value& left, float right) {          \
        return left = Value(left.ToOperand() symbol right);                         \
    }
    CUBEGROUP_ROUNDED_OPERATOR(+)
    CUBEGROUP_ROUNDED_OPERATOR(-)
    CUBEGROUP_ROUNDED_OPERATOR(*)
    CUBEGROUP_ROUNDED_OPERATOR(/)
#undef CUBEGROUP_ROUNDED_OPERATOR
};

/// Whether T converts to a float, and is not `Own`.
template <class T, class Own>
using IfOtherNumber = std::enable_if_t<std::is_convertible_v<const T&, float> && !std::is_same_v<T, Own>, int>;

}  // namespace cubegroup::detail

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
namespace op {

/// IEEE 754 binary16. It is *made* from a uint16_t's bits, but is *assigned* that number's value.
struct fp16_t : cubegroup::detail::RoundedArithmetic<fp16_t> {
    constexpr fp16_t() = default;
    constexpr fp16_t(uint16_t bits) : val(bits) {}
    template <class Number, cubegroup::detail::IfOtherNumber<Number, fp16_t> = 0>
    constexpr fp16_t(const Number& number) : val(half(static_cast<double>(number)).Bits()) {}

    template <class Number, cubegroup::detail::IfOtherNumber<Number, fp16_t> = 0>
    constexpr fp16_t& operator=(const Number& number) {
        val = half(static_cast<double>(number)).Bits();
        return *this;
    }

    constexpr operator float() const { return half::FromBits(val); }
    constexpr float toFloat() const { return *this; }
    constexpr double toDouble() const { return toFloat(); }

    /// In the toolkit's arithmetic an infinity counts as 65536. So `fp16_t(RAND_MAX) / fp16_t(RAND_MAX)` is 1, not a
    /// NaN.
    constexpr float ToOperand() const {
        constexpr float kPastLargest = 65536;
        return std::clamp(toFloat(), -kPastLargest, kPastLargest);
    }

    uint16_t val = 0;
};

/// The upper 16 bits of a float.
struct bfloat16 : cubegroup::detail::RoundedArithmetic<bfloat16> {
    struct from_bits_t {};
    static constexpr from_bits_t from_bits() { return {}; }

    constexpr bfloat16() = default;
    constexpr bfloat16(uint16_t bits, from_bits_t /*tag*/) : value(bits) {}
    template <class Number, cubegroup::detail::IfOtherNumber<Number, bfloat16> = 0>
    constexpr bfloat16(const Number& number) : value(bfloat16_t(static_cast<float>(number)).Bits()) {}

    constexpr operator float() const { return bfloat16_t::FromBits(value); }
    constexpr float ToOperand() const { return *this; }

    static constexpr bfloat16 round_to_bfloat16(float number) { return number; }
    static constexpr bfloat16 epsilon() { return std::numeric_limits<bfloat16_t>::epsilon(); }
    static constexpr bfloat16 highest() { return std::numeric_limits<bfloat16_t>::max(); }
    static constexpr bfloat16 lowest() { return std::numeric_limits<bfloat16_t>::lowest(); }
    static constexpr bfloat16 min_positive_normal() { return std::numeric_limits<bfloat16_t>::min(); }

    uint16_t value = 0;
};

}  // namespace op
// NOLINTEND(readability-identifier-naming)
