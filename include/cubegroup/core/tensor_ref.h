#pragma once

#include "cubegroup/core/global_tensor.h"
#include "cubegroup/core/local_tensor.h"

namespace cubegroup::detail {

/// A GlobalTensor or a LocalTensor of any type, as the library takes it.
struct TensorRef {
    TensorRef() = default;

    template <class T>
    TensorRef(const AscendC::GlobalTensor<T>& tensor) : gm(tensor.GetPhyAddr()), given(true) {}

    template <class T>
    TensorRef(const AscendC::LocalTensor<T>& tensor) : local(tensor.Span()), isLocal(true), given(true) {}

    const void* gm = nullptr;
    LocalSpan local;
    bool isLocal = false;
    bool given = false;
};

/// A tensor of Element, in either kind of memory.
template <class Tensor, class Element>
concept TensorOf =
    std::is_same_v<Tensor, AscendC::GlobalTensor<Element>> || std::is_same_v<Tensor, AscendC::LocalTensor<Element>>;

}  // namespace cubegroup::detail
