// The C API's vector calls, over the loops of the C++ ones. They come from the table in vector/operations.h.
//
// Each has three forms: the first `count` elements; strided repeats under the mask register; and `_sync`, which is the
// first form and then a barrier of every pipe. The element type is that of the destination.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cubegroup/core/ub_pointer.h"
#include "cubegroup/sync/sync.h"
#include "cubegroup/vector/arithmetic.h"
#include "cubegroup/vector/mask.h"

namespace cubegroup::detail {

/// The element of a pointer or an array.
template <class Pointer>
using ElementOf = std::remove_cv_t<std::remove_pointer_t<std::decay_t<Pointer>>>;

/// One call of the C API, with a result of T and sources of U.
template <Domain kDomain, class T, class U = T>
class RawVectorCall {
public:
    RawVectorCall(VectorOp op, const char* name, SourceLine at) : op_(op), name_(name), at_(WithoutAutoSync(at)) {}

    VectorOperand Result(UbPointer<T> pointer, int32_t blockStride = 1,
                         int32_t repeatStride = VectorOperand::kContiguous) const {
        return {SpanOfPointer(pointer.address, pointer.arrayBytes, name_, "tensor", at_), ElementTypeOf<T>(),
                blockStride, repeatStride};
    }

    VectorOperand Source(UbPointer<U> pointer, int32_t blockStride = 1,
                         int32_t repeatStride = VectorOperand::kContiguous) const {
        return {SpanOfPointer(pointer.address, pointer.arrayBytes, name_, "tensor", at_), ElementTypeOf<U>(),
                blockStride, repeatStride};
    }

    void First(uint32_t count, const VectorOperand& dst, const VectorOperand& a, const VectorOperand& b = {}) const {
        Run(FirstElements(static_cast<int32_t>(count)), dst, a, b);
    }

    void FirstAndSync(uint32_t count, const VectorOperand& dst, const VectorOperand& a,
                      const VectorOperand& b = {}) const {
        First(count, dst, a, b);
        pipe_barrier(PIPE_ALL, CallSite(CallSite::Here(), at_.file, at_.line, false));
    }

    void Repeat(uint8_t repeats, const VectorOperand& dst, const VectorOperand& a, const VectorOperand& b = {}) const {
        Run(Repeats(0, repeats, false), dst, a, b);
    }

private:
    void Run(const VectorExtent& extent, const VectorOperand& dst, const VectorOperand& a,
             const VectorOperand& b) const {
        Elementwise<kDomain, T, U>({op_, name_, extent, dst, a, b, VectorApi::C}, at_);
    }

    VectorOp op_;
    const char* name_;
    SourceLine at_;
};

}  // namespace cubegroup::detail

