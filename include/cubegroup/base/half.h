// The chip's 16-bit floating-point types, `half` and `bfloat16_t`.
//
// They are classes because the compilers' own types are not there on every host. Arithmetic happens in float, and a
// conversion to 16 bits rounds once, to nearest even. The tiling headers include this one, so it keeps to C++17.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "cubegroup/base/rounding.h"

namespace cubegroup::detail {

template <int kExponentBits>
class Float16 {
public:
    using Format = FloatFormat<kExponentBits, 15 - kExponentBits>;

    Float16() = default;

    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    constexpr Float16(Number value) : bits_(Round(value)) {}

    template <int kOtherBits>
    constexpr explicit Float16(Float16<kOtherBits> other) : Float16(static_cast<float>(other)) {}

    constexpr operator float() const {
        if constexpr (kExponentBits == 8) {
            return __builtin_bit_cast(float, uint32_t{bits_} << 16);
        } else {
            const uint32_t sign = (uint32_t{bits_} & 0x8000) << 16;
            const uint32_t rest = bits_ & 0x7fffU;
            const uint32_t subnormal =
                __builtin_bit_cast(uint32_t, static_cast<float>(static_cast<int>(rest)) * 0x1p-24F);
            const uint32_t normal = (rest << 13) + (rest >= 0x7c00 ? 0x70000000 : 0x38000000);
            return __builtin_bit_cast(float, sign | (rest < 0x400 ? subnormal : normal));
        }
    }

    /// For a volatile one. As templates, they leave the class trivially copyable.
    template <class = void>
    Float16(const volatile Float16& other) : bits_(other.bits_) {}
    template <class = void>
    void operator=(Float16 other) volatile {  // NOLINT(misc-unconventional-assign-operator): it could not be read back
        bits_ = other.bits_;
    }

    static constexpr Float16 FromBits(uint16_t bits) { return __builtin_bit_cast(Float16, bits); }
    constexpr uint16_t Bits() const { return bits_; }

    constexpr Float16 operator-() const { return FromBits(bits_ ^ 0x8000U); }
    constexpr Float16& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
    constexpr Float16& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
    constexpr Float16& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
    constexpr Float16& operator/=(float other) { return *this = static_cast<float>(*this) / other; }

    constexpr Float16& operator++() { return *this += 1; }
    constexpr Float16& operator--() { return *this -= 1; }
    constexpr Float16 operator++(int) { return std::exchange(*this, static_cast<float>(*this) + 1); }
    constexpr Float16 operator--(int) { return std::exchange(*this, static_cast<float>(*this) - 1); }

private:
    template <class Number>
    static constexpr uint16_t Round(Number value) {
        if constexpr (std::is_integral_v<Number>) {
            return static_cast<uint16_t>(Format::FromInteger(value));
        } else {
            return static_cast<uint16_t>(Format::FromDouble(static_cast<double>(value)));
        }
    }

    uint16_t bits_;
};

/// Arithmetic between two values of one 16-bit type stays in that type, as on the chip.
template <int kBits>
constexpr Float16<kBits> operator+(Float16<kBits> left, Float16<kBits> right) {
    return left += right;
}
template <int kBits>
constexpr Float16<kBits> operator-(Float16<kBits> left, Float16<kBits> right) {
    return left -= right;
}
template <int kBits>
constexpr Float16<kBits> operator*(Float16<kBits> left, Float16<kBits> right) {
    return left *= right;
}
template <int kBits>
constexpr Float16<kBits> operator/(Float16<kBits> left, Float16<kBits> right) {
    return left /= right;
}

}  // namespace cubegroup::detail

// NOLINTBEGIN(readability-identifier-naming): the standard's names
template <int kExponentBits>
struct std::numeric_limits<cubegroup::detail::Float16<kExponentBits>> : std::numeric_limits<float> {
private:
    using Value = cubegroup::detail::Float16<kExponentBits>;
    static constexpr int kFraction = 15 - kExponentBits;
    static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
    static constexpr uint16_t kInfinity = (2 * kBias + 1) << kFraction;

public:
    static constexpr bool is_iec559 = kExponentBits == 5;
    static constexpr int digits = kFraction + 1;
    static constexpr int digits10 = kFraction * 301 / 1000;
    static constexpr int max_digits10 = digits * 301 / 1000 + 2;
    static constexpr int min_exponent = 2 - kBias;
    static constexpr int max_exponent = kBias + 1;
    static constexpr int min_exponent10 = (1 - kBias) * 301 / 1000;
    static constexpr int max_exponent10 = max_exponent * 301 / 1000;

    static constexpr Value min() { return Value::FromBits(1 << kFraction); }
    static constexpr Value max() { return Value::FromBits(kInfinity - 1); }
    static constexpr Value lowest() { return -max(); }
    static constexpr Value epsilon() { return Value::FromBits((kBias - kFraction) << kFraction); }
    static constexpr Value round_error() { return 0.5F; }
    static constexpr Value infinity() { return Value::FromBits(kInfinity); }
    static constexpr Value quiet_NaN() { return Value::FromBits(kInfinity | 1 << (kFraction - 1)); }
    static constexpr Value signaling_NaN() { return Value::FromBits(kInfinity | 1); }
    static constexpr Value denorm_min() { return Value::FromBits(1); }
};
// NOLINTEND(readability-identifier-naming)

/// IEEE 754 binary16.
using half = cubegroup::detail::Float16<5>;

/// The upper 16 bits of a float.
using bfloat16_t = cubegroup::detail::Float16<8>;
