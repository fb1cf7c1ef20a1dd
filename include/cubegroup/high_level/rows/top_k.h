// The largest or smallest elements of each row.
#pragma once

#include "cubegroup/high_level/operands.h"
#include "cubegroup/high_level/rows/modes.h"
#include "cubegroup/high_level/rows/tiling_structs.h"

namespace AscendC {

/// `outter` rows of `inner` elements. The first `n` are data, and the kernel pads the rest with values that lose.
struct TopKInfo {
    int32_t outter = 1;
    int32_t inner = 0;
    int32_t n = 0;
};

}  // namespace AscendC

namespace cubegroup::detail {

struct TopKCall {
    TypedSpan dstValue;
    TypedSpan dstIndex;
    TypedSpan src;
    TypedSpan srcIndex;
    TypedSpan finish;
    TypedSpan scratch;
    bool hasIndex;
    bool hasFinish;
    AscendC::TopKMode mode;
};

void RunTopK(const TopKCall& topK, int32_t k, const AscendC::TopKInfo& info, bool isLargest, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// The first `k` of each row in order, with their indices. NaNs come first, and equal values keep their order. A row
/// that is marked in `finish` gets `n` for each index.
template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish,
          const LocalTensor<uint8_t>& sharedTmpBuffer, int32_t k, const TopkTiling& /*tiling*/,
          const TopKInfo& topKInfo, bool isLargest = true, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunTopK({dstValue, dstIndex, src, srcIndex, finish, sharedTmpBuffer, isInitIndex, isHasfinish, topkMode}, k,
            topKInfo, isLargest, at);
}
template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, int32_t k,
          const TopkTiling& /*tiling*/, const TopKInfo& topKInfo, bool isLargest = true,
          cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunTopK({dstValue, dstIndex, src, srcIndex, finish, kSpareUb, isInitIndex, isHasfinish, topkMode}, k, topKInfo,
            isLargest, at);
}

}  // namespace AscendC
