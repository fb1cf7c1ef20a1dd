#pragma once

#include <cstddef>
#include <cstdint>

#include "cubegroup/base/element_type.h"

namespace cubegroup::detail {

/// How a write combines with what is in GM. Numbered as matmul's `enAtomic` is.
enum class AtomicOp : uint8_t { None, Add, Max, Min };

/// Combines `bytes` of elements into `gm`, which AccessGm returned. Each element's update is atomic between cores.
void UpdateAtomically(std::byte* gm, const std::byte* source, size_t bytes, ElementType type, AtomicOp op);

}  // namespace cubegroup::detail
