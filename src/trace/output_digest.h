// How `cubegroup-launch --explore` learns a program's outputs: it names a file, which gets a line with a hash for each.
#pragma once

#include <cstddef>
#include <string_view>

namespace cubegroup::detail {

inline constexpr const char* kDigestVariable = "CUBEGROUP_EXPLORE_DIGEST";

bool DigestsOutputs();

/// `what` names the bytes for the user, and is the same in each run.
void DigestOutput(std::string_view what, const void* data, size_t bytes);

}  // namespace cubegroup::detail
