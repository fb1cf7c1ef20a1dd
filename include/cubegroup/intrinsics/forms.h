// The parameter lists that the C API and the intrinsics share. Each macro defines one function.
//
// After its name and its RawSpelling, a macro takes the element types of the result and of the sources, and then a
// RawOperation. In those, `Result` and `Source` are the elements of the pointers that the kernel gave.
#pragma once

#include "cubegroup/intrinsics/raw_call.h"

#define CUBEGROUP_BYTE ::cubegroup::detail::Narrow8
#define CUBEGROUP_WORD ::cubegroup::detail::Narrow16
#define CUBEGROUP_HERE ::cubegroup::detail::CallSite at = {}

#define CUBEGROUP_RAW_ELEMENTS                                     \
    class Result = ::cubegroup::detail::ElementOfEither<Dst, Src>, \
          class Source = ::cubegroup::detail::ElementOfEither<Src, Dst>

#define CUBEGROUP_RAW_BINARY_COUNT(name, spelling, To, From, ...)                                   \
    template <class Dst, class Src, class Src1, CUBEGROUP_RAW_ELEMENTS>                             \
    void name(Dst&& dst, Src&& src0, Src1&& src1, uint32_t count, CUBEGROUP_HERE) {                 \
        using namespace ::cubegroup::detail;                                                        \
        RunRaw(__VA_ARGS__, {#name, RawSpelling::spelling, at, RawCount(count), RawTensor<To>(dst), \
                             RawTensor<From>(src0), RawTensor<From>(src1)});                        \
    }

#define CUBEGROUP_RAW_BINARY_STRIDES                                                                    \
    CUBEGROUP_BYTE repeat, CUBEGROUP_BYTE dstBlock, CUBEGROUP_BYTE src0Block, CUBEGROUP_BYTE src1Block, \
        CUBEGROUP_BYTE dstRepeat, CUBEGROUP_BYTE src0Repeat, CUBEGROUP_BYTE src1Repeat

#define CUBEGROUP_RAW_BINARY_REPEATS(name, spelling, To, From, ...)                                            \
    template <class Dst, class Src, class Src1, CUBEGROUP_RAW_ELEMENTS>                                        \
    void name(Dst&& dst, Src&& src0, Src1&& src1, CUBEGROUP_RAW_BINARY_STRIDES, CUBEGROUP_HERE) {              \
        using namespace ::cubegroup::detail;                                                                   \
        RunRaw(__VA_ARGS__,                                                                                    \
               {#name, RawSpelling::spelling, at, RawRepeats(repeat), RawTensor<To>(dst, dstBlock, dstRepeat), \
                RawTensor<From>(src0, src0Block, src0Repeat), RawTensor<From>(src1, src1Block, src1Repeat)});  \
    }

