// Says where each core is, for a launch that takes too long.
#pragma once

#include <string>

#include "cubegroup/report/report.h"
#include "device/running_launch.h"

namespace cubegroup::detail {

/// A report whose details give the line of each core. It asks the running ones for their stacks, and they go on.
Report ReportCorePositions(const RunningLaunch& launch, const Snapshot& snapshot, Rule rule, std::string message);

}  // namespace cubegroup::detail
