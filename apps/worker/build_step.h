#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace cubegroup::worker {

/// Runs the command, and returns its status.
///
/// If `parent` dies or a signal asks this process to end, it kills the command with all that it has started, removes
/// `folder`, and throws Interrupted.
int RunBuildStep(pid_t parent, const std::string& folder, const std::vector<std::string>& command);

}  // namespace cubegroup::worker
