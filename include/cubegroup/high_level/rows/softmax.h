// The softmax family. Each call works along the rows of a matrix, in float.
//
// A *statistic* is a value for each row, such as its maximum or its sum. A tensor of them has a block for each row,
// with the value in every lane. `Statistic` is their type: T, or float where T is half.
#pragma once

#include "cubegroup/core/shape_info.h"
#include "cubegroup/high_level/operands.h"
#include "cubegroup/high_level/rows/softmax_tiling.h"

namespace AscendC {

/// WITHOUT_BRC gives SoftmaxFlashV2's statistics one element for each row, and not a block.
enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    constexpr SoftmaxConfig(bool checksTiling, uint32_t rows = 0, uint32_t columns = 0,
                            SoftmaxMode outputMode = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checksTiling), oriSrcM(rows), oriSrcK(columns), mode(outputMode) {}

    bool isCheckTiling;
    /// Unless one is 0, these replace the call's shape.
    uint32_t oriSrcM;
    uint32_t oriSrcK;
    SoftmaxMode mode;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{true};

/// SoftmaxFlashV3's shape and constants.
struct SoftMaxParams {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    uint32_t loopCnt = 1;  ///< The number of this piece of the rows, from 1.
    uint32_t splitMeanCnt = 8;
    float alpha = 0.9375F;
};

}  // namespace AscendC

namespace cubegroup::detail {

/// A softmax's source, and everything that its call says of the shape.
struct SoftmaxSource {
    template <class T, class Tiling>
    SoftmaxSource(const AscendC::LocalTensor<T>& src, const Tiling& tiling, const AscendC::SoftMaxShapeInfo& stated,
                  bool basicBlock, bool nz, const AscendC::SoftmaxConfig& chosen = AscendC::SOFTMAX_DEFAULT_CFG)
        : tensor(src),
          shape(stated.srcK == 0 ? ShapeAsRows(src.GetShapeInfo()) : stated),
          tiledRows(tiling.srcM),
          tiledColumns(tiling.srcK),
          isBasicBlock(basicBlock),
          isNz(nz),
          config(chosen) {}

    /// All zeroes if the tensor was given no shape.
    static AscendC::SoftMaxShapeInfo ShapeAsRows(const AscendC::ShapeInfo& info);

    TypedSpan tensor;
    AscendC::SoftMaxShapeInfo shape;
    uint32_t tiledRows;
    uint32_t tiledColumns;
    bool isBasicBlock;
    bool isNz;
    AscendC::SoftmaxConfig config;
};

struct SoftmaxStatistics {
    TypedSpan sum{};
    TypedSpan max{};
    TypedSpan mean{};
};

/// What a flash call takes from the earlier pieces of its rows, and what it gives to rescale their results.
struct SoftmaxUpdate {
    bool isUpdate = false;
    SoftmaxStatistics earlier{};
    TypedSpan expMax{};
    TypedSpan pieceMax{};
};

enum class SoftmaxKind : uint8_t { Plain, Log, Flash, FlashV2 };

void RunSoftmax(SoftmaxKind kind, const TypedSpan& dst, const SoftmaxStatistics& statistics, const SoftmaxSource& src,
                const SoftmaxUpdate& update, const TypedSpan& scratch, SourceLine at);
void RunSimpleSoftmax(const TypedSpan& dst, const SoftmaxStatistics& statistics, const SoftmaxSource& src,
                      const TypedSpan& scratch, SourceLine at);
void RunSoftmaxFlashV3(const TypedSpan& dst, const SoftmaxStatistics& statistics, const TypedSpan& src,
                       const SoftmaxUpdate& update, const AscendC::SoftMaxParams& params, const TypedSpan& scratch,
                       SourceLine at);

/// SoftmaxGrad computes either. SoftmaxGradFront is the second under its own name.
enum class GradientKind : uint8_t { Whole, Sums, Front };

void RunSoftmaxGrad(GradientKind kind, const TypedSpan& dst, const TypedSpan& grad, const SoftmaxSource& src,
                    const TypedSpan& scratch, SourceLine at);
bool RunAdjustSoftmax(const SoftmaxSource& result, const TypedSpan& max, uint32_t from, float to, SourceLine at);

template <class Statistic, class T>
concept StatisticOf = std::is_same_v<Statistic, T> ||(kIsOneOf<T, half>&& kIsOneOf<Statistic, float>);

}  // namespace cubegroup::detail

namespace AscendC {

/// exp(x - max) / sum, with the two statistics.
template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, cubegroup::detail::StatisticOf<T> Statistic>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
             const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::Plain, dst, {sum, max}, {src, tiling, shape, isBasicBlock, isDataFormatNZ, config}, {},
               sharedTmpBuffer, at);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, cubegroup::detail::StatisticOf<T> Statistic>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
             const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
             cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::Plain, dst, {sum, max}, {src, tiling, shape, isBasicBlock, isDataFormatNZ, config}, {},
               kSpareUb, at);
}

/// The same, without them.
template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::Plain, dst, {}, {src, tiling, shape, isBasicBlock, false, config}, {}, sharedTmpBuffer, at);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::Plain, dst, {}, {src, tiling, shape, isBasicBlock, false, config}, {}, kSpareUb, at);
}

/// The same, from statistics that are given.
template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, cubegroup::detail::StatisticOf<T> Statistic>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<Statistic>& inSum, const LocalTensor<Statistic>& inMax,
                   const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                   const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSimpleSoftmax(dst, {inSum, inMax}, {src, tiling, shape, isBasicBlock, isDataFormatNZ, config}, sharedTmpBuffer,
                     at);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, cubegroup::detail::StatisticOf<T> Statistic>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<Statistic>& inSum, const LocalTensor<Statistic>& inMax,
                   const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                   cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSimpleSoftmax(dst, {inSum, inMax}, {src, tiling, shape, isBasicBlock, isDataFormatNZ, config}, kSpareUb, at);
}

