#pragma once

#include "cubegroup/core/global_tensor.h"
#include "cubegroup/core/local_tensor.h"

namespace cubegroup::detail {

/// A GlobalTensor or a LocalTensor of any type, as the library takes it.
struct TensorRef {
    TensorRef() = default;

    template <class T>
    TensorRef(const AscendC::GlobalTensor<T>& tensor)
        : gm(tensor.GetPhyAddr()), statedEnd(tensor.StatedEnd()), given(true) {}

    template <class T>
    TensorRef(const AscendC::LocalTensor<T>& tensor)
        : local(tensor.Span()), statedEnd(tensor.StatedEnd()), isLocal(true), given(true) {}

    /// These two state no size.
    TensorRef(const LocalSpan& span) : local(span), isLocal(true), given(true) {}
    static TensorRef InGm(const void* address) {
        TensorRef tensor;
        tensor.gm = address;
        tensor.given = true;
        return tensor;
    }

    const void* gm = nullptr;
    LocalSpan local;
    uintptr_t statedEnd = 0;  ///< Of the size that the kernel gave the tensor; 0 if it gave none.
    bool isLocal = false;
    bool given = false;
};

/// A tensor of Element, in either kind of memory.
template <class Tensor, class Element>
concept TensorOf =
    std::is_same_v<Tensor, AscendC::GlobalTensor<Element>> || std::is_same_v<Tensor, AscendC::LocalTensor<Element>>;

}  // namespace cubegroup::detail
