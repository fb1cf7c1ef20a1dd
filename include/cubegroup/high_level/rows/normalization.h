// The normalisations and their gradients. Each computes in float.
#pragma once

#include "cubegroup/high_level/operands.h"
#include "cubegroup/high_level/rows/modes.h"
#include "cubegroup/high_level/rows/tiling_structs.h"

namespace AscendC {

struct LayerNormConfig {
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
    bool isOutputRstd = true;  ///< Else the variance. Only arch 3510 can give that.
};

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
};

inline constexpr LayerNormConfig LNCFG_NORM{};
inline constexpr NormalizeConfig NLCFG_NORM{};
inline constexpr NormalizeConfig NLCFG_NOBETA{ReducePattern::AR, -1, true, false};
inline constexpr NormalizeConfig NLCFG_NOGAMMA{ReducePattern::AR, -1, false, true};
inline constexpr NormalizeConfig NLCFG_NOOPT{ReducePattern::AR, -1, true, true};

/// `aLength` rows of `rLengthWithPadding` elements, of which the first `rLength` count.
struct LayerNormPara {
    uint32_t aLength;
    uint32_t rLength;
    uint32_t rLengthWithPadding;
};

struct NormalizePara {
    uint32_t aLength;
    uint32_t rLength;
    uint32_t rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
    constexpr WelfordUpdateConfig(bool copiesRest) : isInplace(copiesRest) {}

    bool isInplace;  ///< The results past `abComputeLength` are copies of the inputs.
};

inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{false};

struct WelfordUpdateParam {
    uint32_t rnLength;
    uint32_t abLength;
    uint32_t abComputeLength;
    float nRec;  ///< 1 over the number of this update, from 1.
};

/// Each of `abLength` lanes has had `rnLength` updates. If there was a tail, the first `headCountLength` lanes have had
/// `headCount`, and the rest `tailCount`.
struct WelfordFinalizePara {
    uint32_t rnLength;
    uint32_t abLength;
    uint32_t headCount;
    uint32_t headCountLength;
    uint32_t tailCount;
    uint32_t tailCountLength;
    float abRec;  ///< 1 over `abLength`.
    float rRec;   ///< 1 over the number of values.
};

}  // namespace AscendC

namespace cubegroup::detail {

/// A normalisation computes (x - mean) / sqrt(variance + epsilon) * gamma + beta. It leaves out what is not given.
struct Normalization {
    TypedSpan output;
    TypedSpan x;
    TypedSpan gamma;
    TypedSpan beta;
    float epsilon;
    TypedSpan scratch;
    TypedSpan mean{};
    TypedSpan variance{};
    TypedSpan rstd{};  ///< 1 / sqrt(variance + epsilon).
    bool spoilsSource = false;
    bool isBasicBlock = false;
};

struct LayerNormGradient {
    TypedSpan pdX;
    TypedSpan resForGamma;
    TypedSpan dy;
    TypedSpan x;
    TypedSpan variance;
    TypedSpan mean;
    TypedSpan gamma;
    float epsilon;
    TypedSpan scratch;
    bool spoilsSource;
};

struct ParameterGradient {
    TypedSpan pdGamma;
    TypedSpan pdBeta;
    TypedSpan resForGamma;
    TypedSpan dy;
    TypedSpan scratch;
    bool spoilsSource;
};

/// Means, and sums of squared distances from them or variances.
struct Moments {
    TypedSpan mean;
    TypedSpan variance;
};

void RunLayerNorm(const Normalization& norm, const LayerNormTiling& tiling, SourceLine at);
void RunLayerNorm(Normalization norm, const AscendC::LayerNormConfig& config, const AscendC::LayerNormPara& para,
                  SourceLine at);
void RunNormalize(Normalization norm, const AscendC::NormalizeConfig& config, const AscendC::NormalizePara& para,
                  SourceLine at);
void RunRmsNorm(const Normalization& norm, const RmsNormTiling& tiling, SourceLine at);
void RunDeepNorm(const Normalization& norm, const TypedSpan& gx, float alpha, const DeepNormTiling& tiling,
                 SourceLine at);
void RunBatchNorm(const Normalization& norm, const BatchNormTiling& tiling, SourceLine at);
void RunGroupNorm(const Normalization& norm, const GroupNormTiling& tiling, SourceLine at);
void RunLayerNormGrad(const LayerNormGradient& gradient, const LayerNormGradTiling& tiling, SourceLine at);
void RunLayerNormGradBeta(const ParameterGradient& gradient, const LayerNormGradBetaTiling& tiling, SourceLine at);
void RunWelfordUpdate(const Moments& output, const Moments& input, const TypedSpan& x,
                      const AscendC::WelfordUpdateParam& para, bool copiesRest, bool spoilsSource,
                      const TypedSpan& scratch, SourceLine at);
void RunWelfordFinalize(const Moments& output, const Moments& input, const TypedSpan& counts,
                        const AscendC::WelfordFinalizePara& para, const TypedSpan& scratch, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Normalises each row of [B, S, H], and gives its mean and its variance.
template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, PrimT<T> epsilon, const LayerNormTiling& tiling,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunLayerNorm(
        {output, x, gamma, beta, static_cast<float>(epsilon), sharedTmpBuffer, mean, variance, {}, isReuseSource},
        tiling, at);
}
template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, PrimT<T> epsilon,
               const LayerNormTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunLayerNorm({output, x, gamma, beta, static_cast<float>(epsilon), kSpareUb, mean, variance, {}, isReuseSource},
                 tiling, at);
}

