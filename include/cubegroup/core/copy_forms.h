// The rarer forms of DataCopy: slices of a tensor, and the form with DataCopyEnhancedParams.
#pragma once

#include <cstdint>

#include "cubegroup/core/copy.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
/// How a copy into L1 pads its data, or takes padding away.
enum pad_t : uint8_t {
    PAD_NONE,
    PAD_MODE1,
    PAD_MODE2,
    PAD_MODE3,
    PAD_MODE4,
    PAD_MODE5,
    PAD_MODE6,
    PAD_MODE7,
    PAD_MODE8
};
// NOLINTEND(readability-identifier-naming)

namespace AscendC {

using ::pad_t;

/// One dimension of a slice, innermost first. From `startIndex` to `endIndex` it takes pieces, and leaves out `stride`
/// elements after each. A piece is `burstLen` blocks in the first dimension, and one index in the others.
struct SliceInfo {
    constexpr SliceInfo() = default;
    constexpr SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t length, uint32_t size = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(length), shapeValue(size) {}

    uint32_t startIndex = 0;
    uint32_t endIndex = cubegroup::detail::kBlockBytes - 1;
    uint32_t stride = 0;
    uint32_t burstLen = cubegroup::detail::kBlockBytes;
    uint32_t shapeValue = 0;  ///< The size of the whole dimension. With 0, it is that of the tensor's ShapeInfo.
};

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE,
};

enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

/// Older chips use these between L0C and UB. The other routes ignore them.
struct DataCopyEnhancedParams {
    constexpr DataCopyEnhancedParams() = default;
    constexpr DataCopyEnhancedParams(BlockMode mode, DeqScale scaling, uint64_t scale, uint8_t storeMode,
                                     bool rectifies, pad_t padding, uint64_t padBits)
        : blockMode(mode),
          deqScale(scaling),
          deqValue(scale),
          sidStoreMode(storeMode),
          isRelu(rectifies),
          padMode(padding),
          padValue(padBits) {}

    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0;
    uint64_t deqTensorAddr = 0;
};

}  // namespace AscendC

namespace cubegroup::detail {

/// One end of a copy of slices.
struct SlicedTensor {
    static constexpr uint32_t kMostDimensions = kMaxShapeDims;

    template <class Tensor>
    SlicedTensor(const Tensor& given, const AscendC::SliceInfo* info) : tensor(given), slices(info) {
        const AscendC::ShapeInfo stated = given.GetShapeInfo();
        for (uint32_t dimension = 0; dimension < stated.shapeDim && dimension < kMostDimensions; ++dimension) {
            shape[dimension] = stated.shape[dimension];
        }
    }

    TensorRef tensor;
    const AscendC::SliceInfo* slices;
    uint32_t shape[kMostDimensions] = {};
};

void CopySlices(const SlicedTensor& target, const SlicedTensor& source, uint32_t dimensions, size_t elementBytes,
                SourceLine at);
/// Faults with `unsupported` for L0C, and for two element types.
void CopyEnhanced(const TensorRef& target, const TensorRef& source, const AscendC::DataCopyParams& params,
                  bool hasOneType, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

#define CUBEGROUP_COPY_FORMS(Target, Source)                                                                     \
    template <class T>                                                                                           \
    void DataCopy(const Target<T>& dst, const Source<T>& src, const SliceInfo dstSliceInfo[],                    \
                  const SliceInfo srcSliceInfo[], uint32_t dimValue = 1, cubegroup::detail::CallSite at = {}) {  \
        cubegroup::detail::CopySlices({dst, dstSliceInfo}, {src, srcSliceInfo}, dimValue, sizeof(PrimT<T>), at); \
    }                                                                                                            \
    template <class T>                                                                                           \
    void DataCopy(const Target<T>& dst, const Source<T>& src, const DataCopyParams& params,                      \
                  const DataCopyEnhancedParams& /*enhancedParams*/, cubegroup::detail::CallSite at = {}) {       \
        cubegroup::detail::CopyEnhanced(dst, src, params, true, at);                                             \
    }

CUBEGROUP_COPY_FORMS(LocalTensor, GlobalTensor)
CUBEGROUP_COPY_FORMS(GlobalTensor, LocalTensor)

#undef CUBEGROUP_COPY_FORMS

template <class T, class U = T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params,
              const DataCopyEnhancedParams& /*enhancedParams*/, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CopyEnhanced(dst, src, params, std::is_same_v<PrimT<T>, PrimT<U>>, at);
}

}  // namespace AscendC
