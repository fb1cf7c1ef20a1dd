#pragma once

#include "core/footprint.h"
#include "cubegroup/vector/call.h"

namespace cubegroup::detail {

/// What a call does with its `mask` argument, when its repeats have `lanes`.
void LoadMaskArgument(const VectorCall& call, size_t lanes);

/// Leaves the register as a count form does.
void EndCountForm(const VectorCall& call);

}  // namespace cubegroup::detail