#define CUBEGROUP_RAW_UNARY_COUNT(name, spelling, To, From, ...)                                               \
    template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>                                                    \
    void name(Dst&& dst, Src&& src, uint32_t count, CUBEGROUP_HERE) {                                          \
        using namespace ::cubegroup::detail;                                                                   \
        RunRaw(__VA_ARGS__,                                                                                    \
               {#name, RawSpelling::spelling, at, RawCount(count), RawTensor<To>(dst), RawTensor<From>(src)}); \
    }

#define CUBEGROUP_RAW_UNARY_STRIDES                                                                    \
    CUBEGROUP_BYTE repeat, CUBEGROUP_WORD dstBlock, CUBEGROUP_WORD srcBlock, CUBEGROUP_WORD dstRepeat, \
        CUBEGROUP_WORD srcRepeat

#define CUBEGROUP_RAW_UNARY_REPEATS(name, spelling, To, From, ...)                                                 \
    template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>                                                        \
    void name(Dst&& dst, Src&& src, CUBEGROUP_RAW_UNARY_STRIDES, CUBEGROUP_HERE) {                                 \
        using namespace ::cubegroup::detail;                                                                       \
        RunRaw(__VA_ARGS__, {#name, RawSpelling::spelling, at, RawRepeats(repeat),                                 \
                             RawTensor<To>(dst, dstBlock, dstRepeat), RawTensor<From>(src, srcBlock, srcRepeat)}); \
    }

#define CUBEGROUP_RAW_SCALAR_COUNT(name, spelling, To, From, ...)                                       \
    template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>                                             \
    void name(Dst&& dst, Src&& src, std::type_identity_t<From> value, uint32_t count, CUBEGROUP_HERE) { \
        using namespace ::cubegroup::detail;                                                            \
        RunRaw(__VA_ARGS__, {#name, RawSpelling::spelling, at, RawCount(count), RawTensor<To>(dst),     \
                             RawTensor<From>(src), RawScalar(value)});                                  \
    }

#define CUBEGROUP_RAW_SCALAR_REPEATS(name, spelling, To, From, ...)                                                  \
    template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>                                                          \
    void name(Dst&& dst, Src&& src, std::type_identity_t<From> value, CUBEGROUP_RAW_UNARY_STRIDES, CUBEGROUP_HERE) { \
        using namespace ::cubegroup::detail;                                                                         \
        RunRaw(__VA_ARGS__,                                                                                          \
               {#name, RawSpelling::spelling, at, RawRepeats(repeat), RawTensor<To>(dst, dstBlock, dstRepeat),       \
                RawTensor<From>(src, srcBlock, srcRepeat), RawScalar(value)});                                       \
    }

/// The result's stride counts the results of one repeat.
#define CUBEGROUP_RAW_REDUCE_STRIDES \
    CUBEGROUP_BYTE repeat, CUBEGROUP_WORD dstRepeat, CUBEGROUP_WORD srcBlock, CUBEGROUP_WORD srcRepeat

#define CUBEGROUP_RAW_REDUCE_CALL(name, spelling)                                                     \
    {                                                                                                 \
#name, RawSpelling::spelling, at, RawRepeats(repeat), RawTensor < Result>(dst, 1, dstRepeat), \
            RawTensor < Result>(src, srcBlock, srcRepeat)                                             \
    }

#define CUBEGROUP_RAW_REDUCE_REPEATS(name, spelling, ...)                           \
    template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>                         \
    void name(Dst&& dst, Src&& src, CUBEGROUP_RAW_REDUCE_STRIDES, CUBEGROUP_HERE) { \
        using namespace ::cubegroup::detail;                                        \
        static_assert(CheckDomain<Domain::Floats, Result>());                       \
        RunRaw(__VA_ARGS__, CUBEGROUP_RAW_REDUCE_CALL(name, spelling));             \
    }

/// One repeat, into the compare register. `repeat` and the result's strides have no effect, as on the chip.
#define CUBEGROUP_RAW_COMPARE_INTO_REGISTER(name, spelling, mode)                                                    \
    template <class Src, class Src1, class T = ::cubegroup::detail::ElementOfEither<Src, Src1>>                      \
    void name(Src&& src0, Src1&& src1, uint8_t /*repeat*/, uint8_t /*dstBlock*/, CUBEGROUP_BYTE src0Block,           \
              CUBEGROUP_BYTE src1Block, uint8_t /*dstRepeat*/, CUBEGROUP_BYTE src0Repeat, CUBEGROUP_BYTE src1Repeat, \
              CUBEGROUP_HERE) {                                                                                      \
        using namespace ::cubegroup::detail;                                                                         \
        RunRaw({.op = VectorOp::Compare, .test = AscendC::CMPMODE::mode},                                            \
               {#name,                                                                                               \
                RawSpelling::spelling,                                                                               \
                at,                                                                                                  \
                RawRepeats(1),                                                                                       \
                {},                                                                                                  \
                RawTensor<T>(src0, src0Block, src0Repeat),                                                           \
                RawTensor<T>(src1, src1Block, src1Repeat)});                                                         \
    }

/// `form` is BINARY or SCALAR. The bits go to a tensor.
#define CUBEGROUP_RAW_COMPARE(form, name, spelling, mode)          \
    CUBEGROUP_RAW_##form##_REPEATS(name, spelling, Result, Source, \
                                   {.op = VectorOp::Compare, .test = AscendC::CMPMODE::mode})

#define CUBEGROUP_FOR_EACH_RAW_TEST(X) X(eq, EQ) X(ne, NE) X(lt, LT) X(le, LE) X(gt, GT) X(ge, GE)

#define CUBEGROUP_RAW_BROADCAST(name, spelling)                                                               \
    template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>                                                   \
    void name(Dst&& dst, Src&& src, CUBEGROUP_WORD dstBlock, CUBEGROUP_WORD dstRepeat, CUBEGROUP_BYTE repeat, \
              CUBEGROUP_HERE) {                                                                               \
        using namespace ::cubegroup::detail;                                                                  \
        RunRaw({VectorOp::Brcb}, {#name, RawSpelling::spelling, at, RawRepeats(repeat),                       \
                                  RawTensor<Result>(dst, dstBlock, dstRepeat), RawTensor<Result>(src)});      \
    }

#define CUBEGROUP_RAW_TRANSPOSE(name, spelling)                                                                    \
    template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>                                                        \
    void name(Dst&& dst, Src&& src, CUBEGROUP_HERE) {                                                              \
        using namespace ::cubegroup::detail;                                                                       \
        RunRaw({VectorOp::Transpose},                                                                              \
               {#name, RawSpelling::spelling, at, RawCount(256), RawTensor<Result>(dst), RawTensor<Result>(src)}); \
    }

#define CUBEGROUP_RAW_BLOCK_TRANSPOSE(name, spelling, type)                                                          \
    inline void name(ub_addr8_t dst, ub_addr8_t src, CUBEGROUP_BYTE repeat, CUBEGROUP_WORD dstStride,                \
                     CUBEGROUP_WORD srcStride, CUBEGROUP_HERE) {                                                     \
        using namespace ::cubegroup::detail;                                                                         \
        RunRawBlockTranspose(::cubegroup::ElementType::type, {#name, RawSpelling::spelling, at, RawRepeats(repeat)}, \
                             {dst, src, dstStride, srcStride});                                                      \
    }

#define CUBEGROUP_RAW_BYTE_TRANSPOSE(name, spelling)                                                                  \
    inline void name(ub_addr8_t dst, ub_addr8_t src, CUBEGROUP_BYTE repeat, CUBEGROUP_WORD dstStride,                 \
                     CUBEGROUP_WORD srcStride, bool dstHighHalf, bool srcHighHalf, CUBEGROUP_HERE) {                  \
        using namespace ::cubegroup::detail;                                                                          \
        RunRawBlockTranspose(::cubegroup::ElementType::Uint8, {#name, RawSpelling::spelling, at, RawRepeats(repeat)}, \
                             {dst, src, dstStride, srcStride, dstHighHalf, srcHighHalf});                             \
    }

#define CUBEGROUP_RAW_SORT(name, spelling)                                                         \
    template <class Dst, class Src, class Indices, CUBEGROUP_RAW_ELEMENTS>                         \
    void name(Dst&& dst, Src&& scores, Indices&& indices, CUBEGROUP_BYTE repeat, CUBEGROUP_HERE) { \
        using namespace ::cubegroup::detail;                                                       \
        RunRaw(RowFor<VectorOp::Sort32, Result>(),                                                 \
               {#name, RawSpelling::spelling, at, RawRepeats(repeat), RawTensor<Result>(dst),      \
                RawTensor<Result>(scores), RawTensor<uint32_t>(indices)});                         \
    }

#define CUBEGROUP_RAW_MERGE(name, spelling)                                                                          \
    template <class Dst, class T>                                                                                    \
    void name(Dst&& dst, T* const* lists, CUBEGROUP_BYTE repeat, CUBEGROUP_WORD length0, CUBEGROUP_WORD length1,     \
              CUBEGROUP_WORD length2, CUBEGROUP_WORD length3, bool stopsEarly, uint8_t validLists, CUBEGROUP_HERE) { \
        using namespace ::cubegroup::detail;                                                                         \
        static_assert(CheckDomain<Domain::Floats, T>());                                                             \
        RunRawMerge({#name, RawSpelling::spelling, at, RawRepeats(repeat), RawTensor<T>(dst)},                       \
                    {lists[0], lists[1], lists[2], lists[3]}, {length0, length1, length2, length3}, stopsEarly,      \
                    validLists);                                                                                     \
    }

#define CUBEGROUP_RAW_GATHER_MASK(name, spelling)                                                                 \
    template <class Dst, class Src, class Bits, CUBEGROUP_RAW_ELEMENTS>                                           \
    void name(Dst&& dst, Src&& src, Bits&& bits, CUBEGROUP_WORD repeat, CUBEGROUP_BYTE srcBlock, uint8_t pattern, \
              CUBEGROUP_WORD srcRepeat, CUBEGROUP_BYTE bitsRepeat, CUBEGROUP_HERE) {                              \
        using namespace ::cubegroup::detail;                                                                      \
        RunRawGatherMask({#name, RawSpelling::spelling, at, RawRepeats(repeat), RawTensor<Result>(dst),           \
                          RawTensor<Result>(src, srcBlock, srcRepeat), RawTensor<Result>(bits, 1, bitsRepeat)},   \
                         pattern);                                                                                \
    }

// clang-format off
/// Applies X to each rounding that a pair of types has: its C name, its intrinsic, the two types and the mode.
#define CUBEGROUP_RAW_UNROUNDED(X, pair, raw, To, From) X(asc_##pair, vconv_##raw, To, From, CAST_NONE)
#define CUBEGROUP_RAW_ROUNDED(X, pair, raw, To, From) \
    X(asc_##pair##_rn, vconv_##raw##r, To, From, CAST_RINT) \
    X(asc_##pair##_rna, vconv_##raw##a, To, From, CAST_ROUND) \
    X(asc_##pair##_rd, vconv_##raw##f, To, From, CAST_FLOOR) \
    X(asc_##pair##_ru, vconv_##raw##c, To, From, CAST_CEIL) \
    X(asc_##pair##_rz, vconv_##raw##z, To, From, CAST_TRUNC)
#define CUBEGROUP_RAW_EITHER(...) CUBEGROUP_RAW_UNROUNDED(__VA_ARGS__) CUBEGROUP_RAW_ROUNDED(__VA_ARGS__)

#define CUBEGROUP_FOR_EACH_RAW_CAST(X) \
    CUBEGROUP_RAW_UNROUNDED(X, bfloat162float, bf162f32, float,            bfloat16_t) \
    CUBEGROUP_RAW_ROUNDED(X,   bfloat162int32, bf162s32, int32_t,          bfloat16_t) \
    CUBEGROUP_RAW_ROUNDED(X,   float2bfloat16, f322bf16, bfloat16_t,       float) \
    CUBEGROUP_RAW_ROUNDED(X,   float2float,    f322f32,  float,            float) \
    CUBEGROUP_RAW_EITHER(X,    float2half,     f322f16,  half,             float) \
    CUBEGROUP_RAW_ROUNDED(X,   float2int16,    f322s16,  int16_t,          float) \
    CUBEGROUP_RAW_ROUNDED(X,   float2int32,    f322s32,  int32_t,          float) \
    CUBEGROUP_RAW_ROUNDED(X,   float2int64,    f322s64,  int64_t,          float) \
    CUBEGROUP_RAW_UNROUNDED(X, half2float,     f162f32,  float,            half) \
    CUBEGROUP_RAW_EITHER(X,    half2int4,      f162s4,   AscendC::int4b_t, half) \
    CUBEGROUP_RAW_EITHER(X,    half2int8,      f162s8,   int8_t,           half) \
    CUBEGROUP_RAW_EITHER(X,    half2uint8,     f162u8,   uint8_t,          half) \
    CUBEGROUP_RAW_ROUNDED(X,   half2int16,     f162s16,  int16_t,          half) \
    CUBEGROUP_RAW_ROUNDED(X,   half2int32,     f162s32,  int32_t,          half) \
    CUBEGROUP_RAW_UNROUNDED(X, int42half,      s42f16,   half,             AscendC::int4b_t) \
    CUBEGROUP_RAW_UNROUNDED(X, int82half,      s82f16,   half,             int8_t) \
    CUBEGROUP_RAW_UNROUNDED(X, uint82half,     u82f16,   half,             uint8_t) \
    CUBEGROUP_RAW_EITHER(X,    int162half,     s162f16,  half,             int16_t) \
    CUBEGROUP_RAW_UNROUNDED(X, int162float,    s162f32,  float,            int16_t) \
    CUBEGROUP_RAW_EITHER(X,    int322float,    s322f32,  float,            int32_t) \
    CUBEGROUP_RAW_UNROUNDED(X, int322int16,    s322s16,  int16_t,          int32_t) \
    CUBEGROUP_RAW_UNROUNDED(X, int322int64,    s322s64,  int64_t,          int32_t) \
    CUBEGROUP_RAW_ROUNDED(X,   int642float,    s642f32,  float,            int64_t) \
    CUBEGROUP_RAW_UNROUNDED(X, int642int32,    s642s32,  int32_t,          int64_t) \
    X(asc_float2half_ro, vconv_f322f16o, half, float, CAST_ODD) \
    X(asc_deq_int322half, vconv_deq, half, int32_t, CAST_NONE)

/// The casts from int16_t to half a block of bytes: whether the scales are in UB, and whether it is the second half.
#define CUBEGROUP_FOR_EACH_RAW_DEQUANT(X) \
    X(asc_deq_int162b8_l,  vconv_deqs162b8l,  false, false) \
    X(asc_deq_int162b8_h,  vconv_deqs162b8h,  false, true) \
    X(asc_vdeq_int162b8_l, vconv_vdeqs162b8l, true,  false) \
    X(asc_vdeq_int162b8_h, vconv_vdeqs162b8h, true,  true)
// clang-format on
