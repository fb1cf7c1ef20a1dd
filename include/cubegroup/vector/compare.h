// Compare writes one bit for each element, lowest bit first, and Select reads such bits.
//
// The bits are in a tensor, or in the core's compare register, which holds those of one repeat.
#pragma once

#include <type_traits>

#include "cubegroup/vector/call.h"

namespace AscendC {

/// The test that a Compare makes. Each is false of a NaN, even NE.
enum class CMPMODE : uint8_t { LT = 0, GT, EQ, LE, GE, NE };

/// With VSEL_CMPMASK_SPR every repeat uses the first repeat's bits. The other modes go on through them.
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR = 0, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace cubegroup::detail {

/// `call.dst` holds the bits. With none, they go to the compare register.
void RunCompare(const VectorCall& call, AscendC::CMPMODE mode, SourceLine at);
void RunSelect(const VectorCall& call, const LocalSpan& bits, AscendC::SELMODE mode, SourceLine at);

/// The compare register holds the bits, or for VSEL_TENSOR_TENSOR_MODE their address.
void RunSelectByRegister(const VectorCall& call, AscendC::SELMODE mode, SourceLine at);
/// The compare register holds the scalar.
void RunSelectScalarOfRegister(VectorCall call, const LocalSpan& bits, SourceLine at);

void LoadCompareRegister(const LocalSpan& source, SourceLine at);
void StoreCompareRegister(const LocalSpan& target, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Compares two tensors. On arch 2201 the repeat form's mask has no effect, and the mask register is left alone.
template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             uint32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunCompare({VectorOp::Compare, "Compare", FirstElements(count), dst, src0, src1}, cmpMode, at);
}
template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,
             const BinaryRepeatParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunCompare({VectorOp::Compare,
                "Compare",
                Repeats(mask, repeatTime, isSetMask),
                dst,
                {src0, params.src0BlkStride, params.src0RepStride},
                {src1, params.src1BlkStride, params.src1RepStride}},
               cmpMode, at);
}

/// Compares one repeat, into the compare register.
template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             cubegroup::detail::MaskArgument mask, const BinaryRepeatParams& params,
             cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunCompare({VectorOp::Compare,
                "Compare",
                Repeats(mask, 1, isSetMask),
                {},
                {src0, params.src0BlkStride, params.src0RepStride},
                {src1, params.src1BlkStride, params.src1RepStride}},
               cmpMode, at);
}

#define CUBEGROUP_COMPARE_SCALAR_CALLS(Name)                                                                          \
    template <class Named = cubegroup::detail::Deduced, class U, class T = Named>                                     \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, cubegroup::detail::ScalarOf<T> src1Scalar,       \
              CMPMODE cmpMode, uint32_t count, cubegroup::detail::CallSite at = {}) {                                 \
        using namespace cubegroup::detail;                                                                            \
        RunCompare({VectorOp::Compare, #Name, FirstElements(count), dst, src0, src1Scalar.template Operand<Named>()}, \
                   cmpMode, at);                                                                                      \
    }                                                                                                                 \
    template <class Named = cubegroup::detail::Deduced, class U, bool isSetMask = true, class T = Named>              \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, cubegroup::detail::ScalarOf<T> src1Scalar,       \
              CMPMODE cmpMode, cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,           \
              const UnaryRepeatParams& params, cubegroup::detail::CallSite at = {}) {                                 \
        using namespace cubegroup::detail;                                                                            \
        RunCompare({VectorOp::Compare,                                                                                \
                    #Name,                                                                                            \
                    Repeats(mask, repeatTime, isSetMask),                                                             \
                    dst,                                                                                              \
                    {src0, params.srcBlkStride, params.srcRepStride},                                                 \
                    src1Scalar.template Operand<Named>()},                                                            \
                   cmpMode, at);                                                                                      \
    }

/// Compares a tensor with a scalar. CompareScalar is the older name.
CUBEGROUP_COMPARE_SCALAR_CALLS(Compares)
CUBEGROUP_COMPARE_SCALAR_CALLS(CompareScalar)

#undef CUBEGROUP_COMPARE_SCALAR_CALLS

/// Takes `src0` where the bit is 1, and `src1`, a tensor or a scalar, where it is 0.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, uint32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelect({VectorOp::Select, "Select", FirstElements(count), dst, src0, src1}, selMask.Span(), selMode, at);
}
template <class Named = cubegroup::detail::Deduced, class U, class T = Named>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            cubegroup::detail::ScalarOf<T> src1, SELMODE selMode, uint32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelect({VectorOp::Select, "Select", FirstElements(count), dst, src0, src1.template Operand<Named>()},
              selMask.Span(), selMode, at);
}

/// The repeat forms use `mask` whatever `isSetMask` says, as on the chip.
template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, cubegroup::detail::MaskArgument mask,
            cubegroup::detail::Narrow8 repeatTime, const BinaryRepeatParams& params,
            cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelect({VectorOp::Select,
               "Select",
               Repeats(mask, repeatTime),
               {dst, params.dstBlkStride, params.dstRepStride},
               {src0, params.src0BlkStride, params.src0RepStride},
               {src1, params.src1BlkStride, params.src1RepStride}},
              selMask.Span(), selMode, at);
}
template <class Named = cubegroup::detail::Deduced, class U, bool isSetMask = true, class T = Named>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            cubegroup::detail::ScalarOf<T> src1, SELMODE selMode, cubegroup::detail::MaskArgument mask,
            cubegroup::detail::Narrow8 repeatTime, const BinaryRepeatParams& params,
            cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelect({VectorOp::Select,
               "Select",
               Repeats(mask, repeatTime),
               {dst, params.dstBlkStride, params.dstRepStride},
               {src0, params.src0BlkStride, params.src0RepStride},
               src1.template Operand<Named>()},
              selMask.Span(), selMode, at);
}

/// Under the mask register. The compare register holds the bits, or for VSEL_TENSOR_TENSOR_MODE their address.
template <class T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            cubegroup::detail::Narrow8 repeatTime, const BinaryRepeatParams& params,
            cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelectByRegister({VectorOp::Select,
                         "Select",
                         Repeats(0, repeatTime, false),
                         {dst, params.dstBlkStride, params.dstRepStride},
                         {src0, params.src0BlkStride, params.src0RepStride},
                         {src1, params.src1BlkStride, params.src1RepStride}},
                        selMode, at);
}

/// Under the mask register. The compare register holds the scalar.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            cubegroup::detail::Narrow8 repeatTime, const BinaryRepeatParams& params,
            cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSelectScalarOfRegister({VectorOp::Select,
                               "Select",
                               Repeats(0, repeatTime, false),
                               {dst, params.dstBlkStride, params.dstRepStride},
                               {src0, params.src0BlkStride, params.src0RepStride}},
                              selMask.Span(), at);
}

/// Move the compare register's 16 bytes.
template <class T>
void SetCmpMask(const LocalTensor<T>& src, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::LoadCompareRegister(src.Span(), at);
}
template <class T>
void GetCmpMask(const LocalTensor<T>& dst, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::StoreCompareRegister(dst.Span(), at);
}

}  // namespace AscendC
