// What the tests of the elementwise high-level calls share.
#pragma once

#include <fmt/format.h>

#include <limits>

#include "cubegroup/high_level/maths/maths.h"
#include "cubegroup/high_level/maths/tiling.h"
#include "vector/ub_image.h"

namespace cubegroup::test {

template <class T>
using Local = AscendC::LocalTensor<T>;

/// The UB after a UbImage's three parts.
inline Local<uint8_t> ScratchOf(uint32_t bytes = UbImage::kPartBytes) {
    return {AscendC::TPosition::VECCALC, 3 * UbImage::kPartBytes, bytes};
}

template <class T>
Local<T> FirstOf(Local<T> tensor, uint32_t size) {
    tensor.SetSize(size);
    return tensor;
}

/// Whether `actual` is `exact` to within `ulps` of T, and `slack`. What T cannot hold must be infinite.
template <class T>
bool IsNear(T actual, double exact, double ulps, double slack = 0) {
    const double value = static_cast<float>(actual);
    const double rounded = static_cast<float>(static_cast<T>(exact));
    if (!std::isfinite(rounded) || !std::isfinite(value)) {
        return value == rounded || (std::isnan(value) && std::isnan(rounded));
    }
    const double unit = std::max<double>(std::abs(exact) * static_cast<float>(std::numeric_limits<T>::epsilon()),
                                         static_cast<float>(std::numeric_limits<T>::denorm_min()));
    return std::abs(value - exact) <= ulps * unit + slack;
}

}  // namespace cubegroup::test
