#pragma once

#include <string>
#include <vector>

namespace cubegroup::apps {

/// The program takes this process's place, so its status and its signals are its own. Throws UsageError.
[[noreturn]] void BecomeProgram(std::vector<std::string> program);

}  // namespace cubegroup::apps