/// The logarithm of SoftMax, to base 10.
template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::Log, dst, {sum, max}, {src, tiling, shape, false, isDataFormatNZ}, {}, sharedTmpBuffer, at);
}

/// SoftMax of one piece of longer rows. With `isUpdate`, the statistics also cover the earlier pieces, and `expMax` is
/// the factor for those pieces' results.
template <class T, bool isReuseSource = false, bool isBasicBlock = false, cubegroup::detail::StatisticOf<T> Statistic>
void SoftmaxFlash(const LocalTensor<T>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
                  const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<Statistic>& inSum,
                  const LocalTensor<Statistic>& inMax, const LocalTensor<uint8_t>& sharedTmpBuffer,
                  const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& shape = {},
                  cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::Flash, dst, {sum, max}, {src, tiling, shape, isBasicBlock, false},
               {isUpdate, {inSum, inMax}, expMax}, sharedTmpBuffer, at);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false, cubegroup::detail::StatisticOf<T> Statistic>
void SoftmaxFlash(const LocalTensor<T>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
                  const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<Statistic>& inSum,
                  const LocalTensor<Statistic>& inMax, const SoftMaxTiling& tiling, bool isUpdate = false,
                  const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::Flash, dst, {sum, max}, {src, tiling, shape, isBasicBlock, false},
               {isUpdate, {inSum, inMax}, expMax}, kSpareUb, at);
}

/// The same, but it does not divide by the sum.
template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG,
          cubegroup::detail::StatisticOf<T> Statistic>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<Statistic>& inSum,
                    const LocalTensor<Statistic>& inMax, const LocalTensor<uint8_t>& sharedTmpBuffer,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                    cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::FlashV2, dst, {sum, max}, {src, tiling, shape, isBasicBlock, isDataFormatNZ, config},
               {isUpdate, {inSum, inMax}, expMax}, sharedTmpBuffer, at);
}
template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG,
          cubegroup::detail::StatisticOf<T> Statistic>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<Statistic>& inSum,
                    const LocalTensor<Statistic>& inMax, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::FlashV2, dst, {sum, max}, {src, tiling, shape, isBasicBlock, isDataFormatNZ, config},
               {isUpdate, {inSum, inMax}, expMax}, kSpareUb, at);
}

/// An update also gives this piece's own maximum. The mode must be WITHOUT_BRC.
template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& reduceMax, const LocalTensor<T>& sum,
                    const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<T>& inSum, const LocalTensor<T>& inMax,
                    const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::FlashV2, dst, {sum, max}, {src, tiling, shape, isBasicBlock, false, config},
               {isUpdate, {inSum, inMax}, expMax, reduceMax}, sharedTmpBuffer, at);
}
template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& reduceMax, const LocalTensor<T>& sum,
                    const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<T>& inSum, const LocalTensor<T>& inMax, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmax(SoftmaxKind::FlashV2, dst, {sum, max}, {src, tiling, shape, isBasicBlock, false, config},
               {isUpdate, {inSum, inMax}, expMax, reduceMax}, kSpareUb, at);
}

/// SoftmaxFlashV2 for rows whose eighths were each shifted by `alpha` times their mean, to keep them within half.
template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,
                    const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<U>& inMean, const LocalTensor<U>& inSum, const LocalTensor<U>& inMax,
                    const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& /*tiling*/,
                    const SoftMaxParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmaxFlashV3(dst, {sum, max, mean}, src, {isUpdate, {inSum, inMax, inMean}, expMax}, params, sharedTmpBuffer,
                      at);
}
template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,
                    const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<U>& inMean, const LocalTensor<U>& inSum, const LocalTensor<U>& inMax,
                    const SoftMaxTiling& /*tiling*/, const SoftMaxParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmaxFlashV3(dst, {sum, max, mean}, src, {isUpdate, {inSum, inMax, inMean}, expMax}, params, kSpareUb, at);
}

/// (grad - sum(grad * src)) * src. With `isFront`, only the sum, as a statistic.
template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling, bool isFront = false,
                 const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmaxGrad(isFront ? GradientKind::Sums : GradientKind::Whole, dst, grad,
                   {src, tiling, shape, false, isDataFormatNZ}, sharedTmpBuffer, at);
}
template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {},
                 cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmaxGrad(isFront ? GradientKind::Sums : GradientKind::Whole, dst, grad,
                   {src, tiling, shape, false, isDataFormatNZ}, kSpareUb, at);
}

/// sum(grad * src), as a statistic.
template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                      const SoftMaxShapeInfo& shape = {}, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmaxGrad(GradientKind::Front, dst, grad, {src, tiling, shape, isBasicBlock, isDataFormatNZ}, sharedTmpBuffer,
                   at);
}
template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                      cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunSoftmaxGrad(GradientKind::Front, dst, grad, {src, tiling, shape, isBasicBlock, isDataFormatNZ}, kSpareUb, at);
}

/// Fills each row whose maximum has the bits `from` with `to`, and returns whether there was one. Unless `stepSizeMode`
/// is 0, `max` has one element for each row.
template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes, const LocalTensor<T2>& max, uint32_t from, PrimT<T1> to,
                      const SoftMaxShapeInfo& shape, cubegroup::detail::CallSite at = {}) {
    const SoftmaxMode mode = stepSizeMode == 0 ? SoftmaxMode::SOFTMAX_NORMAL : SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
    return cubegroup::detail::RunAdjustSoftmax(
        {softMaxRes, SoftMaxTiling{}, shape, false, isDataFormatNZ, {true, 0, 0, mode}}, max, from,
        static_cast<float>(to), at);
}

}  // namespace AscendC
