// The host's side of the high-level calls that work element by element: how much scratch each takes, in bytes.
//
// A call is right with `minValue`, and fastest on the chip with `maxValue`. For n elements at once it takes
// `maxLiveNodeCount * n * typeSize + extraBuf`.
#pragma once

#include "cubegroup/high_level/maths/configs.h"
#include "cubegroup/high_level/maths/functions.h"
#include "cubegroup/high_level/tensor_shape.h"

namespace platform_ascendc {
class PlatformAscendC;
}

#define CUBEGROUP_TMP_SIZE_RANGE(Function)                                                                \
    void Function(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, \
                  uint32_t& minValue)
#define CUBEGROUP_TMP_SIZE_FACTOR(Function) \
    void Function(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf)

#define CUBEGROUP_DECLARE_HOST_Own(Name)
#define CUBEGROUP_DECLARE_HOST_Range(Name) CUBEGROUP_TMP_SIZE_RANGE(Get##Name##MaxMinTmpSize);
#define CUBEGROUP_DECLARE_HOST_Both(Name) \
    CUBEGROUP_DECLARE_HOST_Range(Name) CUBEGROUP_TMP_SIZE_FACTOR(Get##Name##TmpBufferFactorSize);
#define CUBEGROUP_DECLARE_HOST(Name, form, host, ...) CUBEGROUP_DECLARE_HOST_##host(Name)

namespace AscendC {

CUBEGROUP_FOR_EACH_MATHS_FUNCTION(CUBEGROUP_DECLARE_HOST)

CUBEGROUP_TMP_SIZE_RANGE(GetClampMaxMinTmpSize);
CUBEGROUP_TMP_SIZE_RANGE(GetSiluTmpSize);
CUBEGROUP_TMP_SIZE_RANGE(GetSwishTmpSize);
CUBEGROUP_TMP_SIZE_FACTOR(GetClampTmpBufferFactorSize);
CUBEGROUP_TMP_SIZE_FACTOR(GetExpTmpBufferFactorSize);
CUBEGROUP_TMP_SIZE_FACTOR(GetSwiGLUTmpBufferFactorSize);

void GetCosMaxMinTmpSize(const CosConfig& config, const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                         uint32_t& maxValue, uint32_t& minValue);
void GetCosTmpBufferFactorSize(const CosConfig& config, uint32_t typeSize, uint32_t& maxLiveNodeCount,
                               uint32_t& extraBuf);
void GetSinMaxMinTmpSize(const SinConfig& config, const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                         uint32_t& maxValue, uint32_t& minValue);
void GetSinTmpBufferFactorSize(const SinConfig& config, uint32_t typeSize, uint32_t& maxLiveNodeCount,
                               uint32_t& extraBuf);

/// False unless `typeSize` is that of half or float.
bool GetExpMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                         uint32_t& minValue);

/// A shape of one element stands for a scalar.
void GetPowerMaxMinTmpSize(const TensorShape& srcShape1, const TensorShape& srcShape2, bool typeIsInt,
                           uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize,
                                 uint32_t& maxLiveNodeCount, uint32_t& extraBuf);

void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& srcShape,
                           uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& platform, uint32_t typeSize,
                                 uint32_t& maxLiveNodeCount, uint32_t& extraBuf);

void GetSwiGLUMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                            bool isReuseSource);

/// For Gelu, FasterGelu and FasterGeluV2, at any precision.
void GetGeluMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue);
uint32_t GetGeluMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize);
uint32_t GetGeluMinTmpSize(const TensorShape& srcShape, uint32_t typeSize);

void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isLastAxis, bool isReuseSource,
                            uint32_t& maxValue, uint32_t& minValue);

void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                 uint32_t& minValue);
void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf);

void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                   uint32_t& minValue);
void GetAscendDequantTmpBufferFactorSize(const TensorShape& srcShape, uint32_t& maxLiveNodeCount, uint32_t& extraBuf);

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,
                                     TensorDataType inputDataType, TensorDataType outputDataType, uint32_t& maxValue,
                                     uint32_t& minValue);
uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,
                                      TensorDataType inputDataType, TensorDataType outputDataType);
uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,
                                      TensorDataType inputDataType, TensorDataType outputDataType);
void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,
                                           TensorDataType inputDataType, TensorDataType outputDataType,
                                           uint32_t& maxLiveNodeCount, uint32_t& extraBuf);

}  // namespace AscendC

#undef CUBEGROUP_DECLARE_HOST
#undef CUBEGROUP_DECLARE_HOST_Both
#undef CUBEGROUP_DECLARE_HOST_Own
#undef CUBEGROUP_DECLARE_HOST_Range
