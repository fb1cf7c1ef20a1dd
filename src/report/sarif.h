// Reports as SARIF 2.1.0, which code-scanning services read.
#pragma once

#include <string>
#include <vector>

#include "cubegroup/report/report.h"

namespace cubegroup::detail {

/// Replaces the file with one that holds these reports and all that this process has given for the same path. Throws
/// UsageError if it cannot be written.
void AddToSarif(const std::string& path, const std::vector<Report>& reports);

}  // namespace cubegroup::detail
