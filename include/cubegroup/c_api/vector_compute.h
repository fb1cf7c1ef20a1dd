// The C API's vector calls, over the loops of the C++ ones. The elementwise ones come from vector/operations.h.
//
// Most have three forms: the first `count` elements; strided repeats under the mask register; and `_sync`, which is the
// first form and then a barrier of every pipe.
#pragma once

#include "cubegroup/intrinsics/vector.h"

using AscendC::int4b_t;

inline constexpr int32_t ASC_C_API_MRGSORT_ELEMENT_LEN = 4;
inline constexpr int32_t ASC_VDEQ_SIZE = AscendC::VDEQ_TENSOR_SIZE;

#define CUBEGROUP_C_THREE_FORMS(form, name, ...)                                     \
    CUBEGROUP_RAW_##form##_COUNT(name, C, __VA_ARGS__) CUBEGROUP_RAW_##form##_COUNT( \
        name##_sync, CWithSync, __VA_ARGS__) CUBEGROUP_RAW_##form##_REPEATS(name, C, __VA_ARGS__)

/// For a macro that takes a name and a spelling first.
#define CUBEGROUP_C_WITH_SYNC(Define, name, ...) \
    Define(name, C __VA_OPT__(, ) __VA_ARGS__) Define(name##_sync, CWithSync __VA_OPT__(, ) __VA_ARGS__)

// Elementwise calls.

#define CUBEGROUP_RAW_FILL_COUNT(name, spelling, Op)                                                      \
    template <class Dst, class T = ::cubegroup::detail::ElementOfEither<Dst>>                             \
    void name(Dst&& dst, std::type_identity_t<T> value, uint32_t count, CUBEGROUP_HERE) {                 \
        using namespace ::cubegroup::detail;                                                              \
        RunRaw(RowFor<VectorOp::Op, T>(),                                                                 \
               {#name, RawSpelling::spelling, at, RawCount(count), RawTensor<T>(dst), RawScalar(value)}); \
    }
#define CUBEGROUP_RAW_FILL_REPEATS(name, spelling, Op)                                                  \
    template <class Dst, class T = ::cubegroup::detail::ElementOfEither<Dst>>                           \
    void name(Dst&& dst, std::type_identity_t<T> value, CUBEGROUP_BYTE repeat, CUBEGROUP_WORD dstBlock, \
              CUBEGROUP_WORD dstRepeat, CUBEGROUP_HERE) {                                               \
        using namespace ::cubegroup::detail;                                                            \
        RunRaw(RowFor<VectorOp::Op, T>(), {#name, RawSpelling::spelling, at, RawRepeats(repeat),        \
                                           RawTensor<T>(dst, dstBlock, dstRepeat), RawScalar(value)});  \
    }

#define CUBEGROUP_C_ROW(form, name, Op) \
    CUBEGROUP_C_THREE_FORMS(form, name, Result, Source, RowFor<VectorOp::Op, Result, Source>())

// One for each form of the table.
#define CUBEGROUP_C_FORM_Binary(name, Op) CUBEGROUP_C_ROW(BINARY, name, Op)
#define CUBEGROUP_C_FORM_MixedBinary(name, Op) CUBEGROUP_C_ROW(BINARY, name, Op)
#define CUBEGROUP_C_FORM_Scalar(name, Op) CUBEGROUP_C_ROW(SCALAR, name, Op)
#define CUBEGROUP_C_FORM_MixedScalar(name, Op) CUBEGROUP_C_ROW(SCALAR, name, Op)
#define CUBEGROUP_C_FORM_Unary(name, Op) CUBEGROUP_C_ROW(UNARY, name, Op)
#define CUBEGROUP_C_FORM_Fill(name, Op) CUBEGROUP_C_THREE_FORMS(FILL, name, Op)

#define CUBEGROUP_C_CALLS_IF_NAMED(Op, form, ...) __VA_OPT__(CUBEGROUP_C_FORM_##form(__VA_ARGS__, Op))
#define CUBEGROUP_DECLARE_C_CALLS(Op, form, cName, ...) CUBEGROUP_C_CALLS_IF_NAMED(Op, form, cName)

CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_DECLARE_C_CALLS)
CUBEGROUP_C_ROW(SCALAR, asc_shiftright_round, ShiftRightRound)
CUBEGROUP_C_ROW(UNARY, asc_copy, Copy)
CUBEGROUP_C_WITH_SYNC(CUBEGROUP_RAW_BROADCAST, asc_brcb)

/// The mask of the repeat forms: a bit for each lane, or after asc_set_mask_count a number of elements in `low`.
inline void asc_set_vector_mask(uint64_t high, uint64_t low, CUBEGROUP_HERE) {
    set_vector_mask(high, low, at);
}
inline void asc_set_mask_count(CUBEGROUP_HERE) {
    set_mask_count(at);
}
inline void asc_set_mask_norm(CUBEGROUP_HERE) {
    set_mask_norm(at);
}

// Casts.

#define CUBEGROUP_C_CAST(name, intrinsic, To, From, mode) \
    CUBEGROUP_C_THREE_FORMS(UNARY, name, To, From, {VectorOp::Cast, AscendC::RoundMode::mode})
#define CUBEGROUP_C_DEQUANT(name, intrinsic, scalesAreInUb, toSecondHalf) \
    CUBEGROUP_C_THREE_FORMS(UNARY, name, Result, int16_t,                 \
                            {.op = VectorOp::CastDequant, .dequant = {scalesAreInUb, toSecondHalf}})

CUBEGROUP_FOR_EACH_RAW_CAST(CUBEGROUP_C_CAST)
CUBEGROUP_FOR_EACH_RAW_DEQUANT(CUBEGROUP_C_DEQUANT)
CUBEGROUP_C_THREE_FORMS(BINARY, asc_mul_cast_half2int8, int8_t, half, {VectorOp::MulCast})
CUBEGROUP_C_THREE_FORMS(BINARY, asc_mul_cast_half2uint8, uint8_t, half, {VectorOp::MulCast})

/// The three forms of SetDeqScale.
inline void asc_set_deq_scale(half scale, CUBEGROUP_HERE) {
    AscendC::SetDeqScale(scale, at);
}
inline void asc_set_deq_scale(float scale, int16_t offset, bool isSigned, CUBEGROUP_HERE) {
    AscendC::SetDeqScale(scale, offset, isSigned, at);
}
template <class Room>
void asc_set_deq_scale(Room&& room, const float* scales, const int16_t* offsets, const bool* areSigned,
                       CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    SetRawDequantScales({"asc_set_deq_scale", RawSpelling::C, at, {}, RawTensor<uint64_t>(room)},
                        {scales, offsets, areSigned});
}

// Compares.

#define CUBEGROUP_C_COMPARE_TENSORS(name, spelling, mode) CUBEGROUP_RAW_COMPARE(BINARY, name, spelling, mode)
#define CUBEGROUP_C_COMPARE_SCALAR(name, spelling, mode) CUBEGROUP_RAW_COMPARE(SCALAR, name, spelling, mode)
#define CUBEGROUP_C_COMPARES(test, mode)                                         \
    CUBEGROUP_C_WITH_SYNC(CUBEGROUP_RAW_COMPARE_INTO_REGISTER, asc_##test, mode) \
    CUBEGROUP_C_WITH_SYNC(CUBEGROUP_C_COMPARE_TENSORS, asc_##test, mode)         \
    CUBEGROUP_C_WITH_SYNC(CUBEGROUP_C_COMPARE_SCALAR, asc_##test##_scalar, mode)

/// `asc_lt` with no `dst` compares one repeat into the compare register. Likewise eq, ne, le, gt and ge.
CUBEGROUP_FOR_EACH_RAW_TEST(CUBEGROUP_C_COMPARES)

/// Each repeat takes `src0` where the compare register has a 1, and else `src1`.
CUBEGROUP_C_ROW(BINARY, asc_select, Select)

/// Move the compare register's 16 bytes.
inline void asc_set_cmp_mask(const void* src, CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    MoveRawCompareBits(
        {.name = "asc_set_cmp_mask", .spelling = RawSpelling::C, .at = at, .a = RawTensor<uint8_t>(src)});
}
inline void asc_get_cmp_mask(void* dst, CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    MoveRawCompareBits({"asc_get_cmp_mask", RawSpelling::C, at, {}, RawTensor<uint8_t>(dst)});
}

// Reductions.

#define CUBEGROUP_RAW_REDUCE_COUNT(name, spelling, ...)                                                       \
    template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>                                                   \
    void name(Dst&& dst, Src&& src, uint32_t count, CUBEGROUP_HERE) {                                         \
        using namespace ::cubegroup::detail;                                                                  \
        static_assert(CheckDomain<Domain::Floats, Result>());                                                 \
        RunRaw(__VA_ARGS__, {#name, RawSpelling::spelling, at, RawCount(count), RawTensor<Result>(dst, 1, 1), \
                             RawTensor<Result>(src)});                                                        \
    }
#define CUBEGROUP_C_REDUCE(name, Op, type, order) \
    CUBEGROUP_C_THREE_FORMS(                      \
        REDUCE, name, {.op = VectorOp::Op, .reduction = {AscendC::ReduceType::type, AscendC::ReduceOrder::order}})
#define CUBEGROUP_C_EXTREMES(word, type)                                                              \
    CUBEGROUP_C_REDUCE(asc_datablock_reduce_##word, ReduceDataBlock, type, ORDER_ONLY_VALUE)          \
    CUBEGROUP_C_REDUCE(asc_repeat_reduce_##word##_value_index, ReduceRepeat, type, ORDER_VALUE_INDEX) \
    CUBEGROUP_C_REDUCE(asc_repeat_reduce_##word##_index_value, ReduceRepeat, type, ORDER_INDEX_VALUE) \
    CUBEGROUP_C_REDUCE(asc_repeat_reduce_##word##_only_value, ReduceRepeat, type, ORDER_ONLY_VALUE)   \
    CUBEGROUP_C_REDUCE(asc_repeat_reduce_##word##_only_index, ReduceRepeat, type, ORDER_ONLY_INDEX)   \
    template <class T>                                                                                \
    void asc_get_reduce_##word##_cnt(T& value, uint32_t& index, CUBEGROUP_HERE) {                     \
        const cubegroup::detail::ReducedValues values = cubegroup::detail::ReadReducedValues(at);     \
        value = static_cast<T>(values.extreme);                                                       \
        index = values.extremeIndex;                                                                  \
    }

CUBEGROUP_C_REDUCE(asc_pair_reduce_sum, ReducePairElem, SUM, ORDER_ONLY_VALUE)
CUBEGROUP_C_REDUCE(asc_datablock_reduce_sum, ReduceDataBlock, SUM, ORDER_ONLY_VALUE)
CUBEGROUP_C_REDUCE(asc_repeat_reduce_sum, ReduceRepeat, SUM, ORDER_ONLY_VALUE)
CUBEGROUP_C_EXTREMES(max, MAX)
CUBEGROUP_C_EXTREMES(min, MIN)

/// The bits of the last sum.
inline int64_t asc_get_acc_val(CUBEGROUP_HERE) {
    return get_acc_val(at);
}

// Gathers, transposes and sorts.

#define CUBEGROUP_C_GATHER_COUNT(name, spelling)                                                               \
    template <class Dst, class Src, class Offsets, CUBEGROUP_RAW_ELEMENTS>                                     \
    void name(Dst&& dst, Src&& src, Offsets&& offsets, uint32_t count, CUBEGROUP_HERE) {                       \
        using namespace ::cubegroup::detail;                                                                   \
        RunRaw({VectorOp::Gather}, {#name, RawSpelling::spelling, at, RawCount(count), RawTensor<Result>(dst), \
                                    RawTensor<Result>(src), RawTensor<uint32_t>(offsets)});                    \
    }
#define CUBEGROUP_C_GATHER_BLOCKS(name, spelling)                                                                  \
    template <class Dst, class Src, class Offsets, CUBEGROUP_RAW_ELEMENTS>                                         \
    void name(Dst&& dst, Src&& src, Offsets&& offsets, CUBEGROUP_WORD dstRepeat, CUBEGROUP_BYTE dstBlock,          \
              CUBEGROUP_BYTE repeat, CUBEGROUP_HERE) {                                                             \
        using namespace ::cubegroup::detail;                                                                       \
        RunRaw({VectorOp::Gatherb},                                                                                \
               {#name, RawSpelling::spelling, at, RawRepeats(repeat), RawTensor<Result>(dst, dstBlock, dstRepeat), \
                RawTensor<Result>(src), RawTensor<uint32_t>(offsets)});                                            \
    }
#define CUBEGROUP_C_GATHER_MASK_COUNT(name, spelling)                                                \
    template <class Dst, class Src, class Bits, CUBEGROUP_RAW_ELEMENTS>                              \
    void name(Dst&& dst, Src&& src, Bits&& bits, uint32_t count, CUBEGROUP_HERE) {                   \
        using namespace ::cubegroup::detail;                                                         \
        RunRawGatherMask({#name, RawSpelling::spelling, at, RawCount(count), RawTensor<Result>(dst), \
                          RawTensor<Result>(src, 1, 0), RawTensor<Result>(bits, 1, 0)},              \
                         0);                                                                         \
    }

/// The offsets count bytes from `src`.
CUBEGROUP_C_WITH_SYNC(CUBEGROUP_C_GATHER_COUNT, asc_gather)
template <class Dst, class Src, class Offsets, CUBEGROUP_RAW_ELEMENTS>
void asc_gather(Dst&& dst, Src&& src, Offsets&& offsets, CUBEGROUP_WORD dstRepeat, CUBEGROUP_BYTE repeat,
                CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    RunRaw({VectorOp::Gather},
           {"asc_gather", RawSpelling::C, at, RawRepeats(repeat), RawTensor<Result>(dst, 1, dstRepeat),
            RawTensor<Result>(src), RawTensor<uint32_t>(offsets)});
}
CUBEGROUP_C_WITH_SYNC(CUBEGROUP_C_GATHER_BLOCKS, asc_gather_datablock)

/// GatherMask. asc_get_rsvd_count then gives the number of elements that it kept.
CUBEGROUP_C_WITH_SYNC(CUBEGROUP_C_GATHER_MASK_COUNT, asc_reduce)
CUBEGROUP_RAW_GATHER_MASK(asc_reduce, C)
inline int64_t asc_get_rsvd_count(CUBEGROUP_HERE) {
    return get_rsvd_cnt(at);
}

/// The same by the bits of `src1`. The result is packed, and a repeat's bits lie in one block, so three strides have no
/// effect.
template <class Dst, class Src, class Bits, CUBEGROUP_RAW_ELEMENTS>
void asc_squeeze(Dst&& dst, Src&& src0, Bits&& src1, CUBEGROUP_BYTE repeat, uint8_t /*dstBlock*/,
                 CUBEGROUP_BYTE src0Block, uint8_t /*src1Block*/, uint8_t /*dstRepeat*/, CUBEGROUP_BYTE src0Repeat,
                 CUBEGROUP_BYTE src1Repeat, CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    RunRawGatherMask({"asc_squeeze", RawSpelling::C, at, RawRepeats(repeat), RawTensor<Result>(dst),
                      RawTensor<Result>(src0, src0Block, src0Repeat), RawTensor<Result>(src1, 1, src1Repeat)},
                     0);
}

CUBEGROUP_C_WITH_SYNC(CUBEGROUP_RAW_TRANSPOSE, asc_transpose)

/// TransDataTo5HD, whose lists are in pairs of address registers. asc_set_va_reg fills one with eight pointers.
CUBEGROUP_C_WITH_SYNC(CUBEGROUP_RAW_BYTE_TRANSPOSE, asc_transto5hd_b8)
CUBEGROUP_C_WITH_SYNC(CUBEGROUP_RAW_BLOCK_TRANSPOSE, asc_transto5hd_b16, Uint16)
CUBEGROUP_C_WITH_SYNC(CUBEGROUP_RAW_BLOCK_TRANSPOSE, asc_transto5hd_b32, Uint32)
template <class T>
void asc_set_va_reg(ub_addr8_t list, T* const* pointers, CUBEGROUP_HERE) {
    cubegroup::detail::SetAddressList(list, pointers, at);
}

/// Sort32, MrgSort and GetMrgSortResult.
CUBEGROUP_C_WITH_SYNC(CUBEGROUP_RAW_SORT, asc_bitsort)
CUBEGROUP_C_WITH_SYNC(CUBEGROUP_RAW_MERGE, asc_mrgsort4)
inline void asc_get_vms4_sr(uint16_t* counts, CUBEGROUP_HERE) {
    const uint64_t packed = cubegroup::detail::MergedCounts(at);
    std::memcpy(counts, &packed, sizeof(packed));
}
