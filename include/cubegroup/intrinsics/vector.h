// The compiler's vector intrinsics. Each works repeat by repeat under the mask register, like the C API's repeat forms.
#pragma once

#include "cubegroup/intrinsics/forms.h"
#include "cubegroup/vector/mask.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

#define CUBEGROUP_INTRINSIC(form, name, Op) \
    CUBEGROUP_RAW_##form##_REPEATS(name, Intrinsic, Result, Source, RowFor<VectorOp::Op, Result, Source>())

CUBEGROUP_INTRINSIC(BINARY, vadd, Add)
CUBEGROUP_INTRINSIC(BINARY, vsub, Sub)
CUBEGROUP_INTRINSIC(BINARY, vmul, Mul)
CUBEGROUP_INTRINSIC(BINARY, vdiv, Div)
CUBEGROUP_INTRINSIC(BINARY, vmax, Max)
CUBEGROUP_INTRINSIC(BINARY, vmin, Min)
CUBEGROUP_INTRINSIC(BINARY, vand, And)
CUBEGROUP_INTRINSIC(BINARY, vor, Or)
CUBEGROUP_INTRINSIC(BINARY, vaddrelu, AddRelu)
CUBEGROUP_INTRINSIC(BINARY, vsubrelu, SubRelu)
CUBEGROUP_INTRINSIC(BINARY, vmla, MulAddDst)
CUBEGROUP_INTRINSIC(BINARY, vmadd, FusedMulAdd)
CUBEGROUP_INTRINSIC(BINARY, vmaddrelu, MulAddRelu)
CUBEGROUP_INTRINSIC(SCALAR, vadds, Adds)
CUBEGROUP_INTRINSIC(SCALAR, vmuls, Muls)
CUBEGROUP_INTRINSIC(SCALAR, vmaxs, Maxs)
CUBEGROUP_INTRINSIC(SCALAR, vmins, Mins)
CUBEGROUP_INTRINSIC(SCALAR, vlrelu, LeakyRelu)
CUBEGROUP_INTRINSIC(SCALAR, vaxpy, Axpy)
CUBEGROUP_INTRINSIC(SCALAR, vshl, ShiftLeft)
CUBEGROUP_INTRINSIC(SCALAR, vshr, ShiftRight)
CUBEGROUP_INTRINSIC(UNARY, vrelu, Relu)
CUBEGROUP_INTRINSIC(UNARY, vabs, Abs)
CUBEGROUP_INTRINSIC(UNARY, vnot, Not)
CUBEGROUP_INTRINSIC(UNARY, vexp, Exp)
CUBEGROUP_INTRINSIC(UNARY, vln, Ln)
CUBEGROUP_INTRINSIC(UNARY, vsqrt, Sqrt)
CUBEGROUP_INTRINSIC(UNARY, vrsqrt, Rsqrt)
CUBEGROUP_INTRINSIC(UNARY, vrec, Reciprocal)
CUBEGROUP_INTRINSIC(UNARY, vcopy, Copy)

#undef CUBEGROUP_INTRINSIC

/// With `rounds`, a signed element gets back the last bit that was shifted out.
template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>
void vshr(Dst&& dst, Src&& src, std::type_identity_t<Result> distance, CUBEGROUP_RAW_UNARY_STRIDES, bool rounds,
          CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    RunRaw(rounds && std::is_signed_v<Result> ? RowFor<VectorOp::ShiftRightRound, Result>()
                                              : RowFor<VectorOp::ShiftRight, Result>(),
           {"vshr", RawSpelling::Intrinsic, at, RawRepeats(repeat), RawTensor<Result>(dst, dstBlock, dstRepeat),
            RawTensor<Result>(src, srcBlock, srcRepeat), RawScalar(distance)});
}

/// It has no source, so the source's strides have no effect.
template <class Dst, class T = cubegroup::detail::ElementOfEither<Dst>>
void vector_dup(Dst&& dst, std::type_identity_t<T> value, CUBEGROUP_BYTE repeat, CUBEGROUP_WORD dstBlock,
                uint16_t /*srcBlock*/, CUBEGROUP_WORD dstRepeat, uint16_t /*srcRepeat*/, CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    RunRaw({VectorOp::Duplicate}, {"vector_dup", RawSpelling::Intrinsic, at, RawRepeats(repeat),
                                   RawTensor<T>(dst, dstBlock, dstRepeat), RawScalar(value)});
}

CUBEGROUP_RAW_BROADCAST(vbrcb, Intrinsic)

// Casts.

#define CUBEGROUP_CAST_INTRINSIC(cName, name, To, From, mode) \
    CUBEGROUP_RAW_UNARY_REPEATS(name, Intrinsic, To, From, {VectorOp::Cast, AscendC::RoundMode::mode})
#define CUBEGROUP_DEQUANT_INTRINSIC(cName, name, scalesAreInUb, toSecondHalf) \
    CUBEGROUP_RAW_UNARY_REPEATS(name, Intrinsic, Result, int16_t,             \
                                {.op = VectorOp::CastDequant, .dequant = {scalesAreInUb, toSecondHalf}})

