#pragma once

#include "rewrite/edits.h"
#include "rewrite/rewrite.h"

namespace cubegroup::apps {

/// Makes each `__global__` function begin by telling its type, gives it a stub for `aclrtlaunch_`, and registers it.
/// Removes the qualifiers that the compiler does not know. Adds the kernels' names and any warnings to `result`.
void RewriteKernels(const Tokens& tokens, Edits& edits, const RewriteOptions& options, Rewritten& result);

}  // namespace cubegroup::apps
