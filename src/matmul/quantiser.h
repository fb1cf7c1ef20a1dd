// The arithmetic that FIX does on a sum as it leaves L0C, and the rounding of HF32 inputs on their way in.
#pragma once

#include <cstdint>

#include "cubegroup/matmul/detail/engine.h"

namespace cubegroup::detail {

/// The fields of a 64-bit quantisation parameter.
class Quantiser {
public:
    /// `shifts` says whether the chip has the field that shifts an integer sum first.
    Quantiser(uint64_t packed, bool shifts);

    float Scale(float sum) const { return sum * scale_; }
    float Scale(int32_t sum) const;

    /// A scaled sum, rounded, offset and saturated to int8_t or uint8_t.
    uint8_t ToByte(float scaled) const;

private:
    float scale_;
    int shift_;  ///< 0 for none.
    int offset_;
    bool isSigned_;
};

/// Keeps `fractionBits` of a finite value's fraction.
float RoundToHf32(float value, int fractionBits, Hf32Rounding rounding);

}  // namespace cubegroup::detail
