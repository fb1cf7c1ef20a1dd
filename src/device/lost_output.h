// What the host does when a core's printed text cannot be written.
#pragma once

#include <optional>

#include "cubegroup/report/report.h"
#include "device/running_launch.h"

namespace cubegroup::detail {

/// If a core has printed to a pipe with no reader, sends the host SIGPIPE, as Linux would had the host printed the
/// text itself. That ends most programs. Returns whether it sent the signal.
bool ForwardBrokenPipe(const RunningLaunch& launch);

/// When the launch has ended: the warning `output-lost`, if any core's text was.
std::optional<Report> ReportLostOutput(const RunningLaunch& launch);

}  // namespace cubegroup::detail