// `Typed` is Dst or Src: the argument whose elements have the sources' type. `Form` is First or FirstAndSync.
#define CUBEGROUP_ELEMENT(Pointer) ::cubegroup::detail::ElementOf<Pointer>
#define CUBEGROUP_BYTE ::cubegroup::detail::Narrow8
#define CUBEGROUP_WORD ::cubegroup::detail::Narrow16
#define CUBEGROUP_HERE ::cubegroup::detail::CallSite at = {}
#define CUBEGROUP_CALL(name, Op, domain, Typed) \
    using namespace ::cubegroup::detail;        \
    const RawVectorCall<Domain::domain, ElementOf<Dst>, ElementOf<Typed>> call(VectorOp::Op, #name, at)

#define CUBEGROUP_C_BINARY_COUNT(name, Form, Op, domain, Typed)                     \
    template <class Dst, class Src, class Src1>                                     \
    void name(Dst&& dst, Src&& src0, Src1&& src1, uint32_t count, CUBEGROUP_HERE) { \
        CUBEGROUP_CALL(name, Op, domain, Typed);                                    \
        call.Form(count, call.Result(dst), call.Source(src0), call.Source(src1));   \
    }
#define CUBEGROUP_C_BINARY(name, Op, domain, Typed)                                                                    \
    CUBEGROUP_C_BINARY_COUNT(name, First, Op, domain, Typed)                                                           \
    CUBEGROUP_C_BINARY_COUNT(name##_sync, FirstAndSync, Op, domain, Typed)                                             \
    template <class Dst, class Src, class Src1>                                                                        \
    void name(Dst&& dst, Src&& src0, Src1&& src1, CUBEGROUP_BYTE repeat, CUBEGROUP_BYTE dstBlock,                      \
              CUBEGROUP_BYTE src0Block, CUBEGROUP_BYTE src1Block, CUBEGROUP_BYTE dstRepeat, CUBEGROUP_BYTE src0Repeat, \
              CUBEGROUP_BYTE src1Repeat, CUBEGROUP_HERE) {                                                             \
        CUBEGROUP_CALL(name, Op, domain, Typed);                                                                       \
        call.Repeat(repeat, call.Result(dst, dstBlock, dstRepeat), call.Source(src0, src0Block, src0Repeat),           \
                    call.Source(src1, src1Block, src1Repeat));                                                         \
    }

#define CUBEGROUP_C_SCALAR_COUNT(name, Form, Op, domain, Typed)                                       \
    template <class Dst, class Src>                                                                   \
    void name(Dst&& dst, Src&& src, CUBEGROUP_ELEMENT(Typed) value, uint32_t count, CUBEGROUP_HERE) { \
        CUBEGROUP_CALL(name, Op, domain, Typed);                                                      \
        call.Form(count, call.Result(dst), call.Source(src), VectorOperand::Scalar(value));           \
    }
#define CUBEGROUP_C_SCALAR(name, Op, domain, Typed)                                                                 \
    CUBEGROUP_C_SCALAR_COUNT(name, First, Op, domain, Typed)                                                        \
    CUBEGROUP_C_SCALAR_COUNT(name##_sync, FirstAndSync, Op, domain, Typed)                                          \
    template <class Dst, class Src>                                                                                 \
    void name(Dst&& dst, Src&& src, CUBEGROUP_ELEMENT(Typed) value, CUBEGROUP_BYTE repeat, CUBEGROUP_WORD dstBlock, \
              CUBEGROUP_WORD srcBlock, CUBEGROUP_WORD dstRepeat, CUBEGROUP_WORD srcRepeat, CUBEGROUP_HERE) {        \
        CUBEGROUP_CALL(name, Op, domain, Typed);                                                                    \
        call.Repeat(repeat, call.Result(dst, dstBlock, dstRepeat), call.Source(src, srcBlock, srcRepeat),           \
                    VectorOperand::Scalar(value));                                                                  \
    }

#define CUBEGROUP_C_UNARY_COUNT(name, Form, Op, domain)               \
    template <class Dst, class Src>                                   \
    void name(Dst&& dst, Src&& src, uint32_t count, CUBEGROUP_HERE) { \
        CUBEGROUP_CALL(name, Op, domain, Dst);                        \
        call.Form(count, call.Result(dst), call.Source(src));         \
    }
#define CUBEGROUP_C_FILL_COUNT(name, Form, Op, domain)                                   \
    template <class Dst>                                                                 \
    void name(Dst&& dst, CUBEGROUP_ELEMENT(Dst) value, uint32_t count, CUBEGROUP_HERE) { \
        CUBEGROUP_CALL(name, Op, domain, Dst);                                           \
        call.Form(count, call.Result(dst), VectorOperand::Scalar(value));                \
    }

// One for each form of the table.
#define CUBEGROUP_C_FORM_Binary(name, Op, domain) CUBEGROUP_C_BINARY(name, Op, domain, Dst)
#define CUBEGROUP_C_FORM_MixedBinary(name, Op, domain) CUBEGROUP_C_BINARY(name, Op, domain, Src)
#define CUBEGROUP_C_FORM_Scalar(name, Op, domain) CUBEGROUP_C_SCALAR(name, Op, domain, Dst)
#define CUBEGROUP_C_FORM_MixedScalar(name, Op, domain) CUBEGROUP_C_SCALAR(name, Op, domain, Src)
#define CUBEGROUP_C_FORM_Unary(name, Op, domain)                                                             \
    CUBEGROUP_C_UNARY_COUNT(name, First, Op, domain)                                                         \
    CUBEGROUP_C_UNARY_COUNT(name##_sync, FirstAndSync, Op, domain)                                           \
    template <class Dst, class Src>                                                                          \
    void name(Dst&& dst, Src&& src, CUBEGROUP_BYTE repeat, CUBEGROUP_WORD dstBlock, CUBEGROUP_WORD srcBlock, \
              CUBEGROUP_WORD dstRepeat, CUBEGROUP_WORD srcRepeat, CUBEGROUP_HERE) {                          \
        CUBEGROUP_CALL(name, Op, domain, Dst);                                                               \
        call.Repeat(repeat, call.Result(dst, dstBlock, dstRepeat), call.Source(src, srcBlock, srcRepeat));   \
    }
#define CUBEGROUP_C_FORM_Fill(name, Op, domain)                                                        \
    CUBEGROUP_C_FILL_COUNT(name, First, Op, domain)                                                    \
    CUBEGROUP_C_FILL_COUNT(name##_sync, FirstAndSync, Op, domain)                                      \
    template <class Dst>                                                                               \
    void name(Dst&& dst, CUBEGROUP_ELEMENT(Dst) value, CUBEGROUP_BYTE repeat, CUBEGROUP_WORD dstBlock, \
              CUBEGROUP_WORD dstRepeat, CUBEGROUP_HERE) {                                              \
        CUBEGROUP_CALL(name, Op, domain, Dst);                                                         \
        call.Repeat(repeat, call.Result(dst, dstBlock, dstRepeat), VectorOperand::Scalar(value));      \
    }

#define CUBEGROUP_C_CALLS_IF_NAMED(Op, form, domain, ...) __VA_OPT__(CUBEGROUP_C_FORM_##form(__VA_ARGS__, Op, domain))
#define CUBEGROUP_DECLARE_C_CALLS(Op, form, cName, domain, ...) CUBEGROUP_C_CALLS_IF_NAMED(Op, form, domain, cName)

CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_DECLARE_C_CALLS)
CUBEGROUP_C_SCALAR(asc_shiftright_round, ShiftRightRound, Integers, Dst)

/// The mask of the repeat forms: a bit for each lane, or after asc_set_mask_count a number of elements in `low`.
inline void asc_set_vector_mask(uint64_t high, uint64_t low, CUBEGROUP_HERE) {
    AscendC::SetVectorMask<half>(high, low, at);
}
inline void asc_set_mask_count(CUBEGROUP_HERE) {
    AscendC::SetMaskCount(at);
}
inline void asc_set_mask_norm(CUBEGROUP_HERE) {
    AscendC::SetMaskNorm(at);
}

#undef CUBEGROUP_ELEMENT
#undef CUBEGROUP_BYTE
#undef CUBEGROUP_WORD
#undef CUBEGROUP_HERE
#undef CUBEGROUP_CALL
