// The elementwise vector calls of operations.h. Each has a count form, for the first elements, and a repeat form.
//
// | Form   | Count form                     | Repeat form                                                     |
// |--------|--------------------------------|-----------------------------------------------------------------|
// | Unary  | `Name(dst, src, count)`        | `Name(dst, src, mask, repeatTime, UnaryRepeatParams)`           |
// | Binary | `Name(dst, src0, src1, count)` | `Name(dst, src0, src1, mask, repeatTime, BinaryRepeatParams)`   |
// | Scalar | `Name(dst, src, value, count)` | `Name(dst, src, value, mask, repeatTime, UnaryRepeatParams)`    |
// | Fill   | `Name(dst, value, count)`      | `Name(dst, value, mask, repeatTime, blockStride, repeatStride)` |
//
// A source may be the destination itself, but must not overlap it in part. Integers wrap.
#pragma once

#include <type_traits>

#include "cubegroup/vector/call.h"

namespace cubegroup::detail {

/// For a result of T and sources of U.
template <Domain kDomain, class T, class U = T>
void Elementwise(const VectorCall& call, SourceLine at) {
    static_assert(CheckDomain<kDomain, T>());
    static_assert(kIsOneOf<T, U> || (kIsOneOf<T, float> && kIsFloating<U>),
                  "the sources must have the result's type, or be 16-bit floats beside a float result");
    RunElementwise(call, at);
}

}  // namespace cubegroup::detail

// In these, the variable arguments are the template parameters, `U` is the type of the sources, and `Named` is the
// scalar's type if the kernel names it. A unary count form takes only a true bool, since the high-level Exp has a
// number there.
#define CUBEGROUP_UNARY_CALLS(Name, domain)                                                                     \
    template <class T, auto isSetMask = true>                                                                   \
    requires std::is_same_v<decltype(isSetMask), bool>                                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count,                              \
              cubegroup::detail::CallSite at = {}) {                                                            \
        using namespace cubegroup::detail;                                                                      \
        Elementwise<Domain::domain, T>({VectorOp::Name, #Name, FirstElements(count, isSetMask), dst, src}, at); \
    }                                                                                                           \
    template <class T, bool isSetMask = true>                                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::MaskArgument mask,       \
              cubegroup::detail::Narrow8 repeatTime, const UnaryRepeatParams& params,                           \
              cubegroup::detail::CallSite at = {}) {                                                            \
        using namespace cubegroup::detail;                                                                      \
        Elementwise<Domain::domain, T>({VectorOp::Name,                                                         \
                                        #Name,                                                                  \
                                        Repeats(mask, repeatTime, isSetMask),                                   \
                                        {dst, params.dstBlkStride, params.dstRepStride},                        \
                                        {src, params.srcBlkStride, params.srcRepStride}},                       \
                                       at);                                                                     \
    }

#define CUBEGROUP_BINARY_CALLS(Name, Op, domain, U, ...)                                                           \
    template <__VA_ARGS__>                                                                                         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int32_t count,    \
              cubegroup::detail::CallSite at = {}) {                                                               \
        using namespace cubegroup::detail;                                                                         \
        Elementwise<Domain::domain, T, U>({VectorOp::Op, #Name, FirstElements(count, isSetMask), dst, src0, src1}, \
                                          at);                                                                     \
    }                                                                                                              \
    template <__VA_ARGS__>                                                                                         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,                   \
              cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,                         \
              const BinaryRepeatParams& params, cubegroup::detail::CallSite at = {}) {                             \
        using namespace cubegroup::detail;                                                                         \
        Elementwise<Domain::domain, T, U>({VectorOp::Op,                                                           \
                                           #Name,                                                                  \
                                           Repeats(mask, repeatTime, isSetMask),                                   \
                                           {dst, params.dstBlkStride, params.dstRepStride},                        \
                                           {src0, params.src0BlkStride, params.src0RepStride},                     \
                                           {src1, params.src1BlkStride, params.src1RepStride}},                    \
                                          at);                                                                     \
    }

#define CUBEGROUP_SCALAR_CALLS(Name, domain, U, Named, ...)                                                            \
    template <__VA_ARGS__>                                                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, cubegroup::detail::ScalarOf<U> scalarValue,        \
              int32_t count, cubegroup::detail::CallSite at = {}) {                                                    \
        using namespace cubegroup::detail;                                                                             \
        Elementwise<Domain::domain, T, U>(                                                                             \
            {VectorOp::Name, #Name, FirstElements(count, isSetMask), dst, src, scalarValue.template Operand<Named>()}, \
            at);                                                                                                       \
    }                                                                                                                  \
    template <__VA_ARGS__>                                                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, cubegroup::detail::ScalarOf<U> scalarValue,        \
              cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,                             \
              const UnaryRepeatParams& params, cubegroup::detail::CallSite at = {}) {                                  \
        using namespace cubegroup::detail;                                                                             \
        Elementwise<Domain::domain, T, U>({VectorOp::Name,                                                             \
                                           #Name,                                                                      \
                                           Repeats(mask, repeatTime, isSetMask),                                       \
                                           {dst, params.dstBlkStride, params.dstRepStride},                            \
                                           {src, params.srcBlkStride, params.srcRepStride},                            \
                                           scalarValue.template Operand<Named>()},                                     \
                                          at);                                                                         \
    }

