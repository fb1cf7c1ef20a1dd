#include <algorithm>

#include "cubegroup/high_level/maths/tiling.h"
#include "high_level/maths/function_table.h"
#include "high_level/maths/scratch_sizes.h"

namespace cubegroup::detail {
namespace {

/// The Clamp and Gelu calls each share their host functions, which allow for the one that takes most.
constexpr Copies kClampCopies(1, 1);
constexpr Copies kGeluCopies(8, 3);
constexpr uint32_t kPowerExtraBytes = 256;

/// 0 for a shape that is not known yet.
size_t ElementsOf(const AscendC::TensorShape& shape) {
    return static_cast<size_t>(std::clamp<int64_t>(shape.GetShapeSize(), 0, UINT32_MAX));
}

size_t ColumnsOf(const AscendC::TensorShape& shape) {
    return static_cast<size_t>(std::clamp<int64_t>(shape.GetDim(shape.GetDimNum() - 1), 1, UINT32_MAX));
}

size_t RowsOf(const AscendC::TensorShape& shape) {
    return ElementsOf(shape) / ColumnsOf(shape);
}

uint32_t Saturated(size_t bytes) {
    return static_cast<uint32_t>(std::min<size_t>(bytes, UINT32_MAX));
}

void GiveRange(ScratchRange range, uint32_t& maxValue, uint32_t& minValue) {
    maxValue = Saturated(range.most);
    minValue = Saturated(range.least);
}

ScratchRange RangeOf(MathsFunction function, const AscendC::TensorShape& shape, uint32_t typeSize, bool isReuseSource) {
    return ScratchForCopies(InfoOf(function).ScratchCopies(typeSize, isReuseSource), ElementsOf(shape) * typeSize);
}

/// A scalar is spread out into one more copy, and integers take two more.
uint32_t CopiesOfPower(bool hasScalar, bool typeIsInt, uint32_t typeSize) {
    return InfoOf(MathsFunction::Power).scratch.For(typeSize) + (hasScalar ? 1 : 0) + (typeIsInt ? 2 : 0);
}

/// A half result is computed in place. For bfloat16_t, the factors and at least a repeat of each row become floats.
ScratchRange ScratchOfAntiQuant(const AscendC::TensorShape& source, const AscendC::TensorShape& scale,
                                AscendC::TensorDataType resultType) {
    if (resultType == ge::DT_FLOAT16) {
        return {};
    }
    const size_t factorBytes = 2 * RoundUp(ElementsOf(scale) * sizeof(float), kBlockBytes);
    const size_t leastBytes = std::max<size_t>(RowsOf(source), 1) * kRepeatBytes;
    return {factorBytes + leastBytes, factorBytes + std::max(leastBytes, ElementsOf(source) * sizeof(float))};
}

}  // namespace
}  // namespace cubegroup::detail

namespace AscendC {

namespace detail = cubegroup::detail;

#define CUBEGROUP_DEFINE_RANGE(Function, Name)                                                                       \
    CUBEGROUP_TMP_SIZE_RANGE(Function) {                                                                             \
        detail::GiveRange(detail::RangeOf(detail::MathsFunction::Name, srcShape, typeSize, isReuseSource), maxValue, \
                          minValue);                                                                                 \
    }
#define CUBEGROUP_DEFINE_FACTOR(Name)                                                 \
    CUBEGROUP_TMP_SIZE_FACTOR(Get##Name##TmpBufferFactorSize) {                       \
        maxLiveNodeCount = InfoOf(detail::MathsFunction::Name).scratch.For(typeSize); \
        extraBuf = 0;                                                                 \
    }
#define CUBEGROUP_DEFINE_HOST_Own(Name)
#define CUBEGROUP_DEFINE_HOST_Range(Name) CUBEGROUP_DEFINE_RANGE(Get##Name##MaxMinTmpSize, Name)
#define CUBEGROUP_DEFINE_HOST_Both(Name) CUBEGROUP_DEFINE_HOST_Range(Name) CUBEGROUP_DEFINE_FACTOR(Name)
#define CUBEGROUP_DEFINE_HOST(Name, form, host, ...) CUBEGROUP_DEFINE_HOST_##host(Name)

CUBEGROUP_FOR_EACH_MATHS_FUNCTION(CUBEGROUP_DEFINE_HOST)
CUBEGROUP_DEFINE_RANGE(GetSiluTmpSize, Silu)
CUBEGROUP_DEFINE_RANGE(GetSwishTmpSize, Swish)
CUBEGROUP_DEFINE_FACTOR(Exp)
CUBEGROUP_DEFINE_FACTOR(SwiGLU)

void GetClampMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,
                           uint32_t& minValue) {
    const size_t sourceBytes = detail::ElementsOf(srcShape) * typeSize;
    detail::GiveRange(detail::ScratchForCopies(detail::kClampCopies.For(typeSize), sourceBytes), maxValue, minValue);
}

void GetClampTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    maxLiveNodeCount = detail::kClampCopies.For(typeSize);
    extraBuf = 0;
}

void GetCosMaxMinTmpSize(const CosConfig& /*config*/, const TensorShape& srcShape, uint32_t typeSize,
                         bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
    GetCosMaxMinTmpSize(srcShape, typeSize, isReuseSource, maxValue, minValue);
}

void GetCosTmpBufferFactorSize(const CosConfig& /*config*/, uint32_t typeSize, uint32_t& maxLiveNodeCount,
                               uint32_t& extraBuf) {
    GetCosTmpBufferFactorSize(typeSize, maxLiveNodeCount, extraBuf);
}

