// Elementwise vector calls. Each has a count form, for the first elements, and a repeat form with a mask and strides.
//
// A source may be the destination itself, but must not overlap it in part. Integers wrap.
#pragma once

#include <type_traits>

#include "cubegroup/vector/call.h"

namespace cubegroup::detail {

template <VectorOp kOp, class T>
void Elementwise(const VectorCall& call, SourceLine at) {
    static_assert(CheckVectorType<kOp, T>());
    RunElementwise(kOp, call, at);
}

/// The type of a source beside a destination of T: the same, or for an accumulating call half beside float.
template <VectorOp kOp, class T, class U>
concept SourceOf = std::is_same_v<T, U> ||(kOp == VectorOp::MulAddDst && std::is_same_v<T, float> && kIsFloating<U>);

}  // namespace cubegroup::detail

// `U` is the type of the sources, and the variable arguments are the template parameters before `isSetMask`.
#define CUBEGROUP_BINARY_CALL(Name, op, U, ...)                                                                 \
    template <__VA_ARGS__, bool isSetMask = true>                                                               \
    requires cubegroup::detail::SourceOf<cubegroup::detail::VectorOp::op, T, U>                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int32_t count, \
              cubegroup::detail::CallSite at = {}) {                                                            \
        cubegroup::detail::Elementwise<cubegroup::detail::VectorOp::op, T>(                                     \
            {#Name, cubegroup::detail::FirstElements(count, isSetMask), dst, src0, src1}, at);                  \
    }                                                                                                           \
    template <__VA_ARGS__, bool isSetMask = true>                                                               \
    requires cubegroup::detail::SourceOf<cubegroup::detail::VectorOp::op, T, U>                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,                \
              cubegroup::detail::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params,       \
              cubegroup::detail::CallSite at = {}) {                                                            \
        cubegroup::detail::Elementwise<cubegroup::detail::VectorOp::op, T>(                                     \
            {#Name,                                                                                             \
             cubegroup::detail::Repeats(mask, repeatTime, isSetMask),                                           \
             {dst, params.dstBlkStride, params.dstRepStride},                                                   \
             {src0, params.src0BlkStride, params.src0RepStride},                                                \
             {src1, params.src1BlkStride, params.src1RepStride}},                                               \
            at);                                                                                                \
    }

#define CUBEGROUP_SCALAR_CALL(Name, op, U, ...)                                                          \
    template <__VA_ARGS__, bool isSetMask = true>                                                        \
    requires cubegroup::detail::SourceOf<cubegroup::detail::VectorOp::op, T, U>                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::type_identity_t<U> scalarValue, \
              int32_t count, cubegroup::detail::CallSite at = {}) {                                      \
        cubegroup::detail::Elementwise<cubegroup::detail::VectorOp::op, T>(                              \
            {#Name, cubegroup::detail::FirstElements(count, isSetMask), dst, src,                        \
             cubegroup::detail::VectorOperand::Scalar(scalarValue)},                                     \
            at);                                                                                         \
    }                                                                                                    \
    template <__VA_ARGS__, bool isSetMask = true>                                                        \
    requires cubegroup::detail::SourceOf<cubegroup::detail::VectorOp::op, T, U>                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::type_identity_t<U> scalarValue, \
              cubegroup::detail::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params, \
              cubegroup::detail::CallSite at = {}) {                                                     \
        cubegroup::detail::Elementwise<cubegroup::detail::VectorOp::op, T>(                              \
            {#Name,                                                                                      \
             cubegroup::detail::Repeats(mask, repeatTime, isSetMask),                                    \
             {dst, params.dstBlkStride, params.dstRepStride},                                            \
             {src, params.srcBlkStride, params.srcRepStride},                                            \
             cubegroup::detail::VectorOperand::Scalar(scalarValue)},                                     \
            at);                                                                                         \
    }