// One for each form of the table.
#define CUBEGROUP_FORM_Unary(Name, domain) CUBEGROUP_UNARY_CALLS(Name, domain) CUBEGROUP_CALL_AS_ARGUMENT(Name)
#define CUBEGROUP_FORM_Binary(Name, domain) \
    CUBEGROUP_BINARY_CALLS(Name, Name, domain, T, class T, bool isSetMask = true) CUBEGROUP_CALL_AS_ARGUMENT(Name)
#define CUBEGROUP_FORM_MixedBinary(Name, domain)                                           \
    CUBEGROUP_BINARY_CALLS(Name, Name, domain, U, class T, class U, bool isSetMask = true) \
    CUBEGROUP_MIXED_CALL_AS_ARGUMENT(Name)
#define CUBEGROUP_FORM_Scalar(Name, domain)                                                                         \
    CUBEGROUP_SCALAR_CALLS(Name, domain, T, Named, class Named = cubegroup::detail::Deduced, bool isSetMask = true, \
                           class T = Named)                                                                         \
    CUBEGROUP_SCALAR_CALLS(Name, domain, T, U, class T, class U, bool isSetMask = true)                             \
    CUBEGROUP_CALL_AS_ARGUMENT(Name)
#define CUBEGROUP_FORM_MixedScalar(Name, domain)                                                      \
    CUBEGROUP_SCALAR_CALLS(Name, domain, U, Named, class T, class Named = cubegroup::detail::Deduced, \
                           bool isSetMask = true, class U = Named)                                    \
    CUBEGROUP_MIXED_CALL_AS_ARGUMENT(Name)
#define CUBEGROUP_FORM_Fill(Name, domain)                                                                              \
    template <class Named = cubegroup::detail::Deduced, bool isSetMask = true, class T = Named>                        \
    void Name(const LocalTensor<T>& dst, cubegroup::detail::ScalarOf<T> scalarValue, int32_t count,                    \
              cubegroup::detail::CallSite at = {}) {                                                                   \
        using namespace cubegroup::detail;                                                                             \
        Elementwise<Domain::domain, T>(                                                                                \
            {VectorOp::Name, #Name, FirstElements(count, isSetMask), dst, scalarValue.template Operand<Named>()}, at); \
    }                                                                                                                  \
    template <class Named = cubegroup::detail::Deduced, bool isSetMask = true, class T = Named>                        \
    void Name(const LocalTensor<T>& dst, cubegroup::detail::ScalarOf<T> scalarValue,                                   \
              cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,                             \
              cubegroup::detail::Narrow16 dstBlockStride, cubegroup::detail::Narrow8 dstRepeatStride,                  \
              cubegroup::detail::CallSite at = {}) {                                                                   \
        using namespace cubegroup::detail;                                                                             \
        Elementwise<Domain::domain, T>({VectorOp::Name,                                                                \
                                        #Name,                                                                         \
                                        Repeats(mask, repeatTime, isSetMask),                                          \
                                        {dst, dstBlockStride, dstRepeatStride},                                        \
                                        scalarValue.template Operand<Named>()},                                        \
                                       at);                                                                            \
    }                                                                                                                  \
    CUBEGROUP_CALL_AS_ARGUMENT(Name)
#define CUBEGROUP_FORM_Custom(Name, domain)
#define CUBEGROUP_DECLARE_CALLS(Name, form, cName, domain, ...) CUBEGROUP_FORM_##form(Name, domain)

namespace AscendC {

CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_DECLARE_CALLS)

/// The older name of MulAddRelu.
CUBEGROUP_BINARY_CALLS(FusedMulAddRelu, MulAddRelu, Numbers, T, class T, bool isSetMask = true)

/// With `roundEn`, a signed element gets back the last bit that was shifted out.
template <class Named = cubegroup::detail::Deduced, bool isSetMask = true, class T = Named>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::ScalarOf<T> scalarValue,
                cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,
                const UnaryRepeatParams& params, bool roundEn, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    const bool rounds = roundEn && std::is_signed_v<PrimT<T>>;
    Elementwise<Domain::Integers, T>({rounds ? VectorOp::ShiftRightRound : VectorOp::ShiftRight,
                                      rounds ? "ShiftRight with roundEn" : "ShiftRight",
                                      Repeats(mask, repeatTime, isSetMask),
                                      {dst, params.dstBlkStride, params.dstRepStride},
                                      {src, params.srcBlkStride, params.srcRepStride},
                                      scalarValue.template Operand<Named>()},
                                     at);
}
template <class T, class U, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::type_identity_t<U> scalarValue,
                cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,
                const UnaryRepeatParams& params, bool roundEn, cubegroup::detail::CallSite at = {}) {
    ShiftRight<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, params, roundEn, at);
}

}  // namespace AscendC

#undef CUBEGROUP_UNARY_CALLS
#undef CUBEGROUP_BINARY_CALLS
#undef CUBEGROUP_SCALAR_CALLS
#undef CUBEGROUP_DECLARE_CALLS
