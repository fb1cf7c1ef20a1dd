// Sums, maxima and minima of half, bfloat16_t or float.
//
// A sum adds neighbours in a binary tree, and rounds to the element type at each level. An index is stored as the bits
// of an element, and the first of equal values wins.
#pragma once

#include "cubegroup/vector/call.h"

namespace AscendC {

/// What a reduction computes.
enum class ReduceType : uint8_t { SUM = 0, MAX, MIN };

/// What a maximum or a minimum stores. An index alone takes 32 bits.
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX = 0, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace cubegroup::detail {

struct Reduction {
    AscendC::ReduceType type;
    AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE;  ///< A sum ignores it.
};

/// One result for each pair, block or repeat, as `call.op` says. The repeat stride of `call.dst` counts the results of
/// one repeat.
void RunReduce(const VectorCall& call, Reduction reduction, SourceLine at);

/// One result in all.
void RunReduceAll(const VectorCall& call, Reduction reduction, const LocalSpan& scratch, SourceLine at);

/// What the last reductions left in the core's registers.
struct ReducedValues {
    float sum = 0;
    float extreme = 0;
    uint32_t extremeIndex = 0;
};

ReducedValues ReadReducedValues(SourceLine at);

/// The arguments that the calls for pairs, blocks and repeats share.
struct ReduceShape {
    VectorExtent extent;
    int32_t dstRepStride;
    int32_t srcBlkStride;
    int32_t srcRepStride;
};

template <class T>
void Reduce(VectorOp op, const char* name, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
            const ReduceShape& shape, Reduction reduction, SourceLine at) {
    static_assert(kIsFloating<T>, "a reduction takes half, bfloat16_t or float");
    RunReduce({op, name, shape.extent, {dst, 1, shape.dstRepStride}, {src, shape.srcBlkStride, shape.srcRepStride}},
              reduction, at);
}

template <class T>
void ReduceAll(const VectorCall& call, AscendC::ReduceType type, bool withIndex, const AscendC::LocalTensor<T>& scratch,
               SourceLine at) {
    static_assert(kIsFloating<T>, "a reduction takes half, bfloat16_t or float");
    using AscendC::ReduceOrder;
    RunReduceAll(call, {type, withIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE},
                 scratch.Span(), at);
}

}  // namespace cubegroup::detail

namespace AscendC {

/// One result for each repeat.
template <ReduceType reduceType, class T, class U, bool isSetMask = true>
requires std::is_same_v<T, U>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, cubegroup::detail::MaskArgument mask,
                  int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    Reduce(VectorOp::ReduceRepeat, "ReduceRepeat", dst, src,
           {Repeats(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride, srcRepStride}, {reduceType, order}, at);
}

/// One result for each block. On arch 2201, a block with no lane in the mask leaves its result alone.
template <ReduceType reduceType, class T, class U, bool isSetMask = true>
requires std::is_same_v<T, U>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, cubegroup::detail::MaskArgument mask,
                     int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                     cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    Reduce(VectorOp::ReduceDataBlock, "ReduceDataBlock", dst, src,
           {Repeats(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride, srcRepStride}, {reduceType}, at);
}

/// One sum for each pair of neighbours.
template <ReduceType reduceType, class T, class U, bool isSetMask = true>
requires(reduceType == ReduceType::SUM &&
         std::is_same_v<T, U>) void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                                   cubegroup::detail::MaskArgument mask, int32_t repeatTime,
                                                   int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                                                   cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    Reduce(VectorOp::ReducePairElem, "ReducePairElem", dst, src,
           {Repeats(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride, srcRepStride}, {reduceType}, at);
}

/// The older name of ReducePairElem.
template <class T, bool isSetMask = true>
void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                   cubegroup::detail::MaskArgument mask, int32_t dstRepStride, int32_t srcBlkStride,
                   int32_t srcRepStride, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    Reduce(VectorOp::ReducePairElem, "PairReduceSum", dst, src,
           {Repeats(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride, srcRepStride}, {ReduceType::SUM}, at);
}

/// An older name of ReduceRepeat's sum. `dstBlkStride` has no effect, as on the chip.
template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride,
                     cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    Reduce(VectorOp::ReduceRepeat, "RepeatReduceSum", dst, src,
           {Repeats(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride, srcRepStride}, {ReduceType::SUM}, at);
}

#define CUBEGROUP_REDUCE_CALLS(Name, type)                                                                             \
    template <class T, bool isSetMask = true>                                                                          \
    void WholeReduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::MaskArgument mask, \
                           int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,       \
                           ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, cubegroup::detail::CallSite at = {}) {  \
        using namespace cubegroup::detail;                                                                             \
        Reduce(VectorOp::ReduceRepeat, "WholeReduce" #Name, dst, src,                                                  \
               {Repeats(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride, srcRepStride}, {type, order}, at);   \
    }                                                                                                                  \
    template <class T, bool isSetMask = true>                                                                          \
    void BlockReduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,                   \
                           cubegroup::detail::MaskArgument mask, int32_t dstRepStride, int32_t srcBlkStride,           \
                           int32_t srcRepStride, cubegroup::detail::CallSite at = {}) {                                \
        using namespace cubegroup::detail;                                                                             \
        Reduce(VectorOp::ReduceDataBlock, "BlockReduce" #Name, dst, src,                                               \
               {Repeats(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride, srcRepStride}, {type}, at);          \
    }                                                                                                                  \
    template <class T, bool isSetMask = true>                                                                          \
    void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,     \
                      int32_t count, bool calIndex = false, cubegroup::detail::CallSite at = {}) {                     \
        using namespace cubegroup::detail;                                                                             \
        ReduceAll({VectorOp::ReduceRepeat, "Reduce" #Name, FirstElements(count, isSetMask), dst, src}, type, calIndex, \
                  sharedTmpBuffer, at);                                                                                \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,     \
                      cubegroup::detail::MaskArgument mask, int32_t repeatTime, int32_t srcRepStride,                  \
                      bool calIndex = false, cubegroup::detail::CallSite at = {}) {                                    \
        using namespace cubegroup::detail;                                                                             \
        ReduceAll({VectorOp::ReduceRepeat, "Reduce" #Name, Repeats(mask, repeatTime), dst, {src, 1, srcRepStride}},    \
                  type, calIndex, sharedTmpBuffer, at);                                                                \
    }

/// `WholeReduceSum` for each repeat, `BlockReduceSum` for each block, and `ReduceSum` for all; likewise Max and Min.
/// On arch 2201 the last leave junk in `sharedTmpBuffer`, but for ReduceSum's count form.
CUBEGROUP_REDUCE_CALLS(Sum, ReduceType::SUM)
CUBEGROUP_REDUCE_CALLS(Max, ReduceType::MAX)
CUBEGROUP_REDUCE_CALLS(Min, ReduceType::MIN)

#undef CUBEGROUP_REDUCE_CALLS

/// The result of the last ReduceSum by count. GetAccVal is the older name.
template <class T>
T GetReduceRepeatSumSpr(cubegroup::detail::CallSite at = {}) {
    return static_cast<T>(cubegroup::detail::ReadReducedValues(at).sum);
}
template <class T>
T GetAccVal(cubegroup::detail::CallSite at = {}) {
    return GetReduceRepeatSumSpr<T>(at);
}

/// The maximum or minimum of all the repeats of the last such reduction, and its index as bits. GetReduceMaxMinCount is
/// the older name.
template <class T>
void GetReduceRepeatMaxMinSpr(T& maxMinValue, T& maxMinIndex, cubegroup::detail::CallSite at = {}) {
    const cubegroup::detail::ReducedValues values = cubegroup::detail::ReadReducedValues(at);
    maxMinValue = static_cast<T>(values.extreme);
    maxMinIndex =
        std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>(values.extremeIndex));
}
template <class T>
void GetReduceMaxMinCount(T& maxMinValue, T& maxMinIndex, cubegroup::detail::CallSite at = {}) {
    GetReduceRepeatMaxMinSpr(maxMinValue, maxMinIndex, at);
}

}  // namespace AscendC
