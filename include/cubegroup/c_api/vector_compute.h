// The C API's vector calls, over the loops of the C++ ones. docs/c-api.md lists them.
//
// Each has three forms: the first `count` elements; strided repeats under the mask register; and `_sync`, which is the
// first form and then a barrier of every pipe.
#pragma once

#include <cstdint>
#include <string_view>

#include "cubegroup/core/ub_pointer.h"
#include "cubegroup/sync/sync.h"
#include "cubegroup/vector/mask.h"

namespace cubegroup::detail {

/// One call of the C API.
class RawVectorCall {
public:
    RawVectorCall(const char* name, VectorOp op, SourceLine at) : name_(name), op_(op), at_(WithoutAutoSync(at)) {}

    template <class T>
    VectorOperand Operand(UbPointer<T> pointer, int32_t blockStride = 1,
                          int32_t repeatStride = VectorOperand::kContiguous) const {
        return {SpanOfPointer(pointer.address, pointer.arrayBytes, name_, "tensor", at_), ElementTypeOf<T>(),
                blockStride, repeatStride};
    }

    void First(uint32_t count, const VectorOperand& dst, const VectorOperand& a, const VectorOperand& b = {}) const {
        RunElementwise(op_, {name_, FirstElements(CheckedCount(count, 1, name_, at_)), dst, a, b}, at_);
        if (std::string_view(name_).ends_with("_sync")) {
            pipe_barrier(PIPE_ALL, CallSite({}, at_.file, at_.line, false));
        }
    }

    void Repeat(uint8_t repeats, const VectorOperand& dst, const VectorOperand& a, const VectorOperand& b = {}) const {
        RunElementwise(op_, {name_, Repeats(0, repeats, false), dst, a, b}, at_);
    }

private:
    const char* name_;
    VectorOp op_;
    SourceLine at_;
};

}  // namespace cubegroup::detail

