// The tensors of a high-level call, as its template hands them to the library.
#pragma once

#include "cubegroup/base/element_type.h"
#include "cubegroup/core/local_tensor.h"

namespace cubegroup::detail {

/// A LocalTensor whose type is a value. By default, one that the call was not given.
struct TypedSpan {
    TypedSpan() = default;

    template <class T>
    TypedSpan(const AscendC::LocalTensor<T>& tensor)
        : span(tensor.Span()), size(tensor.GetSize()), type(PackedTypeOf<T>()), given(true) {}

    LocalSpan span;
    uint32_t size = 0;  ///< In elements, as GetSize gives it.
    ElementType type = ElementType::Uint8;
    bool given = false;
};

/// For the `sharedTmpBuffer` of an overload that has none, and so works in the UB that no buffer holds.
inline constexpr TypedSpan kSpareUb;

}  // namespace cubegroup::detail
