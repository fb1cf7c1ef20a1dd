#pragma once

#include "cubegroup/vector/call.h"

namespace cubegroup::detail {

struct Interpolation {
    LocalSpan offsets;
    LocalSpan scratch;
    uint32_t terms;        ///< Of each sum.
    bool weighsEachBlock;  ///< A term has a weight for each of its blocks, and not one for all.
    uint32_t resultPitch;  ///< In elements.
};

void RunInterpolation(const VectorCall& call, const Interpolation& shape, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Makes `vRepeat` repeats, `vROffset` elements apart. Each is the sum of `hRepeat` terms. A term is eight blocks of
/// `src0`, at the next eight byte offsets, times the next weight in `src1`; or with `repeatMode`, the next eight.
template <class T>
requires cubegroup::detail::kIsOneOf<T, half>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1,
                           cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 hRepeat, bool repeatMode,
                           cubegroup::detail::Narrow16 dstBlkStride, cubegroup::detail::Narrow16 vROffset,
                           cubegroup::detail::Narrow8 vRepeat, const LocalTensor<uint8_t>& sharedTmpBuffer,
                           cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunInterpolation({VectorOp::BilinearInterpolation,
                      "BilinearInterpolation",
                      Repeats(mask, vRepeat),
                      {dst, dstBlkStride},
                      src0,
                      src1},
                     {src0Offset.Span(), sharedTmpBuffer.Span(), hRepeat, repeatMode, vROffset}, at);
}

}  // namespace AscendC
