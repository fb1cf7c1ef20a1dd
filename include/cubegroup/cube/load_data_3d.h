// The 3D form of LoadData (image to column), and its registers.
//
// It sees an image in L1, in NC1HWC0, as a matrix with a row for each position of the filter. It loads a block of that
// matrix. With a filter of 1x1, the matrix is the NZ matrix in L1 itself.
#pragma once

#include <cstdint>

#include "cubegroup/core/copy.h"

namespace AscendC {

inline constexpr int32_t PAD_SIZE = 4;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

/// Whether LoadData takes the image's size and the padding's value from its parameters, or leaves the registers alone.
struct IsResetLoad3dConfig {
    constexpr IsResetLoad3dConfig(bool setsFMatrix = true, bool setsPadding = true)
        : isSetFMatrix(setsFMatrix), isSetPadding(setsPadding) {}

    bool isSetFMatrix;
    bool isSetPadding;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

/// The block is `mExtension` rows from `mStartPt`, by `kExtension` columns from `kStartPt`.
template <class T>
struct LoadData3DParamsV2 {
    constexpr LoadData3DParamsV2() = default;
    constexpr LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                                 uint16_t columns, uint16_t rows, uint16_t firstColumn, uint16_t firstRow,
                                 uint8_t stepW, uint8_t stepH, uint8_t windowW, uint8_t windowH, uint8_t dilationW,
                                 uint8_t dilationH, bool transposes, bool smallK, T padding, bool widerBy256 = false,
                                 bool higherBy256 = false, bool usesRightMap = false)
        : padList{pads[0], pads[1], pads[2], pads[3]},
          l1H(height),
          l1W(width),
          channelSize(channels),
          kExtension(columns),
          mExtension(rows),
          kStartPt(firstColumn),
          mStartPt(firstRow),
          strideW(stepW),
          strideH(stepH),
          filterW(windowW),
          filterH(windowH),
          dilationFilterW(dilationW),
          dilationFilterH(dilationH),
          enTranspose(transposes),
          enSmallK(smallK),
          padValue(padding),
          filterSizeW(widerBy256),
          filterSizeH(higherBy256),
          fMatrixCtrl(usesRightMap) {}

    uint8_t padList[PAD_SIZE] = {};  ///< Left, right, top and bottom.
    cubegroup::detail::Field<uint16_t> l1H{0};
    cubegroup::detail::Field<uint16_t> l1W{0};
    cubegroup::detail::Field<uint16_t> channelSize{0};
    cubegroup::detail::Field<uint16_t> kExtension{0};
    cubegroup::detail::Field<uint16_t> mExtension{0};
    cubegroup::detail::Field<uint16_t> kStartPt{0};
    cubegroup::detail::Field<uint16_t> mStartPt{0};
    uint8_t strideW = 1;
    uint8_t strideH = 1;
    uint8_t filterW = 1;
    uint8_t filterH = 1;
    uint8_t dilationFilterW = 1;
    uint8_t dilationFilterH = 1;
    bool enTranspose = false;  ///< For L0A. A load into L0B always transposes.
    bool enSmallK = false;
    T padValue = 0;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
};

/// The same, packed. From the lowest bits up, `extConfig` has kExtension, mExtension, kStartPt and mStartPt, and
/// `filterConfig` has a byte each for the stride, the filter and the dilation, with W before H.
struct LoadData3DParamsV2Pro {
    constexpr LoadData3DParamsV2Pro() = default;
    constexpr LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool smallK, bool widerBy256, bool higherBy256,
                                    bool usesRightMap, uint64_t block, uint64_t filter)
        : channelSize(channels),
          enTranspose(transposes),
          enSmallK(smallK),
          filterSizeW(widerBy256),
          filterSizeH(higherBy256),
          fMatrixCtrl(usesRightMap),
          extConfig(block),
          filterConfig(filter) {}

    cubegroup::detail::Field<uint16_t> channelSize{0};
    bool enTranspose = false;
    bool enSmallK = false;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
    uint64_t extConfig = 0;
    uint64_t filterConfig = 0x010101010101;
};

/// Each 3D load takes `repeatTime` blocks that are `repeatStride` fractals apart: along M, or with a `repeatMode` of 1
/// along K. It loads them as one matrix.
struct LoadDataRepeatParam {
    constexpr LoadDataRepeatParam() = default;
    constexpr LoadDataRepeatParam(uint16_t stride, uint8_t times, uint8_t mode)
        : repeatStride(stride), repeatTime(times), repeatMode(mode) {}

    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1;
    uint8_t repeatMode = 0;
    uint8_t reserved = 0;
};

/// The image's size and its padding: left, right, top and bottom.
void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE], const FmatrixMode& fmatrixMode,
                cubegroup::detail::CallSite at = {});
inline void Load3DSetFMatrixCal(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE],
                                cubegroup::detail::CallSite at = {}) {
    SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT, at);
}

/// A 3D load that comes to this byte of L1 goes on from the start of L1. 0 means that there is no boundary.
void SetLoadDataBoundary(uint32_t boundaryValue, cubegroup::detail::CallSite at = {});
void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams, cubegroup::detail::CallSite at = {});

}  // namespace AscendC

namespace cubegroup::detail {

/// Two of a kind: along the image's width, and along its height.
struct WidthAndHeight {
    int width;
    int height;
};

struct WindowLoad {
    int columns;
    int rows;
    int firstColumn;
    int firstRow;
    WidthAndHeight stride;
    WidthAndHeight filter;
    WidthAndHeight dilation;
    bool transposes;
    bool usesRightMap;
    int channels;
};

/// What `filterSizeW` and `filterSizeH` make of a filter's size.
constexpr int FilterSize(uint8_t size, bool addsHighBit) {
    return addsHighBit ? size + 256 : size;
}

WindowLoad Unpack(const AscendC::LoadData3DParamsV2Pro& params);
void LoadWindows(const char* name, const TensorRef& target, const TensorRef& source, uint32_t elementBits,
                 const WindowLoad& load, SourceLine at);
void SetLoadPadding(uint64_t bits, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

template <class T>
void SetLoadDataPaddingValue(T padValue, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetLoadPadding(cubegroup::detail::BitsOf(padValue), at);
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params,
              cubegroup::detail::CallSite at = {}) {
    static_assert(std::is_same_v<PrimT<T>, U>, "the padding must have the tensors' type");
    if constexpr (config.isSetFMatrix) {
        SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT, at);
    }
    if constexpr (config.isSetPadding) {
        SetLoadDataPaddingValue(params.padValue, at);
    }
    cubegroup::detail::LoadWindows("LoadData", dst, src, cubegroup::detail::kElementBits<T>,
                                   {params.kExtension,
                                    params.mExtension,
                                    params.kStartPt,
                                    params.mStartPt,
                                    {params.strideW, params.strideH},
                                    {cubegroup::detail::FilterSize(params.filterW, params.filterSizeW),
                                     cubegroup::detail::FilterSize(params.filterH, params.filterSizeH)},
                                    {params.dilationFilterW, params.dilationFilterH},
                                    params.enTranspose,
                                    params.fMatrixCtrl,
                                    params.channelSize},
                                   at);
}

template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params,
              cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::LoadWindows("LoadData", dst, src, cubegroup::detail::kElementBits<T>,
                                   cubegroup::detail::Unpack(params), at);
}

}  // namespace AscendC
