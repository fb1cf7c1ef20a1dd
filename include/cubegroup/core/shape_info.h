// The shape that a kernel may attach to a tensor. Slice copies and some high-level calls read it.
#pragma once

#include <cstdint>

#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

inline constexpr int kMaxShapeDims = 8;

}  // namespace cubegroup::detail

namespace AscendC {

enum class DataFormat : uint8_t { ND = 0, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

/// Up to eight dimensions, as the data is laid out and as it was before any padding.
struct ShapeInfo {
    ShapeInfo() = default;
    ShapeInfo(uint8_t inputShapeDim, const uint32_t* inputShape, uint8_t inputOriginalShapeDim,
              const uint32_t* inputOriginalShape, DataFormat inputFormat, cubegroup::detail::CallSite at = {});
    ShapeInfo(uint8_t inputShapeDim, const uint32_t* inputShape, DataFormat inputFormat = DataFormat::ND,
              cubegroup::detail::CallSite at = {})
        : ShapeInfo(inputShapeDim, inputShape, inputShapeDim, inputShape, inputFormat, at) {}

    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    uint32_t shape[cubegroup::detail::kMaxShapeDims] = {};
    uint32_t originalShape[cubegroup::detail::kMaxShapeDims] = {};
    DataFormat dataFormat = DataFormat::ND;
};

/// The product of the dimensions.
uint64_t GetShapeSize(const ShapeInfo& shapeInfo);

}  // namespace AscendC

namespace cubegroup::detail {

/// What a tensor keeps of its ShapeInfo, so that it stays cheap to copy: a number in its core's table of shapes.
class ShapeHandle {
public:
    void Set(const AscendC::ShapeInfo& shape, SourceLine at);
    /// It has no dimensions until it is set.
    AscendC::ShapeInfo Get() const;

private:
    uint32_t number_ = 0;
};

}  // namespace cubegroup::detail