/// Normalises each row of [A, R], and gives its mean and 1 over its standard deviation.
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,
               const LocalTensor<T>& x, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const LayerNormPara& para,
               const LayerNormSeparateTiling& /*tiling*/, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunLayerNorm({output, x, gamma, beta, epsilon, sharedTmpBuffer, mean, {}, rstd}, config, para, at);
}
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,
               const LocalTensor<T>& x, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LayerNormPara& para, const LayerNormSeparateTiling& /*tiling*/,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunLayerNorm({output, x, gamma, beta, epsilon, kSpareUb, mean, {}, rstd}, config, para, at);
}

/// The same, from means and variances that are given.
template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
               const LocalTensor<float>& variance, const LocalTensor<T>& x, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, const LocalTensor<uint8_t>& sharedTmpBuffer, float epsilon,
               const NormalizePara& para, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunNormalize({output, x, gamma, beta, epsilon, sharedTmpBuffer, mean, variance, rstd}, config, para, at);
}
template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
               const LocalTensor<float>& variance, const LocalTensor<T>& x, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, float epsilon, const NormalizePara& para,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunNormalize({output, x, gamma, beta, epsilon, kSpareUb, mean, variance, rstd}, config, para, at);
}

/// x / sqrt(mean(x * x) + epsilon) * gamma, for each row of [B, S, H].
template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<uint8_t>& sharedTmpBuffer, PrimT<T> epsilon, const RmsNormTiling& tiling,
             cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunRmsNorm({dst, src, gamma, {}, static_cast<float>(epsilon), sharedTmpBuffer, {}, {}, {}, false, isBasicBlock},
               tiling, at);
}
template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, PrimT<T> epsilon,
             const RmsNormTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunRmsNorm({dst, src, gamma, {}, static_cast<float>(epsilon), kSpareUb, {}, {}, {}, false, isBasicBlock}, tiling,
               at);
}

/// LayerNorm of `alpha * src + gx`. The vendor calls the third tensor `rstd`, but its example expects the variance
/// there.
template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, const LocalTensor<uint8_t>& sharedTmpBuffer, PrimT<T> alpha,
              PrimT<T> epsilon, const DeepNormTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunDeepNorm({dst,
                 src,
                 gamma,
                 beta,
                 static_cast<float>(epsilon),
                 sharedTmpBuffer,
                 mean,
                 variance,
                 {},
                 isReuseSrc,
                 isBasicBlock},
                gx, static_cast<float>(alpha), tiling, at);
}
template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, PrimT<T> alpha, PrimT<T> epsilon, const DeepNormTiling& tiling,
              cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunDeepNorm(
        {dst, src, gamma, beta, static_cast<float>(epsilon), kSpareUb, mean, variance, {}, isReuseSrc, isBasicBlock},
        gx, static_cast<float>(alpha), tiling, at);
}