#define CUBEGROUP_UNARY_CALL(Name)                                                                        \
    template <class T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count,                        \
              cubegroup::detail::CallSite at = {}) {                                                      \
        cubegroup::detail::Elementwise<cubegroup::detail::VectorOp::Name, T>(                             \
            {#Name, cubegroup::detail::FirstElements(count, isSetMask), dst, src}, at);                   \
    }                                                                                                     \
    template <class T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::MaskArgument mask, \
              uint8_t repeatTime, const UnaryRepeatParams& params, cubegroup::detail::CallSite at = {}) { \
        cubegroup::detail::Elementwise<cubegroup::detail::VectorOp::Name, T>(                             \
            {#Name,                                                                                       \
             cubegroup::detail::Repeats(mask, repeatTime, isSetMask),                                     \
             {dst, params.dstBlkStride, params.dstRepStride},                                             \
             {src, params.srcBlkStride, params.srcRepStride}},                                            \
            at);                                                                                          \
    }

namespace AscendC {

/// `Name(dst, src0, src1, count)` and `Name(dst, src0, src1, mask, repeatTime, BinaryRepeatParams)`.
CUBEGROUP_BINARY_CALL(Add, Add, T, class T)
CUBEGROUP_BINARY_CALL(Sub, Sub, T, class T)
CUBEGROUP_BINARY_CALL(Mul, Mul, T, class T)
CUBEGROUP_BINARY_CALL(Div, Div, T, class T)
CUBEGROUP_BINARY_CALL(Max, Max, T, class T)
CUBEGROUP_BINARY_CALL(Min, Min, T, class T)
CUBEGROUP_BINARY_CALL(And, And, T, class T)
CUBEGROUP_BINARY_CALL(Or, Or, T, class T)
CUBEGROUP_BINARY_CALL(AddRelu, AddRelu, T, class T)
CUBEGROUP_BINARY_CALL(SubRelu, SubRelu, T, class T)
CUBEGROUP_BINARY_CALL(FusedMulAdd, FusedMulAdd, T, class T)
CUBEGROUP_BINARY_CALL(FusedMulAddRelu, FusedMulAddRelu, T, class T)
CUBEGROUP_BINARY_CALL(MulAddRelu, FusedMulAddRelu, T, class T)
CUBEGROUP_BINARY_CALL(MulAddDst, MulAddDst, U, class T, class U)

/// `Name(dst, src, scalar, count)` and `Name(dst, src, scalar, mask, repeatTime, UnaryRepeatParams)`.
CUBEGROUP_SCALAR_CALL(Adds, Add, T, class T)
CUBEGROUP_SCALAR_CALL(Subs, Sub, T, class T)
CUBEGROUP_SCALAR_CALL(Muls, Mul, T, class T)
CUBEGROUP_SCALAR_CALL(Divs, Div, T, class T)
CUBEGROUP_SCALAR_CALL(Maxs, Max, T, class T)
CUBEGROUP_SCALAR_CALL(Mins, Min, T, class T)
CUBEGROUP_SCALAR_CALL(LeakyRelu, LeakyRelu, T, class T)
CUBEGROUP_SCALAR_CALL(ShiftLeft, ShiftLeft, T, class T)
CUBEGROUP_SCALAR_CALL(ShiftRight, ShiftRight, T, class T)
CUBEGROUP_SCALAR_CALL(Axpy, MulAddDst, U, class T, class U)

/// `Name(dst, src, count)` and `Name(dst, src, mask, repeatTime, UnaryRepeatParams)`.
CUBEGROUP_UNARY_CALL(Relu)
CUBEGROUP_UNARY_CALL(Abs)
CUBEGROUP_UNARY_CALL(Neg)
CUBEGROUP_UNARY_CALL(Not)
CUBEGROUP_UNARY_CALL(Exp)
CUBEGROUP_UNARY_CALL(Ln)
CUBEGROUP_UNARY_CALL(Sqrt)
CUBEGROUP_UNARY_CALL(Rsqrt)
CUBEGROUP_UNARY_CALL(Reciprocal)

}  // namespace AscendC

#undef CUBEGROUP_BINARY_CALL
#undef CUBEGROUP_SCALAR_CALL
#undef CUBEGROUP_UNARY_CALL
