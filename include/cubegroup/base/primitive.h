#pragma once

namespace cubegroup::detail {

template <class T>
struct Primitive {
    using Type = T;
};

}  // namespace cubegroup::detail

namespace AscendC {

/// The type of a tensor's elements: T itself, or what a TensorTrait holds.
template <class T>
using PrimT = typename cubegroup::detail::Primitive<T>::Type;

}  // namespace AscendC
