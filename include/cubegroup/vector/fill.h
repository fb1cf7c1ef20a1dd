// Vector calls that copy, spread or count. Duplicate is in arithmetic.h, with the other calls of the table.
#pragma once

#include <type_traits>

#include "cubegroup/vector/arithmetic.h"

namespace cubegroup::detail {

void RunCopy(const VectorCall& call, SourceLine at);

/// Each block of `call.dst` gets one element of `call.a`.
void RunBroadcast(const VectorCall& call, SourceLine at);

/// Whether a progression stops at its count, or goes on to the end of that block.
enum class ProgressionEnd : uint8_t { Count, Block };

/// Element i of `call.dst` gets the scalars a + i * b.
void RunProgression(const VectorCall& call, ProgressionEnd end, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// The strides of Copy, in blocks: between blocks, then between repeats. The first two are 0 unless they are given.
struct CopyRepeatParams {
    constexpr CopyRepeatParams() = default;
    constexpr CopyRepeatParams(cubegroup::detail::Narrow16 dstBlk, cubegroup::detail::Narrow16 srcBlk,
                               cubegroup::detail::Narrow16 dstRep = 8, cubegroup::detail::Narrow16 srcRep = 8)
        : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep) {}

    uint16_t dstStride = 0;
    uint16_t srcStride = 0;
    uint16_t dstRepeatSize = 8;
    uint16_t srcRepeatSize = 8;
};

/// Copies within UB, by elements and not by blocks. Only arch 3510 has this form, and there `isSetMask` has no effect.
template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunCopy({VectorOp::Copy, "Copy", FirstElements(count, isSetMask), dst, src}, at);
}

/// In counter mode, the count is of each repeat's elements, however many they are.
template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::MaskArgument mask,
          cubegroup::detail::Narrow8 repeatTime, const CopyRepeatParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunCopy({VectorOp::Copy,
             "Copy",
             Repeats(mask, repeatTime, isSetMask),
             {dst, params.dstStride, params.dstRepeatSize},
             {src, params.srcStride, params.srcRepeatSize}},
            at);
}

/// The strides of Brcb's destination, in blocks. The other fields have no effect, as on these chips.
struct BrcbRepeatParams {
    constexpr BrcbRepeatParams() = default;
    constexpr BrcbRepeatParams(cubegroup::detail::Narrow16 dstBlk, cubegroup::detail::Narrow16 dstRep)
        : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

    uint16_t dstBlkStride = 1;
    uint16_t dstRepStride = 8;
    uint32_t blockNumber = 8;
    uint8_t src0BlkStride = 1;
    uint8_t src1BlkStride = 1;
    uint8_t src0RepStride = 8;
    uint8_t src1RepStride = 8;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

/// Each repeat takes eight elements, and fills a block with each.
template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src0, cubegroup::detail::Narrow8 repeatTime,
          const BrcbRepeatParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBroadcast(
        {VectorOp::Brcb, "Brcb", Repeats(0, repeatTime), {dst, params.dstBlkStride, params.dstRepStride}, src0}, at);
}

#define CUBEGROUP_PROGRESSION_CALL(Name)                                                                          \
    template <class Named = cubegroup::detail::Deduced, class T = Named>                                          \
    void Name(const LocalTensor<T>& dst, cubegroup::detail::ScalarOf<T> firstValue,                               \
              cubegroup::detail::ScalarOf<T> diffValue, int32_t count, cubegroup::detail::CallSite at = {}) {     \
        using namespace cubegroup::detail;                                                                        \
        RunProgression({VectorOp::Arange, #Name, FirstElements(count), dst, firstValue.template Operand<Named>(), \
                        diffValue.template Operand<Named>()},                                                     \
                       ProgressionEnd::Block, at);                                                                \
    }

/// Element i is `firstValue + i * diffValue`. On arch 2201, a count of more than a block is rounded up to whole blocks.
/// ArithProgression is the older name.
CUBEGROUP_PROGRESSION_CALL(Arange)
CUBEGROUP_PROGRESSION_CALL(ArithProgression)

#undef CUBEGROUP_PROGRESSION_CALL

/// Lane i is `firstValue + i`, counting through the repeats.
template <class Named = cubegroup::detail::Deduced, class T = Named>
void CreateVecIndex(const LocalTensor<T>& dst, cubegroup::detail::ScalarOf<T> firstValue, uint32_t count,
                    cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunProgression({VectorOp::Arange, "CreateVecIndex", FirstElements(static_cast<int32_t>(count)), dst,
                    firstValue.template Operand<Named>(), VectorOperand::Scalar(static_cast<T>(1))},
                   ProgressionEnd::Count, at);
}
template <class Named = cubegroup::detail::Deduced, class T = Named>
void CreateVecIndex(const LocalTensor<T>& dst, cubegroup::detail::ScalarOf<T> firstValue,
                    cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,
                    cubegroup::detail::Narrow16 dstBlkStride, cubegroup::detail::Narrow8 dstRepStride,
                    cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunProgression({VectorOp::Arange,
                    "CreateVecIndex",
                    Repeats(mask, repeatTime),
                    {dst, dstBlkStride, dstRepStride},
                    firstValue.template Operand<Named>(),
                    VectorOperand::Scalar(static_cast<T>(1))},
                   ProgressionEnd::Count, at);
}

}  // namespace AscendC