void GetSinMaxMinTmpSize(const SinConfig& /*config*/, const TensorShape& srcShape, uint32_t typeSize,
                         bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
    GetSinMaxMinTmpSize(srcShape, typeSize, isReuseSource, maxValue, minValue);
}

void GetSinTmpBufferFactorSize(const SinConfig& /*config*/, uint32_t typeSize, uint32_t& maxLiveNodeCount,
                               uint32_t& extraBuf) {
    GetSinTmpBufferFactorSize(typeSize, maxLiveNodeCount, extraBuf);
}

bool GetExpMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                         uint32_t& minValue) {
    detail::GiveRange(detail::RangeOf(detail::MathsFunction::Exp, srcShape, typeSize, isReuseSource), maxValue,
                      minValue);
    return typeSize == sizeof(half) || typeSize == sizeof(float);
}

void GetPowerMaxMinTmpSize(const TensorShape& srcShape1, const TensorShape& srcShape2, bool typeIsInt,
                           uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
    const auto [fewer, more] = std::minmax({detail::ElementsOf(srcShape1), detail::ElementsOf(srcShape2)});
    const auto [least, most] =
        detail::ScratchForCopies(detail::CopiesOfPower(fewer <= 1, typeIsInt, typeSize), more * typeSize);
    detail::GiveRange({least + detail::kPowerExtraBytes, most + detail::kPowerExtraBytes}, maxValue, minValue);
}

void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize,
                                 uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    maxLiveNodeCount = detail::CopiesOfPower(!baseIsTensor || !expIsTensor, typeIsInt, typeSize);
    extraBuf = detail::kPowerExtraBytes;
}

void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& srcShape,
                           uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
    detail::GiveRange(detail::RangeOf(detail::MathsFunction::Round, srcShape, typeSize, isReuseSource), maxValue,
                      minValue);
}

void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t typeSize,
                                 uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    maxLiveNodeCount = InfoOf(detail::MathsFunction::Round).scratch.For(typeSize);
    extraBuf = 0;
}

void GetSwiGLUMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                            bool isReuseSource) {
    detail::GiveRange(detail::RangeOf(detail::MathsFunction::SwiGLU, srcShape, typeSize, isReuseSource), maxValue,
                      minValue);
}

void GetGeluMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue) {
    maxValue = GetGeluMaxTmpSize(srcShape, typeSize);
    minValue = GetGeluMinTmpSize(srcShape, typeSize);
}

uint32_t GetGeluMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize) {
    const size_t sourceBytes = detail::ElementsOf(srcShape) * typeSize;
    return detail::Saturated(detail::ScratchForCopies(detail::kGeluCopies.For(typeSize), sourceBytes).most);
}

uint32_t GetGeluMinTmpSize(const TensorShape& /*srcShape*/, uint32_t typeSize) {
    return detail::Saturated(detail::ScratchForCopies(detail::kGeluCopies.For(typeSize), 0).least);
}

void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isLastAxis, bool /*isReuseSource*/,
                            uint32_t& maxValue, uint32_t& minValue) {
    detail::GiveRange(
        detail::ScratchOfCumSum(detail::RowsOf(srcShape), detail::ColumnsOf(srcShape), typeSize, isLastAxis), maxValue,
        minValue);
}

void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                 uint32_t& minValue) {
    const size_t halfBytes = detail::ElementsOf(srcShape) * sizeof(half);
    detail::GiveRange(detail::ScratchForCopies(detail::kQuantCopies, halfBytes), maxValue, minValue);
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    maxLiveNodeCount = detail::kQuantCopies;
    extraBuf = 0;
}

void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                   uint32_t& minValue) {
    detail::GiveRange(detail::ScratchOfDequant(detail::RowsOf(srcShape), detail::ColumnsOf(srcShape)), maxValue,
                      minValue);
}

void GetAscendDequantTmpBufferFactorSize(const TensorShape& srcShape, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    const size_t columns = detail::ColumnsOf(srcShape);
    maxLiveNodeCount = 1;
    extraBuf = detail::Saturated(detail::ScratchOfDequant(1, columns).least - columns * sizeof(float));
}

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool /*isTranspose*/,
                                     TensorDataType /*inputDataType*/, TensorDataType outputDataType,
                                     uint32_t& maxValue, uint32_t& minValue) {
    detail::GiveRange(detail::ScratchOfAntiQuant(srcShape, scaleShape, outputDataType), maxValue, minValue);
}

uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool /*isTranspose*/,
                                      TensorDataType /*inputDataType*/, TensorDataType outputDataType) {
    return detail::Saturated(detail::ScratchOfAntiQuant(srcShape, scaleShape, outputDataType).most);
}

uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool /*isTranspose*/,
                                      TensorDataType /*inputDataType*/, TensorDataType outputDataType) {
    return detail::Saturated(detail::ScratchOfAntiQuant(srcShape, scaleShape, outputDataType).least);
}

void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& srcShape, const TensorShape& scaleShape,
                                           bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                           TensorDataType outputDataType, uint32_t& maxLiveNodeCount,
                                           uint32_t& extraBuf) {
    const size_t least = detail::ScratchOfAntiQuant(srcShape, scaleShape, outputDataType).least;
    maxLiveNodeCount = least == 0 ? 0 : sizeof(float);  // A float for each byte of the source.
    extraBuf = detail::Saturated(least);
}

}  // namespace AscendC
