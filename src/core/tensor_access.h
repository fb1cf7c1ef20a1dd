#pragma once

#include "core/local_stores.h"
#include "cubegroup/core/tensor_ref.h"

namespace cubegroup::detail {

/// Checks rows that begin `offset` bytes into a tensor, in whichever memory it is, and returns their address.
inline std::byte* AccessTensor(const TensorRef& tensor, size_t offset, Region rows, Access access, const char* what) {
    if (tensor.isLocal) {
        LocalSpan span = tensor.local;
        span.offset += static_cast<int64_t>(offset);
        return AccessLocal(span, rows.Span(), access, what);
    }
    rows.start = tensor.gm == nullptr ? nullptr : static_cast<const std::byte*>(tensor.gm) + offset;
    return AccessGm(rows, access, what);
}

}  // namespace cubegroup::detail
