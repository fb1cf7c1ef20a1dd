// The compiler's intrinsics for copies to and from UB. Their `sid` argument has no effect, as on these chips.
#pragma once

#include "cubegroup/core/copy.h"
#include "cubegroup/intrinsics/forms.h"

namespace cubegroup::detail {

enum class UbRoute : uint8_t { GmToUb, UbToGm, UbToUb };

struct IntrinsicCopy {
    const char* name;
    UbRoute route;
    const volatile void* dst;
    const volatile void* src;
    SourceLine at;
};

/// The length and the gaps count blocks.
void CopyRawBlocks(const IntrinsicCopy& copy, uint64_t bursts, uint64_t length, uint64_t srcGap, uint64_t dstGap);
/// `rows` has the units of DataCopyPad: bytes, but blocks for the gap in UB.
void CopyRawPadded(const IntrinsicCopy& copy, CopyRows rows, const CopyPadding& padding);
/// Keeps the type that was last set.
void SetCopyAtomicOp(AtomicOp op, SourceLine at);

}  // namespace cubegroup::detail

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

#define CUBEGROUP_BLOCK_COPY_INTRINSIC(name, route)                                                         \
    inline void name(volatile void* dst, const volatile void* src, uint8_t /*sid*/, CUBEGROUP_WORD bursts,  \
                     CUBEGROUP_WORD length, CUBEGROUP_WORD srcGap, CUBEGROUP_WORD dstGap, CUBEGROUP_HERE) { \
        using namespace cubegroup::detail;                                                                  \
        CopyRawBlocks({#name, UbRoute::route, dst, src, at}, bursts, length, srcGap, dstGap);               \
    }

/// DataCopy's rows of blocks.
CUBEGROUP_BLOCK_COPY_INTRINSIC(copy_gm_to_ubuf, GmToUb)
CUBEGROUP_BLOCK_COPY_INTRINSIC(copy_ubuf_to_gm, UbToGm)
CUBEGROUP_BLOCK_COPY_INTRINSIC(copy_ubuf_to_ubuf, UbToUb)

#define CUBEGROUP_PADDED_COPY_INTRINSIC(name, route, elementBytes)                                                \
    inline void name(volatile void* dst, const volatile void* src, uint8_t /*sid*/, CUBEGROUP_WORD bursts,        \
                     uint32_t bytes, CUBEGROUP_BYTE left, CUBEGROUP_BYTE right, uint32_t srcGap, uint32_t dstGap, \
                     CUBEGROUP_HERE) {                                                                            \
        using namespace cubegroup::detail;                                                                        \
        CopyRawPadded({#name, UbRoute::route, dst, src, at}, {bursts, bytes, srcGap, dstGap},                     \
                      {elementBytes, left, right});                                                               \
    }

/// DataCopyPad's rows of any length, padded with elements of 8, 16 or 32 bits.
CUBEGROUP_PADDED_COPY_INTRINSIC(copy_gm_to_ubuf_align_b8, GmToUb, 1)
CUBEGROUP_PADDED_COPY_INTRINSIC(copy_gm_to_ubuf_align_b16, GmToUb, 2)
CUBEGROUP_PADDED_COPY_INTRINSIC(copy_gm_to_ubuf_align_b32, GmToUb, 4)
CUBEGROUP_PADDED_COPY_INTRINSIC(copy_ubuf_to_gm_align_b8, UbToGm, 1)
CUBEGROUP_PADDED_COPY_INTRINSIC(copy_ubuf_to_gm_align_b16, UbToGm, 2)
CUBEGROUP_PADDED_COPY_INTRINSIC(copy_ubuf_to_gm_align_b32, UbToGm, 4)

/// The bits that they pad with.
inline void set_mov_pad_val(uint64_t bits, CUBEGROUP_HERE) {
    cubegroup::detail::SetCopyPadValue(bits, at);
}

#define CUBEGROUP_ATOMIC_OP_INTRINSIC(name, Op)                                  \
    inline void name(CUBEGROUP_HERE) {                                           \
        cubegroup::detail::SetCopyAtomicOp(cubegroup::detail::AtomicOp::Op, at); \
    }
#define CUBEGROUP_ATOMIC_TYPE_INTRINSIC(name, T) \
    inline void name(CUBEGROUP_HERE) {           \
        AscendC::SetAtomicType<T>(at);           \
    }

/// How later copies to GM combine with what is there, and as which type.
CUBEGROUP_ATOMIC_OP_INTRINSIC(set_atomic_none, None)
CUBEGROUP_ATOMIC_OP_INTRINSIC(set_atomic_add, Add)
CUBEGROUP_ATOMIC_OP_INTRINSIC(set_atomic_max, Max)
CUBEGROUP_ATOMIC_OP_INTRINSIC(set_atomic_min, Min)
CUBEGROUP_ATOMIC_TYPE_INTRINSIC(set_atomic_f32, float)
CUBEGROUP_ATOMIC_TYPE_INTRINSIC(set_atomic_f16, half)
CUBEGROUP_ATOMIC_TYPE_INTRINSIC(set_atomic_bf16, bfloat16_t)
CUBEGROUP_ATOMIC_TYPE_INTRINSIC(set_atomic_s32, int32_t)
CUBEGROUP_ATOMIC_TYPE_INTRINSIC(set_atomic_s16, int16_t)
CUBEGROUP_ATOMIC_TYPE_INTRINSIC(set_atomic_s8, int8_t)

// NOLINTEND(readability-identifier-naming)

#undef CUBEGROUP_BLOCK_COPY_INTRINSIC
#undef CUBEGROUP_PADDED_COPY_INTRINSIC
#undef CUBEGROUP_ATOMIC_OP_INTRINSIC
#undef CUBEGROUP_ATOMIC_TYPE_INTRINSIC
