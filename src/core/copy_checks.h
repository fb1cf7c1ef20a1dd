// The chip's constraints on a copy, which a checked build applies.
#pragma once

#include "cubegroup/core/tensor_ref.h"

namespace cubegroup::detail {

/// `misaligned`, unless the span's address suits its store. `what` names it.
void CheckAlignment(const LocalSpan& span, const char* what);

/// The same for a copy's local ends, and advice on its end in GM. `bytes` is what it moves in all.
void CheckCopyEnds(const TensorRef& target, const TensorRef& source, size_t bytes);

/// `copy-limit`.
void CheckCopyField(const char* name, uint64_t value, uint64_t most);

}  // namespace cubegroup::detail