CUBEGROUP_FOR_EACH_RAW_CAST(CUBEGROUP_CAST_INTRINSIC)
CUBEGROUP_FOR_EACH_RAW_DEQUANT(CUBEGROUP_DEQUANT_INTRINSIC)
CUBEGROUP_RAW_BINARY_REPEATS(vmulconv_f162s8, Intrinsic, int8_t, half, {VectorOp::MulCast})
CUBEGROUP_RAW_BINARY_REPEATS(vmulconv_f162u8, Intrinsic, uint8_t, half, {VectorOp::MulCast})

#undef CUBEGROUP_CAST_INTRINSIC
#undef CUBEGROUP_DEQUANT_INTRINSIC

/// The factor of vconv_deq, or the packed scale of the other dequantising casts.
inline void set_deqscale(half scale, CUBEGROUP_HERE) {
    cubegroup::detail::SetDequantRegister(scale.Bits(), at);
}
template <class Bits, std::enable_if_t<std::is_integral_v<Bits>, int> = 0>
void set_deqscale(Bits bits, CUBEGROUP_HERE) {
    cubegroup::detail::SetDequantRegister(static_cast<uint64_t>(bits), at);
}

// Compares.

#define CUBEGROUP_COMPARE_INTRINSICS(test, mode)                      \
    CUBEGROUP_RAW_COMPARE_INTO_REGISTER(vcmp_##test, Intrinsic, mode) \
    CUBEGROUP_RAW_COMPARE(BINARY, vcmpv_##test, Intrinsic, mode)      \
    CUBEGROUP_RAW_COMPARE(SCALAR, vcmpvs_##test, Intrinsic, mode)

CUBEGROUP_FOR_EACH_RAW_TEST(CUBEGROUP_COMPARE_INTRINSICS)

#undef CUBEGROUP_COMPARE_INTRINSICS

/// In mode 0 the compare register holds the bits, and in mode 2 their address. In mode 1 it holds the scalar, and
/// `src1` the bits.
template <class Dst, class Src, class Src1, CUBEGROUP_RAW_ELEMENTS>
void vsel(Dst&& dst, Src&& src0, Src1&& src1, CUBEGROUP_RAW_BINARY_STRIDES, uint8_t mode = 0, CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    RunRaw({.op = VectorOp::Select, .selection = static_cast<AscendC::SELMODE>(mode)},
           {"vsel", RawSpelling::Intrinsic, at, RawRepeats(repeat), RawTensor<Result>(dst, dstBlock, dstRepeat),
            RawTensor<Result>(src0, src0Block, src0Repeat),
            RawTensor<Result>(static_cast<const void*>(src1), src1Block, src1Repeat)});
}

/// Move the compare register's 16 bytes.
inline void set_cmpmask(const void* src, CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    MoveRawCompareBits(
        {.name = "set_cmpmask", .spelling = RawSpelling::Intrinsic, .at = at, .a = RawTensor<uint8_t>(src)});
}
inline void get_cmpmask(void* dst, CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    MoveRawCompareBits({"get_cmpmask", RawSpelling::Intrinsic, at, {}, RawTensor<uint8_t>(dst)});
}

// Reductions.

/// What vcmax and vcmin store. It has the values of AscendC::ReduceOrder.
enum Order_t : uint8_t { VALUE_INDEX = 0, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

#define CUBEGROUP_REDUCE_INTRINSIC(name, Op, type) \
    CUBEGROUP_RAW_REDUCE_REPEATS(name, Intrinsic, {.op = VectorOp::Op, .reduction = {AscendC::ReduceType::type}})
#define CUBEGROUP_EXTREME_INTRINSIC(name, type)                                                                  \
    template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>                                                      \
    void name(Dst&& dst, Src&& src, CUBEGROUP_RAW_REDUCE_STRIDES, Order_t order = VALUE_INDEX, CUBEGROUP_HERE) { \
        using namespace cubegroup::detail;                                                                       \
        static_assert(CheckDomain<Domain::Floats, Result>());                                                    \
        RunRaw({.op = VectorOp::ReduceRepeat,                                                                    \
                .reduction = {AscendC::ReduceType::type, static_cast<AscendC::ReduceOrder>(order)}},             \
               CUBEGROUP_RAW_REDUCE_CALL(name, Intrinsic));                                                      \
    }

CUBEGROUP_REDUCE_INTRINSIC(vcpadd, ReducePairElem, SUM)
CUBEGROUP_REDUCE_INTRINSIC(vcgadd, ReduceDataBlock, SUM)
CUBEGROUP_REDUCE_INTRINSIC(vcgmax, ReduceDataBlock, MAX)
CUBEGROUP_REDUCE_INTRINSIC(vcgmin, ReduceDataBlock, MIN)
CUBEGROUP_EXTREME_INTRINSIC(vcmax, MAX)
CUBEGROUP_EXTREME_INTRINSIC(vcmin, MIN)

#undef CUBEGROUP_REDUCE_INTRINSIC
#undef CUBEGROUP_EXTREME_INTRINSIC

/// A sum for each repeat. With `onlyAccumulates` it leaves `dst` alone, and get_acc_val gives the sum of them all.
template <class Dst, class Src, CUBEGROUP_RAW_ELEMENTS>
void vcadd(Dst&& dst, Src&& src, CUBEGROUP_RAW_REDUCE_STRIDES, bool onlyAccumulates = false, CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    static_assert(CheckDomain<Domain::Floats, Result>());
    RunRaw({.op = VectorOp::ReduceRepeat, .reduction = {AscendC::ReduceType::SUM}, .onlyAccumulates = onlyAccumulates},
           CUBEGROUP_RAW_REDUCE_CALL(vcadd, Intrinsic));
}

/// The bits of the last sum.
inline int64_t get_acc_val(CUBEGROUP_HERE) {
    return static_cast<int64_t>(cubegroup::detail::AccumulatorBits(at));
}
/// The bits of the last maximum or minimum, and its index from bit 32.
inline int64_t get_max_min_cnt(CUBEGROUP_HERE) {
    return static_cast<int64_t>(cubegroup::detail::ExtremeBits(at));
}

// Gathers, transposes and sorts.

/// Each lane, or for vgatherb each block, comes from its offset past the address `base`.
template <class Dst, class Offsets, class T = cubegroup::detail::ElementOfEither<Dst>>
void vgather(Dst&& dst, Offsets&& offsets, uint32_t base, CUBEGROUP_WORD dstRepeat, CUBEGROUP_BYTE repeat,
             CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    RunRawGather(VectorOp::Gather,
                 {"vgather",
                  RawSpelling::Intrinsic,
                  at,
                  RawRepeats(repeat),
                  RawTensor<T>(dst, 1, dstRepeat),
                  {},
                  RawTensor<uint32_t>(offsets)},
                 base);
}
template <class Dst, class Offsets, class T = cubegroup::detail::ElementOfEither<Dst>>
void vgatherb(Dst&& dst, Offsets&& offsets, uint32_t base, CUBEGROUP_WORD dstRepeat, CUBEGROUP_BYTE dstBlock,
              CUBEGROUP_BYTE repeat, CUBEGROUP_HERE) {
    using namespace cubegroup::detail;
    RunRawGather(VectorOp::Gatherb,
                 {"vgatherb",
                  RawSpelling::Intrinsic,
                  at,
                  RawRepeats(repeat),
                  RawTensor<T>(dst, dstBlock, dstRepeat),
                  {},
                  RawTensor<uint32_t>(offsets)},
                 base);
}

/// GatherMask. get_rsvd_cnt then gives the number of elements that it kept.
CUBEGROUP_RAW_GATHER_MASK(vreducev2, Intrinsic)
inline int64_t get_rsvd_cnt(CUBEGROUP_HERE) {
    return cubegroup::detail::KeptElementCount(at);
}

CUBEGROUP_RAW_TRANSPOSE(vtranspose, Intrinsic)

/// TransDataTo5HD, whose lists are in pairs of address registers.
CUBEGROUP_RAW_BYTE_TRANSPOSE(scatter_vnchwconv_b8, Intrinsic)
CUBEGROUP_RAW_BLOCK_TRANSPOSE(scatter_vnchwconv_b16, Intrinsic, Uint16)
CUBEGROUP_RAW_BLOCK_TRANSPOSE(scatter_vnchwconv_b32, Intrinsic, Uint32)
inline void set_va_reg_sb(ub_addr8_t list, const uint64_t* addresses, CUBEGROUP_HERE) {
    cubegroup::detail::SetAddressList(list, addresses, at);
}

/// Sort32 and MrgSort.
CUBEGROUP_RAW_SORT(vbitsort, Intrinsic)
CUBEGROUP_RAW_MERGE(vmrgsort4, Intrinsic)

/// `lengths` has 16 bits for each list. `config` has the repeats in bits 0 to 7, the valid lists in 8 to 11, and in bit
/// 12 whether to stop when a list runs out.
template <class Dst, class T>
void vmrgsort4(Dst&& dst, T* const* lists, uint64_t lengths, uint64_t config, CUBEGROUP_HERE) {
    const auto length = [lengths](int list) { return static_cast<uint16_t>(lengths >> 16 * list); };
    vmrgsort4(dst, lists, static_cast<uint8_t>(config), length(0), length(1), length(2), length(3),
              (config >> 12 & 1) != 0, static_cast<uint8_t>(config >> 8 & 0xf), at);
}
/// How many entries the last merge took, in 16 bits for each list.
inline int64_t get_vms4_sr(CUBEGROUP_HERE) {
    return static_cast<int64_t>(cubegroup::detail::MergedCounts(at));
}

// The mask.

/// A bit for each lane, or after set_mask_count a number of elements in `low`.
inline void set_vector_mask(uint64_t high, uint64_t low, CUBEGROUP_HERE) {
    AscendC::SetVectorMask<half>(high, low, at);
}
inline void set_mask_count(CUBEGROUP_HERE) {
    AscendC::SetMaskCount(at);
}
inline void set_mask_norm(CUBEGROUP_HERE) {
    AscendC::SetMaskNorm(at);
}

// NOLINTEND(readability-identifier-naming)
