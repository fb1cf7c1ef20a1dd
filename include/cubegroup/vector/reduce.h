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

/// What gives one result.
enum class ReduceScope : uint8_t { Pair, Block, Repeat, All };

struct Reduction {
    AscendC::ReduceType type;
    ReduceScope scope;
    AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
};

/// The repeat stride of `call.dst` counts the results of one repeat.
void RunReduce(const VectorCall& call, const Reduction& reduction, SourceLine at);

template <class T>
void Reduce(const VectorCall& call, const Reduction& reduction, SourceLine at) {
    static_assert(kIsFloating<T>, "a reduction takes half, bfloat16_t or float");
    RunReduce(call, reduction, at);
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
    Reduce<T>({"ReduceRepeat",
               Repeats(mask, repeatTime, isSetMask),
               {dst, 1, dstRepStride},
               {src, srcBlkStride, srcRepStride}},
              {reduceType, ReduceScope::Repeat, reduceType == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order},
              at);
}

/// One result for each block that has a lane in the mask.
template <ReduceType reduceType, class T, class U, bool isSetMask = true>
requires std::is_same_v<T, U>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, cubegroup::detail::MaskArgument mask,
                     int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                     cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    Reduce<T>({"ReduceDataBlock",
               Repeats(mask, repeatTime, isSetMask),
               {dst, 1, dstRepStride},
               {src, srcBlkStride, srcRepStride}},
              {reduceType, ReduceScope::Block}, at);
}

/// One sum for each pair of neighbours.
template <class T, bool isSetMask = true>
void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                   cubegroup::detail::MaskArgument mask, int32_t dstRepStride, int32_t srcBlkStride,
                   int32_t srcRepStride, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    Reduce<T>({"PairReduceSum",
               Repeats(mask, repeatTime, isSetMask),
               {dst, 1, dstRepStride},
               {src, srcBlkStride, srcRepStride}},
              {ReduceType::SUM, ReduceScope::Pair}, at);
}

// The chip's `sharedTmpBuffer` is not needed here.
#define CUBEGROUP_REDUCE_CALLS(Name, type)                                                                             \
    template <class T, bool isSetMask = true>                                                                          \
    void WholeReduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::MaskArgument mask, \
                           int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,       \
                           ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, cubegroup::detail::CallSite at = {}) {  \
        ReduceRepeat<type, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,      \
                                            order, at);                                                                \
    }                                                                                                                  \
    template <class T, bool isSetMask = true>                                                                          \
    void BlockReduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,                   \
                           cubegroup::detail::MaskArgument mask, int32_t dstRepStride, int32_t srcBlkStride,           \
                           int32_t srcRepStride, cubegroup::detail::CallSite at = {}) {                                \
        ReduceDataBlock<type, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,   \
                                               at);                                                                    \
    }                                                                                                                  \
    template <class T, bool isSetMask = true>                                                                          \
    void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& /*sharedTmpBuffer*/, \
                      int32_t count, bool calIndex = false, cubegroup::detail::CallSite at = {}) {                     \
        using namespace cubegroup::detail;                                                                             \
        Reduce<T>({"Reduce" #Name, FirstElements(count, isSetMask), dst, src},                                         \
                  {type, ReduceScope::All, calIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE}, \
                  at);                                                                                                 \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& /*sharedTmpBuffer*/, \
                      cubegroup::detail::MaskArgument mask, int32_t repeatTime, int32_t srcRepStride,                  \
                      bool calIndex = false, cubegroup::detail::CallSite at = {}) {                                    \
        using namespace cubegroup::detail;                                                                             \
        Reduce<T>({"Reduce" #Name, Repeats(mask, repeatTime), dst, {src, 1, srcRepStride}},                            \
                  {type, ReduceScope::All, calIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE}, \
                  at);                                                                                                 \
    }

/// `WholeReduceSum` for each repeat, `BlockReduceSum` for each block, and `ReduceSum` for all; likewise Max and Min.
CUBEGROUP_REDUCE_CALLS(Sum, ReduceType::SUM)
CUBEGROUP_REDUCE_CALLS(Max, ReduceType::MAX)
CUBEGROUP_REDUCE_CALLS(Min, ReduceType::MIN)

#undef CUBEGROUP_REDUCE_CALLS

}  // namespace AscendC