/// Normalises [B, S, H] along B. `gamma` and `beta` have B elements.
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, PrimT<T> epsilon, const BatchNormTiling& tiling,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBatchNorm(
        {output, x, gamma, beta, static_cast<float>(epsilon), sharedTmpBuffer, mean, variance, {}, false, isBasicBlock},
        tiling, at);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, PrimT<T> epsilon,
               const BatchNormTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBatchNorm(
        {output, x, gamma, beta, static_cast<float>(epsilon), kSpareUb, mean, variance, {}, false, isBasicBlock},
        tiling, at);
}

/// Normalises each group of channels of [N, C, H, W]. Each channel begins on a block.
template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, PrimT<T> epsilon, const GroupNormTiling& tiling,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunGroupNorm(
        {output, x, gamma, beta, static_cast<float>(epsilon), sharedTmpBuffer, mean, variance, {}, isReuseSource},
        tiling, at);
}
template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, PrimT<T> epsilon,
               const GroupNormTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunGroupNorm({output, x, gamma, beta, static_cast<float>(epsilon), kSpareUb, mean, variance, {}, isReuseSource},
                 tiling, at);
}

/// LayerNorm's gradient for x. `resForGamma` is x normalised, for LayerNormGradBeta.
template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& pdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,
                   const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                   const LocalTensor<T>& gamma, const LocalTensor<uint8_t>& sharedTmpBuffer, PrimT<T> epsilon,
                   const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& /*shapeInfo*/ = {},
                   cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunLayerNormGrad(
        {pdX, resForGamma, dy, x, variance, mean, gamma, static_cast<float>(epsilon), sharedTmpBuffer, isReuseSource},
        tiling, at);
}
template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& pdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,
                   const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                   const LocalTensor<T>& gamma, PrimT<T> epsilon, const LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& /*shapeInfo*/ = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunLayerNormGrad(
        {pdX, resForGamma, dy, x, variance, mean, gamma, static_cast<float>(epsilon), kSpareUb, isReuseSource}, tiling,
        at);
}

/// LayerNorm's gradients for gamma and beta.
template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& pdGamma, const LocalTensor<T>& pdBeta, const LocalTensor<T>& resForGamma,
                       const LocalTensor<T>& dy, const LocalTensor<uint8_t>& sharedTmpBuffer,
                       const LayerNormGradBetaTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunLayerNormGradBeta({pdGamma, pdBeta, resForGamma, dy, sharedTmpBuffer, isReuseSource}, tiling, at);
}
template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& pdGamma, const LocalTensor<T>& pdBeta, const LocalTensor<T>& resForGamma,
                       const LocalTensor<T>& dy, const LayerNormGradBetaTiling& tiling,
                       cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunLayerNormGradBeta({pdGamma, pdBeta, resForGamma, dy, kSpareUb, isReuseSource}, tiling, at);
}

/// Adds one value to each lane's mean, and to its sum of squared distances from the mean.
template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& x,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, const WelfordUpdateParam& para,
                   cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunWelfordUpdate({outputMean, outputVariance}, {inputMean, inputVariance}, x, para, config.isInplace, isReuseSource,
                     sharedTmpBuffer, at);
}
template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& x,
                   const WelfordUpdateParam& para, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunWelfordUpdate({outputMean, outputVariance}, {inputMean, inputVariance}, x, para, config.isInplace, isReuseSource,
                     kSpareUb, at);
}

/// Combines the lanes into one mean and one variance.
template <bool isReuseSource = false>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, const WelfordFinalizePara& para,
                     cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunWelfordFinalize({outputMean, outputVariance}, {inputMean, inputVariance}, {}, para, sharedTmpBuffer, at);
}
template <bool isReuseSource = false>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const WelfordFinalizePara& para, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunWelfordFinalize({outputMean, outputVariance}, {inputMean, inputVariance}, {}, para, kSpareUb, at);
}

/// The same, with the number of updates of each lane in `counts`.
template <bool isReuseSource = false>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<int32_t>& counts, const LocalTensor<uint8_t>& sharedTmpBuffer,
                     const WelfordFinalizePara& para, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunWelfordFinalize({outputMean, outputVariance}, {inputMean, inputVariance}, counts, para, sharedTmpBuffer, at);
}
template <bool isReuseSource = false>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<int32_t>& counts, const WelfordFinalizePara& para,
                     cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunWelfordFinalize({outputMean, outputVariance}, {inputMean, inputVariance}, counts, para, kSpareUb, at);
}

}  // namespace AscendC
