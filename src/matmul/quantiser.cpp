#include "matmul/quantiser.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cubegroup::detail {
namespace {

int BitField(uint64_t packed, int first, int count) {
    return static_cast<int>(packed >> first & ((uint64_t{1} << count) - 1));
}

}  // namespace

Quantiser::Quantiser(uint64_t packed, bool shifts)
    : scale_(std::bit_cast<float>(static_cast<uint32_t>(packed) & 0xffffe000)),
      shift_(shifts && BitField(packed, 36, 1) == 1 ? BitField(packed, 32, 4) + 1 : 0),
      offset_(BitField(packed, 37, 8) - 256 * BitField(packed, 45, 1)),
      isSigned_(BitField(packed, 46, 1) == 1) {}

float Quantiser::Scale(int32_t sum) const {
    if (shift_ > 0) {
        sum = std::clamp<int32_t>(sum >> shift_, INT16_MIN, INT16_MAX);
    }
    return Scale(static_cast<float>(sum));
}

uint8_t Quantiser::ToByte(float scaled) const {
    // The chip saturates to nine bits before it adds the offset.
    const int value = static_cast<int>(std::fmin(std::fmax(std::nearbyint(scaled), -256.0F), 255.0F)) + offset_;
    return static_cast<uint8_t>(isSigned_ ? std::clamp(value, -128, 127) : std::clamp(value, 0, 255));
}

float RoundToHf32(float value, int fractionBits, Hf32Rounding rounding) {
    if (!std::isfinite(value)) {
        return value;
    }
    const uint32_t unit = uint32_t{1} << (23 - fractionBits);
    const auto bits = std::bit_cast<uint32_t>(value);
    const bool tieGoesUp = rounding == Hf32Rounding::TiesAway || (bits & unit) != 0;
    return std::bit_cast<float>((bits + unit / 2 - (tieGoesUp ? 0 : 1)) & ~(unit - 1));
}

}  // namespace cubegroup::detail
