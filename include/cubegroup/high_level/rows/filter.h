// The high-level calls that keep or replace elements by a mask.
#pragma once

#include "cubegroup/high_level/operands.h"

namespace AscendC {

/// `firstAxis` rows, and the elements in a row of the source and of the mask.
struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

struct DropOutShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

/// DropOut's mask has a byte or a bit for each element. With MISALIGN its rows are padded, and else they have no gaps.
inline constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1;
inline constexpr uint32_t DROPOUT_MODE_BYTE_ALIGN = 2;
inline constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3;
inline constexpr uint32_t DROPOUT_MODE_BIT_MISALIGN = 4;

}  // namespace AscendC

namespace cubegroup::detail {

struct MaskedReplacement {
    float value;
    bool whereMaskIsSet;
    bool spoilsMask;
};

void RunMaskedSelect(const TypedSpan& dst, const TypedSpan& src, const TypedSpan& mask, MaskedReplacement replacement,
                     const AscendC::SelectWithBytesMaskShapeInfo& info, const TypedSpan& scratch, SourceLine at);
void RunDropOut(const TypedSpan& dst, const TypedSpan& src, const TypedSpan& mask, float keepProb, uint32_t mode,
                const AscendC::DropOutShapeInfo& info, const TypedSpan& scratch, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Takes `src0` where an element of the mask is 0, and else `src1`. One of them is a scalar.
template <class T, class U, bool isReuseMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, PrimT<T> src1, const LocalTensor<U>& mask,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info,
            cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunMaskedSelect(dst, src0, mask, {static_cast<float>(src1), true, isReuseMask}, info,
                                       sharedTmpBuffer, at);
}
template <class T, class U, bool isReuseMask = true>
void Select(const LocalTensor<T>& dst, PrimT<T> src0, const LocalTensor<T>& src1, const LocalTensor<U>& mask,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info,
            cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunMaskedSelect(dst, src1, mask, {static_cast<float>(src0), false, isReuseMask}, info,
                                       sharedTmpBuffer, at);
}

/// Its older name.
template <class T, class U, bool isReuseMask = true>
void SelectWithBytesMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, PrimT<T> src1,
                         const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,
                         const SelectWithBytesMaskShapeInfo& info, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunMaskedSelect(dst, src0, mask, {static_cast<float>(src1), true, isReuseMask}, info,
                                       sharedTmpBuffer, at);
}
template <class T, class U, bool isReuseMask = true>
void SelectWithBytesMask(const LocalTensor<T>& dst, PrimT<T> src0, const LocalTensor<T>& src1,
                         const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,
                         const SelectWithBytesMaskShapeInfo& info, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunMaskedSelect(dst, src1, mask, {static_cast<float>(src0), false, isReuseMask}, info,
                                       sharedTmpBuffer, at);
}

/// src / keepProb where the mask is set, and else 0. Mode 0 chooses by the lengths of the rows.
template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
             const LocalTensor<uint8_t>& sharedTmpBuffer, float keepProb, const DropOutShapeInfo& info,
             cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunDropOut(dst, src, mask, keepProb, dropOutMode, info, sharedTmpBuffer, at);
}
template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask, float keepProb,
             const DropOutShapeInfo& info, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunDropOut(dst, src, mask, keepProb, dropOutMode, info, kSpareUb, at);
}

}  // namespace AscendC
