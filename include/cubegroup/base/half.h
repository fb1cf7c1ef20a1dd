// The chip's 16-bit floating-point types, `half` and `bfloat16_t`.
//
// They are classes because the compilers' own types are not there on every host. Arithmetic happens in float, and a
// conversion to 16 bits rounds once, to nearest even.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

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
            return std::bit_cast<float>(uint32_t{bits_} << 16);
        } else {
            const uint32_t sign = (uint32_t{bits_} & 0x8000) << 16;
            const uint32_t rest = bits_ & 0x7fffU;
            const uint32_t subnormal = std::bit_cast<uint32_t>(static_cast<float>(static_cast<int>(rest)) * 0x1p-24F);
            const uint32_t normal = (rest << 13) + (rest >= 0x7c00 ? 0x70000000 : 0x38000000);
            return std::bit_cast<float>(sign | (rest < 0x400 ? subnormal : normal));
        }
    }

    static constexpr Float16 FromBits(uint16_t bits) { return std::bit_cast<Float16>(bits); }
    constexpr uint16_t Bits() const { return bits_; }

    constexpr Float16 operator-() const { return FromBits(bits_ ^ 0x8000U); }
    constexpr Float16& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
    constexpr Float16& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
    constexpr Float16& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
    constexpr Float16& operator/=(float other) { return *this = static_cast<float>(*this) / other; }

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

/// IEEE 754 binary16.
using half = cubegroup::detail::Float16<5>;

/// The upper 16 bits of a float.
using bfloat16_t = cubegroup::detail::Float16<8>;
