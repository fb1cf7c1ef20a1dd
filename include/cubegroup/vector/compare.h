// Compare writes one bit for each element, lowest bit first, and Select reads such bits.
#pragma once

#include <type_traits>

#include "cubegroup/vector/call.h"

namespace AscendC {

/// The test that a Compare makes.
enum class CMPMODE : uint8_t { LT = 0, GT, EQ, LE, GE, NE };

/// With VSEL_CMPMASK_SPR every repeat uses the first repeat's bits. The other modes go on through them.
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR = 0, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace cubegroup::detail {

/// `call.dst` holds the bits.
void RunCompare(const VectorCall& call, AscendC::CMPMODE mode, SourceLine at);
void RunSelect(const VectorCall& call, const LocalSpan& bits, AscendC::SELMODE mode, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Compares two tensors. On arch 2201 the repeat form's mask has no effect.
template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             uint32_t count, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunCompare({"Compare", cubegroup::detail::FirstElements(count), dst, src0, src1}, cmpMode, at);
}
template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             cubegroup::detail::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params,
             cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunCompare({"Compare",
                                   cubegroup::detail::Repeats(mask, repeatTime, isSetMask),
                                   dst,
                                   {src0, params.src0BlkStride, params.src0RepStride},
                                   {src1, params.src1BlkStride, params.src1RepStride}},
                                  cmpMode, at);
}

/// Compares a tensor with a scalar.
template <class T, class U>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src0, std::type_identity_t<T> src1Scalar,
              CMPMODE cmpMode, uint32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunCompare({"Compares", FirstElements(count), dst, src0, VectorOperand::Scalar(src1Scalar)}, cmpMode, at);
}
template <class T, class U, bool isSetMask = true>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src0, std::type_identity_t<T> src1Scalar,
              CMPMODE cmpMode, cubegroup::detail::MaskArgument mask, uint8_t repeatTime,
              const UnaryRepeatParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunCompare({"Compares",
                Repeats(mask, repeatTime, isSetMask),
                dst,
                {src0, params.srcBlkStride, params.srcRepStride},
                VectorOperand::Scalar(src1Scalar)},
               cmpMode, at);
}

/// The older name of Compares.
template <class T, class U>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src0, std::type_identity_t<T> src1Scalar,
                   CMPMODE cmpMode, uint32_t count, cubegroup::detail::CallSite at = {}) {
    Compares(dst, src0, src1Scalar, cmpMode, count, at);
}
template <class T, class U, bool isSetMask = true>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src0, std::type_identity_t<T> src1Scalar,
                   CMPMODE cmpMode, cubegroup::detail::MaskArgument mask, uint8_t repeatTime,
                   const UnaryRepeatParams& params, cubegroup::detail::CallSite at = {}) {
    Compares<T, U, isSetMask>(dst, src0, src1Scalar, cmpMode, mask, repeatTime, params, at);
}

/// Takes `src0` where the bit is 1, and `src1`, a tensor or a scalar, where it is 0.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, uint32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelect({"Select", FirstElements(count), dst, src0, src1}, selMask.Span(), selMode, at);
}
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            std::type_identity_t<T> src1, SELMODE selMode, uint32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelect({"Select", FirstElements(count), dst, src0, VectorOperand::Scalar(src1)}, selMask.Span(), selMode, at);
}
template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, cubegroup::detail::MaskArgument mask, uint8_t repeatTime,
            const BinaryRepeatParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelect({"Select",
               Repeats(mask, repeatTime, isSetMask),
               {dst, params.dstBlkStride, params.dstRepStride},
               {src0, params.src0BlkStride, params.src0RepStride},
               {src1, params.src1BlkStride, params.src1RepStride}},
              selMask.Span(), selMode, at);
}
template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            std::type_identity_t<T> src1, SELMODE selMode, cubegroup::detail::MaskArgument mask, uint8_t repeatTime,
            const BinaryRepeatParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelect({"Select",
               Repeats(mask, repeatTime, isSetMask),
               {dst, params.dstBlkStride, params.dstRepStride},
               {src0, params.src0BlkStride, params.src0RepStride},
               VectorOperand::Scalar(src1)},
              selMask.Span(), selMode, at);
}

}  // namespace AscendC
