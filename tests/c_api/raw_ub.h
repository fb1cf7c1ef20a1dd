// Runs calls on raw pointers into a UbImage.
#pragma once

#include "c_api/asc_simd.h"
#include "vector/ub_image.h"

namespace cubegroup::test {

/// Calls `body(d, a, b)` on an AIV, with the image's parts as pointers to D and S.
template <class D, class S = D>
void RunOnPointers(const UbImage& image, std::type_identity_t<void (*)(D*, S*, S*)> body) {
    using Bytes = AscendC::LocalTensor<uint8_t>;
    image.Run<uint8_t>(
        [](const Bytes& d, const Bytes& a, const Bytes& b, void (*calls)(D*, S*, S*)) {
            calls(reinterpret_cast<D*>(d.GetPhyAddr()), reinterpret_cast<S*>(a.GetPhyAddr()),
                  reinterpret_cast<S*>(b.GetPhyAddr()));
        },
        body);
}

/// `value(index)` for each index below `count`.
template <class T, class Value>
std::vector<T> Tabulate(size_t count, Value value) {
    std::vector<T> values(count);
    for (size_t index = 0; index < count; ++index) {
        values[index] = static_cast<T>(value(index));
    }
    return values;
}

}  // namespace cubegroup::test
