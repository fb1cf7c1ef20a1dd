// The core's mask register, which a call uses when its `isSetMask` is false.
#pragma once

#include <cstdint>

#include "cubegroup/vector/call.h"

namespace cubegroup::detail {

void SetMaskRegister(MaskArgument mask, SourceLine at);
void SetMaskCounts(bool counts, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// NORMAL masks each repeat's lanes. COUNTER takes the mask as a count of elements, and ignores the number of repeats.
enum class MaskMode : uint8_t { NORMAL = 0, COUNTER };

/// For the `mask` of a call that uses the register.
inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

/// Chooses the mode.
inline void SetMaskCount(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetMaskCounts(true, at);
}
inline void SetMaskNorm(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetMaskCounts(false, at);
}

/// Sets a bit for each lane, or in COUNTER mode the count to `maskLow`.
template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow, cubegroup::detail::CallSite at = {}) {
    const uint64_t bits[2] = {maskLow, maskHigh};
    cubegroup::detail::SetMaskRegister(bits, at);
}

/// Sets the first `len` lanes, or in COUNTER mode the count.
template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len, cubegroup::detail::CallSite at = {}) {
    if constexpr (mode == MaskMode::COUNTER) {
        SetVectorMask<T, mode>(0, static_cast<uint64_t>(len), at);
    } else {
        cubegroup::detail::SetMaskRegister(len, at);
    }
}

/// Sets every lane.
inline void ResetMask(cubegroup::detail::CallSite at = {}) {
    SetVectorMask<half>(UINT64_MAX, UINT64_MAX, at);
}

}  // namespace AscendC