#define CUBEGROUP_UB(T) ::cubegroup::detail::UbPointer<T>
#define CUBEGROUP_HERE ::cubegroup::detail::CallSite at = {}
#define CUBEGROUP_CALL(name, op) \
    const ::cubegroup::detail::RawVectorCall call(#name, ::cubegroup::detail::VectorOp::op, at)

#define CUBEGROUP_C_BINARY_FIRST(T, name, op)                                                         \
    inline void name(CUBEGROUP_UB(T) dst, CUBEGROUP_UB(T) src0, CUBEGROUP_UB(T) src1, uint32_t count, \
                     CUBEGROUP_HERE) {                                                                \
        CUBEGROUP_CALL(name, op);                                                                     \
        call.First(count, call.Operand(dst), call.Operand(src0), call.Operand(src1));                 \
    }
#define CUBEGROUP_C_BINARY(T, name, op)                                                                             \
    CUBEGROUP_C_BINARY_FIRST(T, name, op)                                                                           \
    CUBEGROUP_C_BINARY_FIRST(T, name##_sync, op)                                                                    \
    inline void name(CUBEGROUP_UB(T) dst, CUBEGROUP_UB(T) src0, CUBEGROUP_UB(T) src1, uint8_t repeat,               \
                     uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat, uint8_t src0Repeat, \
                     uint8_t src1Repeat, CUBEGROUP_HERE) {                                                          \
        CUBEGROUP_CALL(name, op);                                                                                   \
        call.Repeat(repeat, call.Operand(dst, dstBlock, dstRepeat), call.Operand(src0, src0Block, src0Repeat),      \
                    call.Operand(src1, src1Block, src1Repeat));                                                     \
    }

#define CUBEGROUP_C_SCALAR_FIRST(T, Source, name, op)                                                               \
    inline void name(CUBEGROUP_UB(T) dst, CUBEGROUP_UB(Source) src, Source value, uint32_t count, CUBEGROUP_HERE) { \
        CUBEGROUP_CALL(name, op);                                                                                   \
        call.First(count, call.Operand(dst), call.Operand(src), ::cubegroup::detail::VectorOperand::Scalar(value)); \
    }
#define CUBEGROUP_C_MIXED_SCALAR(T, Source, name, op)                                                                \
    CUBEGROUP_C_SCALAR_FIRST(T, Source, name, op)                                                                    \
    CUBEGROUP_C_SCALAR_FIRST(T, Source, name##_sync, op)                                                             \
    inline void name(CUBEGROUP_UB(T) dst, CUBEGROUP_UB(Source) src, Source value, uint8_t repeat, uint16_t dstBlock, \
                     uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat, CUBEGROUP_HERE) {                    \
        CUBEGROUP_CALL(name, op);                                                                                    \
        call.Repeat(repeat, call.Operand(dst, dstBlock, dstRepeat), call.Operand(src, srcBlock, srcRepeat),          \
                    ::cubegroup::detail::VectorOperand::Scalar(value));                                              \
    }
#define CUBEGROUP_C_SCALAR(T, name, op) CUBEGROUP_C_MIXED_SCALAR(T, T, name, op)

#define CUBEGROUP_C_UNARY_FIRST(T, name, op)                                                     \
    inline void name(CUBEGROUP_UB(T) dst, CUBEGROUP_UB(T) src, uint32_t count, CUBEGROUP_HERE) { \
        CUBEGROUP_CALL(name, op);                                                                \
        call.First(count, call.Operand(dst), call.Operand(src));                                 \
    }
#define CUBEGROUP_C_UNARY(T, name, op)                                                                               \
    CUBEGROUP_C_UNARY_FIRST(T, name, op)                                                                             \
    CUBEGROUP_C_UNARY_FIRST(T, name##_sync, op)                                                                      \
    inline void name(CUBEGROUP_UB(T) dst, CUBEGROUP_UB(T) src, uint8_t repeat, uint16_t dstBlock, uint16_t srcBlock, \
                     uint16_t dstRepeat, uint16_t srcRepeat, CUBEGROUP_HERE) {                                       \
        CUBEGROUP_CALL(name, op);                                                                                    \
        call.Repeat(repeat, call.Operand(dst, dstBlock, dstRepeat), call.Operand(src, srcBlock, srcRepeat));         \
    }

#define CUBEGROUP_C_FILL_FIRST(T, name, op)                                                      \
    inline void name(CUBEGROUP_UB(T) dst, T value, uint32_t count, CUBEGROUP_HERE) {             \
        CUBEGROUP_CALL(name, op);                                                                \
        call.First(count, call.Operand(dst), ::cubegroup::detail::VectorOperand::Scalar(value)); \
    }
#define CUBEGROUP_C_FILL(T, name, op)                                                                     \
    CUBEGROUP_C_FILL_FIRST(T, name, op)                                                                   \
    CUBEGROUP_C_FILL_FIRST(T, name##_sync, op)                                                            \
    inline void name(CUBEGROUP_UB(T) dst, T value, uint8_t repeat, uint16_t dstBlock, uint16_t dstRepeat, \
                     CUBEGROUP_HERE) {                                                                    \
        CUBEGROUP_CALL(name, op);                                                                         \
        call.Repeat(repeat, call.Operand(dst, dstBlock, dstRepeat),                                       \
                    ::cubegroup::detail::VectorOperand::Scalar(value));                                   \
    }

#define CUBEGROUP_FOR_FLOATS(Form, name, op) Form(half, name, op) Form(bfloat16_t, name, op) Form(float, name, op)
#define CUBEGROUP_FOR_NUMBERS(Form, name, op) \
    CUBEGROUP_FOR_FLOATS(Form, name, op) Form(int16_t, name, op) Form(int32_t, name, op)

CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_BINARY, asc_add, Add)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_BINARY, asc_sub, Sub)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_BINARY, asc_mul, Mul)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_BINARY, asc_div, Div)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_BINARY, asc_max, Max)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_BINARY, asc_min, Min)

CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_SCALAR, asc_add_scalar, Add)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_SCALAR, asc_sub_scalar, Sub)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_SCALAR, asc_mul_scalar, Mul)
CUBEGROUP_FOR_FLOATS(CUBEGROUP_C_SCALAR, asc_div_scalar, Div)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_SCALAR, asc_max_scalar, Max)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_SCALAR, asc_min_scalar, Min)
CUBEGROUP_FOR_FLOATS(CUBEGROUP_C_SCALAR, asc_leakyrelu, LeakyRelu)
CUBEGROUP_FOR_FLOATS(CUBEGROUP_C_SCALAR, asc_axpy, MulAddDst)
CUBEGROUP_C_MIXED_SCALAR(float, half, asc_axpy, MulAddDst)

CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_UNARY, asc_abs, Abs)
CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_UNARY, asc_relu, Relu)
CUBEGROUP_FOR_FLOATS(CUBEGROUP_C_UNARY, asc_exp, Exp)
CUBEGROUP_FOR_FLOATS(CUBEGROUP_C_UNARY, asc_sqrt, Sqrt)

CUBEGROUP_FOR_NUMBERS(CUBEGROUP_C_FILL, asc_duplicate, Copy)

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

#undef CUBEGROUP_UB
#undef CUBEGROUP_HERE
#undef CUBEGROUP_CALL
