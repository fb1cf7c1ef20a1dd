#pragma once

#include <string>
#include <vector>

#include "rewrite/edits.h"

namespace cubegroup::apps {

/// Makes each `__global__` function begin by telling its type, and gives it a stub for `aclrtlaunch_`. Removes the
/// qualifiers that the compiler does not know. Returns the names of the kernels that are defined.
std::vector<std::string> RewriteKernels(const Tokens& tokens, Edits& edits);

}  // namespace cubegroup::apps
