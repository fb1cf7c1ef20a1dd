// Reductions of a matrix along one of its axes.
#pragma once

#include <concepts>

#include "cubegroup/high_level/operands.h"

namespace AscendC {

/// `outter` rows of `inner` elements, of which the first `n` count.
struct SumParams {
    uint32_t outter = 1;
    uint32_t inner = 0;
    uint32_t n = 0;
};

struct MeanParams {
    uint32_t outter = 1;
    uint32_t inner = 0;
    uint32_t n = 0;
};

namespace Pattern::Reduce {

/// A result for each row.
struct AR {};
/// A result for each column.
struct RA {};

/// No call takes these, but templates name them.
struct R {};
struct ARA {};
struct ARAR {};
struct ARARA {};
struct ARARAR {};
struct ARARARA {};
struct ARARARAR {};
struct ARARARARA {};
struct RAR {};
struct RARA {};
struct RARAR {};
struct RARARA {};
struct RARARAR {};
struct RARARARA {};

}  // namespace Pattern::Reduce

}  // namespace AscendC

namespace cubegroup::detail {

enum class AxisReduction : uint8_t { Sum, Mean, Max, Min, Prod, Any, All };

struct ReducedMatrix {
    uint32_t rows;
    uint32_t columns;
    bool rowsArePadded;
    bool alongRows;
    bool mayBeSpoilt;
};

void RunSum(const TypedSpan& dst, const TypedSpan& src, const AscendC::SumParams& params, const TypedSpan& scratch,
            SourceLine at);
void RunMean(const TypedSpan& dst, const TypedSpan& src, const AscendC::MeanParams& params, ElementType accumulator,
             const TypedSpan& scratch, SourceLine at);
void RunXorSum(const TypedSpan& dst, const TypedSpan& src0, const TypedSpan& src1, uint32_t count, bool spoilsSources,
               const TypedSpan& scratch, SourceLine at);
void RunAxisReduction(AxisReduction reduction, const TypedSpan& dst, const TypedSpan& src, const ReducedMatrix& matrix,
                      const TypedSpan& scratch, SourceLine at);

template <class T, class Pattern>
ReducedMatrix ReducedMatrixOf(const uint32_t* shape, bool rowsArePadded, bool mayBeSpoilt) {
    using namespace AscendC::Pattern::Reduce;
    static_assert(kIsOneOf<Pattern, AR, RA>, "the pattern must be Pattern::Reduce::AR or Pattern::Reduce::RA");
    static_assert(sizeof(AscendC::PrimT<T>) <= 2 || kIsOneOf<T, float>,
                  "cubegroup lacks the pattern reductions of 32-bit and 64-bit integers, which only arch 3510 has");
    return {shape[0], shape[1], rowsArePadded, std::is_same_v<Pattern, AR>, mayBeSpoilt};
}

}  // namespace cubegroup::detail

namespace AscendC {

/// The sum of each row. Neighbours are added in a tree, in T.
template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
         const SumParams& sumParams, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSum(dst, src, sumParams, sharedTmpBuffer, at);
}
template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& sumParams,
         cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSum(dst, src, sumParams, kSpareUb, at);
}

/// The mean of each row. The sum is in `accType`.
template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
          const MeanParams& meanParams, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunMean(dst, src, meanParams, ElementTypeOf<accType>(), sharedTmpBuffer, at);
}
template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& meanParams,
          cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunMean(dst, src, meanParams, ElementTypeOf<accType>(), kSpareUb, at);
}

/// The sum of `src0 ^ src1`, which saturates.
template <std::same_as<int16_t> T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                  const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunXorSum(dst, src0, src1, calCount, isReuseSource, sharedTmpBuffer, at);
}
template <std::same_as<int16_t> T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t calCount,
                  cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunXorSum(dst, src0, src1, calCount, isReuseSource, kSpareUb, at);
}

#define CUBEGROUP_PATTERN_REDUCTION(Name)                                                                         \
    template <class T, class pattern, bool isReuseSource = false>                                                 \
    void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                       \
                      const LocalTensor<uint8_t>& sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad,   \
                      cubegroup::detail::CallSite at = {}) {                                                      \
        using namespace cubegroup::detail;                                                                        \
        RunAxisReduction(AxisReduction::Name, dst, src,                                                           \
                         ReducedMatrixOf<T, pattern>(srcShape, srcInnerPad, isReuseSource), sharedTmpBuffer, at); \
    }                                                                                                             \
    template <class T, class pattern, bool isReuseSource = false>                                                 \
    void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t srcShape[],            \
                      bool srcInnerPad, cubegroup::detail::CallSite at = {}) {                                    \
        using namespace cubegroup::detail;                                                                        \
        RunAxisReduction(AxisReduction::Name, dst, src,                                                           \
                         ReducedMatrixOf<T, pattern>(srcShape, srcInnerPad, isReuseSource), kSpareUb, at);        \
    }

/// `ReduceSum<T, Pattern::Reduce::AR>` and the like. With `srcInnerPad`, each row begins on a block.
CUBEGROUP_PATTERN_REDUCTION(Sum)
CUBEGROUP_PATTERN_REDUCTION(Mean)
CUBEGROUP_PATTERN_REDUCTION(Max)
CUBEGROUP_PATTERN_REDUCTION(Min)
CUBEGROUP_PATTERN_REDUCTION(Prod)
CUBEGROUP_PATTERN_REDUCTION(Any)
CUBEGROUP_PATTERN_REDUCTION(All)

#undef CUBEGROUP_PATTERN_REDUCTION

}  // namespace AscendC
