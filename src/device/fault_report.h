// Turns the cores' fault records into reports.
#pragma once

#include <string>
#include <vector>

#include "cubegroup/report/report.h"
#include "report/core_record.h"

namespace cubegroup::detail {

/// The report for the Device's first recorded fault. Like faults on other cores fold into it, and unlike ones are
/// notes. Throws CorruptedState.
Report ReportRecordedFaults(const RecordTable& records, const std::vector<int>& slots);

/// The report for a core that died without a word. `cause` reads on from its name.
Report ReportSilentDeath(const RecordTable& records, int slot, const std::string& cause);

/// The report for a CorruptedState. No one knows which core wrote there, so it has the line of the launch.
Report ReportCorruptedState(const char* part, SourceLine launchedAt);

}  // namespace cubegroup::detail
