// Exact rounding to a binary floating-point format, in every mode that the chip has.
#pragma once

#include <cstdint>

namespace cubegroup::detail {

enum class Rounding : uint8_t { NearestEven, Down, Up, NearestAway, TowardZero, Odd };

/// `magnitude / 2^shift`, rounded as a number of the given sign would be. `shift` is positive.
constexpr uint64_t ShiftRightRounded(uint64_t magnitude, int shift, bool negative, Rounding mode) {
    const uint64_t kept = shift < 64 ? magnitude >> shift : 0;
    const bool halfBit = shift <= 64 && ((magnitude >> (shift - 1)) & 1) != 0;
    const bool sticky = (shift <= 64 ? magnitude & ((uint64_t{1} << (shift - 1)) - 1) : magnitude) != 0;
    const bool inexact = halfBit || sticky;
    bool up = false;
    switch (mode) {
        case Rounding::NearestEven: up = halfBit && (sticky || (kept & 1) != 0); break;
        case Rounding::NearestAway: up = halfBit; break;
        case Rounding::Down: up = inexact && negative; break;
        case Rounding::Up: up = inexact && !negative; break;
        case Rounding::Odd: up = inexact && (kept & 1) == 0; break;
        case Rounding::TowardZero: break;
    }
    return kept + (up ? 1 : 0);
}

/// An IEEE 754 style format of at most 32 bits.
template <int kExponentBits, int kFractionBits>
struct FloatFormat {
    static constexpr uint32_t kSign = uint32_t{1} << (kExponentBits + kFractionBits);
    static constexpr uint32_t kInfinity = ((uint32_t{1} << kExponentBits) - 1) << kFractionBits;
    static constexpr uint32_t kQuietNan = kInfinity | (uint32_t{1} << (kFractionBits - 1));

    /// The bits of `±magnitude * 2^exponent`.
    static constexpr uint32_t Encode(bool negative, uint64_t magnitude, int exponent, Rounding mode) {
        const uint32_t sign = negative ? kSign : 0;
        if (magnitude == 0) {
            return sign;
        }
        constexpr int kSubnormalUlp = 2 - (1 << (kExponentBits - 1)) - kFractionBits;
        const int normalUlp = 63 - __builtin_clzll(magnitude) + exponent - kFractionBits;
        const int ulp = normalUlp > kSubnormalUlp ? normalUlp : kSubnormalUlp;
        const uint64_t significand = ulp > exponent ? ShiftRightRounded(magnitude, ulp - exponent, negative, mode)
                                                    : magnitude << (exponent - ulp);
        // The leading bit, and any carry from rounding, add themselves to the exponent field.
        const uint64_t bits = (static_cast<uint64_t>(ulp - kSubnormalUlp) << kFractionBits) + significand;
        if (bits < kInfinity) {
            return sign | static_cast<uint32_t>(bits);
        }
        const bool staysFinite =
            mode == Rounding::TowardZero || mode == Rounding::Odd || mode == (negative ? Rounding::Up : Rounding::Down);
        return sign | (staysFinite ? kInfinity - 1 : kInfinity);
    }

    static constexpr uint32_t FromDouble(double value, Rounding mode = Rounding::NearestEven) {
        const auto bits = __builtin_bit_cast(uint64_t, value);
        const bool negative = (bits >> 63) != 0;
        const int field = static_cast<int>((bits >> 52) & 0x7ff);
        const uint64_t fraction = bits & ((uint64_t{1} << 52) - 1);
        if (field == 0x7ff) {
            return (negative ? kSign : 0) | (fraction != 0 ? kQuietNan : kInfinity);
        }
        return field == 0 ? Encode(negative, fraction, -1074, mode)
                          : Encode(negative, fraction | (uint64_t{1} << 52), field - 1075, mode);
    }

    template <class Integer>
    static constexpr uint32_t FromInteger(Integer value, Rounding mode = Rounding::NearestEven) {
        const bool negative = !(value > Integer{0}) && value != Integer{0};
        const auto bits = static_cast<uint64_t>(+value);
        return Encode(negative, negative ? 0 - bits : bits, 0, mode);
    }
};

}  // namespace cubegroup::detail
