// Parameters of the cube's calls on other chips. The vendor declares them for each chip, so kernels that serve several
// name them in code that arch 2201 never runs. A call with one of them is `unsupported`.
#pragma once

#include <cstdint>

#include "cubegroup/cube/load_data_3d.h"

namespace cubegroup::detail {

/// It does nothing on an AIV.
void RefuseOtherChipsCall(const char* name, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

struct LoadData2DParamsV2 {
    constexpr LoadData2DParamsV2() = default;
    constexpr LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, uint16_t mCount, uint16_t kCount, int32_t srcPitch,
                                 uint16_t dstPitch, bool transposes, uint8_t streamId)
        : mStartPosition(mStart),
          kStartPosition(kStart),
          mStep(mCount),
          kStep(kCount),
          srcStride(srcPitch),
          dstStride(dstPitch),
          ifTranspose(transposes),
          sid(streamId) {}

    uint32_t mStartPosition = 0;
    uint32_t kStartPosition = 0;
    uint16_t mStep = 0;
    uint16_t kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};

struct LoadData2dTransposeParamsV2 {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint16_t dstGap = 0;
    uint16_t dstFracGap = 0;
    uint16_t srcFracGap = 0;
    uint8_t addrMode = 0;
};

struct LoadData2DMxParams {
    uint16_t xStartPosition = 0;
    uint16_t yStartPosition = 0;
    uint8_t xStep = 0;
    uint8_t yStep = 0;
    uint16_t srcStride = 0;
    uint16_t dstStride = 0;
};

template <class T>
struct LoadData3DParamsV1 {
    uint8_t padList[PAD_SIZE] = {};
    uint16_t l1H = 0;
    uint16_t l1W = 0;
    uint16_t c1Index = 0;
    uint8_t fetchFilterW = 0;
    uint8_t fetchFilterH = 0;
    int16_t leftTopW = 0;
    int16_t leftTopH = 0;
    uint8_t strideW = 0;
    uint8_t strideH = 0;
    uint8_t filterW = 0;
    uint8_t filterH = 0;
    uint8_t dilationFilterW = 0;
    uint8_t dilationFilterH = 0;
    uint8_t jumpStride = 0;
    uint8_t repeatMode = 0;
    uint8_t repeatTime = 0;
    uint8_t cSize = 0;
    T padValue = 0;
};

// `Params` is deduced, so that a braced list always means the parameters of arch 2201.

template <class T, class Source, class Params>
requires cubegroup::detail::kIsOneOf<Params, LoadData2DParamsV2, LoadData3DParamsV1<PrimT<T>>>
void LoadData(const LocalTensor<T>& /*dst*/, const Source& /*src*/, const Params& /*params*/,
              cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RefuseOtherChipsCall("LoadData", at);
}

template <class T, class Params>
requires std::is_same_v<Params, LoadData2dTransposeParamsV2>
void LoadDataWithTranspose(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/, const Params& /*params*/,
                           cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RefuseOtherChipsCall("LoadDataWithTranspose", at);
}

}  // namespace AscendC
