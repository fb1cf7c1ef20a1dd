#pragma once

#include <cstddef>
#include <cstdint>

#include "cubegroup/base/element_type.h"

namespace cubegroup::detail {

/// Combines `bytes` of elements into `gm`, which AccessGm returned. Each element's update is atomic between cores.
void UpdateAtomically(std::byte* gm, const std::byte* source, size_t bytes, ElementType type, AtomicOp op);

}  // namespace cubegroup::detail
