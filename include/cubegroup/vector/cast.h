#pragma once

#include "cubegroup/vector/call.h"

namespace AscendC {

/// RINT takes ties to even, and ROUND away from zero. NONE is RINT where a value must be rounded.
enum class RoundMode : uint8_t { CAST_NONE = 0, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

}  // namespace AscendC

namespace cubegroup::detail {

void RunCast(const VectorCall& call, AscendC::RoundMode mode, SourceLine at);
void SetDequantScale(float scale, SourceLine at);

template <class T>
inline constexpr bool kCanCast = kIsFloating<T> || (std::is_integral_v<T> && !std::is_same_v<T, uint64_t>);

}  // namespace cubegroup::detail

namespace AscendC {

/// Converts elements. Integers saturate, and NaN becomes 0. From float to float, it rounds to a whole number. From
/// int32_t to half, it multiplies by SetDeqScale's factor.
template <class T, class U>
requires cubegroup::detail::kCanCast<T> && cubegroup::detail::kCanCast<U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count,
          cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunCast({"Cast", cubegroup::detail::FirstElements(count), dst, src}, roundMode, at);
}

/// The repeat form. A repeat is 256 bytes of the wider type.
template <class T, class U, bool isSetMask = true>
requires cubegroup::detail::kCanCast<T> && cubegroup::detail::kCanCast<U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode,
          cubegroup::detail::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params,
          cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunCast({"Cast",
                                cubegroup::detail::Repeats(mask, repeatTime, isSetMask),
                                {dst, params.dstBlkStride, params.dstRepStride},
                                {src, params.srcBlkStride, params.srcRepStride}},
                               roundMode, at);
}

/// The factor of later Casts from int32_t to half.
inline void SetDeqScale(half scale, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetDequantScale(scale, at);
}

}  // namespace AscendC
