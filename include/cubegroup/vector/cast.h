// Conversions between element types.
#pragma once

#include "cubegroup/vector/call.h"

namespace AscendC {

/// RINT takes ties to even, and ROUND away from zero. NONE is RINT where a value must be rounded.
enum class RoundMode : uint8_t { CAST_NONE = 0, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

inline constexpr int32_t VDEQ_TENSOR_SIZE = 16;

/// What CastDequant applies to each of the 16 elements of a block.
struct VdeqInfo {
    VdeqInfo() = default;
    VdeqInfo(const float* scales, const int16_t* offsets, const bool* signModes) {
        std::memcpy(vdeqScale, scales, sizeof(vdeqScale));
        std::memcpy(vdeqOffset, offsets, sizeof(vdeqOffset));
        std::memcpy(vdeqSignMode, signModes, sizeof(vdeqSignMode));
    }

    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

}  // namespace AscendC

namespace cubegroup::detail {

void RunCast(const VectorCall& call, AscendC::RoundMode mode, SourceLine at);
/// For AddReluCast, SubReluCast, MulCast and AddDeqRelu.
void RunFusedCast(const VectorCall& call, SourceLine at);

struct DequantOptions {
    bool scalesAreInUb;
    bool toSecondHalf;  ///< Of each block.
};

void RunCastDequant(const VectorCall& call, DequantOptions options, SourceLine at);
void SetDequantScale(half scale, SourceLine at);
void SetDequantScale(float scale, int16_t offset, bool isSigned, SourceLine at);
void SetDequantScales(const LocalSpan& room, const AscendC::VdeqInfo& scales, SourceLine at);

template <class T>
inline constexpr bool kCanCast = kIsFloating<T> || kIsInt4<T> || (kIsInteger<T> && !kIsOneOf<T, uint64_t>);

template <class T, class U>
concept DequantPair = (kIsOneOf<U, int16_t> && kIsOneOf<T, int8_t, uint8_t>) ||
                      (kIsOneOf<U, int32_t> && kIsOneOf<T, half>);

/// Whether a call that computes and then casts has a result of T for sources of U.
template <VectorOp kOp, class T, class U>
constexpr bool IsFusedCastPair() {
    const bool fromInt64 = kIsOneOf<U, int64_t> && kIsOneOf<T, float, int32_t>;
    if constexpr (kOp == VectorOp::AddDeqRelu) {
        return kIsOneOf<U, int32_t> && kIsOneOf<T, half>;
    } else if constexpr (kOp == VectorOp::MulCast) {
        return fromInt64 || (kIsOneOf<U, half> && kIsOneOf<T, int8_t, uint8_t>);
    } else {
        return fromInt64 || (kIsOneOf<U, half, int16_t> && kIsOneOf<T, int8_t>) ||
               (kIsOneOf<U, float> && kIsOneOf<T, half>);
    }
}

}  // namespace cubegroup::detail

namespace AscendC {

/// Converts elements. Integers saturate, and NaN becomes 0. From float to float, it rounds to a whole number. From
/// int32_t to half, it multiplies by SetDeqScale's factor. A count or a mask must cover whole bytes of int4b_t.
template <class T, class U>
requires cubegroup::detail::kCanCast<T> && cubegroup::detail::kCanCast<U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count,
          cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunCast({VectorOp::Cast, "Cast", FirstElements(count), dst, src}, roundMode, at);
}

/// The repeat form. A repeat is 256 bytes of the wider type.
template <class T, class U, bool isSetMask = true>
requires cubegroup::detail::kCanCast<T> && cubegroup::detail::kCanCast<U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode,
          cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime, const UnaryRepeatParams& params,
          cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunCast({VectorOp::Cast,
             "Cast",
             Repeats(mask, repeatTime, isSetMask),
             {dst, params.dstBlkStride, params.dstRepStride},
             {src, params.srcBlkStride, params.srcRepStride}},
            roundMode, at);
}

CUBEGROUP_MIXED_CALL_AS_ARGUMENT(Cast)

#define CUBEGROUP_FUSED_CAST_CALLS(Name)                                                                               \
    template <class T, class U>                                                                                        \
    requires(cubegroup::detail::IsFusedCastPair<cubegroup::detail::VectorOp::Name, T, U>()) void Name(                 \
        const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int32_t count,              \
        cubegroup::detail::CallSite at = {}) {                                                                         \
        using namespace cubegroup::detail;                                                                             \
        RunFusedCast({VectorOp::Name, #Name, FirstElements(count), dst, src0, src1}, at);                              \
    }                                                                                                                  \
    template <class T, class U, bool isSetMask = true>                                                                 \
    requires(cubegroup::detail::IsFusedCastPair<cubegroup::detail::VectorOp::Name, T, U>()) void Name(                 \
        const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,                             \
        cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime, const BinaryRepeatParams& params, \
        cubegroup::detail::CallSite at = {}) {                                                                         \
        using namespace cubegroup::detail;                                                                             \
        RunFusedCast({VectorOp::Name,                                                                                  \
                      #Name,                                                                                           \
                      Repeats(mask, repeatTime, isSetMask),                                                            \
                      {dst, params.dstBlkStride, params.dstRepStride},                                                 \
                      {src0, params.src0BlkStride, params.src0RepStride},                                              \
                      {src1, params.src1BlkStride, params.src1RepStride}},                                             \
                     at);                                                                                              \
    }                                                                                                                  \
    CUBEGROUP_MIXED_CALL_AS_ARGUMENT(Name)

/// Each computes in its sources' type, and then casts as CAST_RINT does. AddDeqRelu multiplies by SetDeqScale's factor.
CUBEGROUP_FUSED_CAST_CALLS(AddReluCast)
CUBEGROUP_FUSED_CAST_CALLS(SubReluCast)
CUBEGROUP_FUSED_CAST_CALLS(MulCast)
CUBEGROUP_FUSED_CAST_CALLS(AddDeqRelu)

#undef CUBEGROUP_FUSED_CAST_CALLS

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,
                const BinaryRepeatParams& params, cubegroup::detail::CallSite at = {}) {
    AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, params, at);
}

#define CUBEGROUP_DEQUANT_CALLS(Name)                                                                              \
    template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                                       \
    requires cubegroup::detail::DequantPair<T, U>                                                                  \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count,                                \
              cubegroup::detail::CallSite at = {}) {                                                               \
        using namespace cubegroup::detail;                                                                         \
        RunCastDequant({VectorOp::CastDequant, #Name, FirstElements(count), dst, src}, {isVecDeq, halfBlock}, at); \
    }                                                                                                              \
    template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>                \
    requires cubegroup::detail::DequantPair<T, U>                                                                  \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, cubegroup::detail::MaskArgument mask,          \
              cubegroup::detail::Narrow8 repeatTime, const UnaryRepeatParams& params,                              \
              cubegroup::detail::CallSite at = {}) {                                                               \
        using namespace cubegroup::detail;                                                                         \
        RunCastDequant({VectorOp::CastDequant,                                                                     \
                        #Name,                                                                                     \
                        Repeats(mask, repeatTime, isSetMask),                                                      \
                        {dst, params.dstBlkStride, params.dstRepStride},                                           \
                        {src, params.srcBlkStride, params.srcRepStride}},                                          \
                       {isVecDeq, halfBlock}, at);                                                                 \
    }

/// `src * scale + offset`, by SetDeqScale. A block of int16_t gives half a block of bytes: with `halfBlock` the second
/// half, and else the first. CastDeq is the older name.
CUBEGROUP_DEQUANT_CALLS(CastDequant)
CUBEGROUP_DEQUANT_CALLS(CastDeq)

#undef CUBEGROUP_DEQUANT_CALLS

/// The factor of later casts from int32_t to half.
inline void SetDeqScale(half scale, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetDequantScale(scale, at);
}

/// For CastDequant without `isVecDeq`. It keeps ten bits of the scale's fraction, and nine bits of the offset.
inline void SetDeqScale(float scale, int16_t offset, bool signMode, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetDequantScale(scale, offset, signMode, at);
}

/// For CastDequant with `isVecDeq`. The scales are kept in the first 128 bytes of `vdeq`.
template <class T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetDequantScales(vdeq.Span(), vdeqInfo, at);
}

}  // namespace AscendC
