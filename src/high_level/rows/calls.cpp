#include "high_level/rows/calls.h"

#include <array>

namespace cubegroup::detail {

std::span<const HighLevelInfo> RowCalls() {
    using namespace row_calls;
    static constexpr std::array kCalls{kSoftMax,
                                       kSimpleSoftMax,
                                       kLogSoftMax,
                                       kSoftmaxFlash,
                                       kSoftmaxFlashV2,
                                       kSoftmaxFlashV3,
                                       kSoftmaxGrad,
                                       kSoftmaxGradFront,
                                       kAdjustSoftMaxRes,
                                       kLayerNorm,
                                       kNormalize,
                                       kRmsNorm,
                                       kDeepNorm,
                                       kBatchNorm,
                                       kGroupNorm,
                                       kLayerNormGrad,
                                       kLayerNormGradBeta,
                                       kWelfordUpdate,
                                       kWelfordFinalize,
                                       kSum,
                                       kMean,
                                       kReduceXorSum,
                                       kReduceSum,
                                       kReduceMean,
                                       kReduceMax,
                                       kReduceMin,
                                       kReduceProd,
                                       kReduceAny,
                                       kReduceAll,
                                       kBroadcast,
                                       kPad,
                                       kUnPad,
                                       kTranspose,
                                       kTransData,
                                       kTopK,
                                       kSelect,
                                       kDropOut};
    return kCalls;
}

}  // namespace cubegroup::detail
