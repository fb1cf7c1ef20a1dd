#pragma once

#include <vector>

#include "rewrite/edits.h"

namespace cubegroup::apps {

/// Makes each `__global__` function begin by telling its type, gives it a stub for `aclrtlaunch_`, and registers it
/// with `combinations`. Removes the qualifiers that the compiler does not know.
void RewriteKernels(const Tokens& tokens, Edits& edits, const std::vector<size_t>& combinations);

}  // namespace cubegroup::apps
