#pragma once

#include "launch/command_line.h"

namespace cubegroup::apps {

/// Runs, verifies and reports the built-in job. Returns the exit status.
int RunJob(const CommandLine& command);

}  // namespace cubegroup::apps
