// How a matmul's task shows in the profile.
#pragma once

#include "matmul/task_planning.h"

namespace cubegroup::detail {

/// If there is a profile: tells it the task, with the tiling by which the chip would do it.
void ProfileTask(const char* call, const PlannedTask& plan, SourceLine at);

}  // namespace cubegroup::detail
