// Where a Device's reports go: to stderr, and to a SARIF file.
#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "cubegroup/report/report.h"
#include "device/settings.h"

namespace cubegroup::detail {

/// For a program that itself shows what launches throw and return. A stall is still printed, as it comes in mid-launch.
void LeaveReportsToCaller();

/// Each call throws UsageError if the SARIF file cannot be written.
class ReportPrinter {
public:
    /// Writes the file at once, so that a clean run leaves one too, and a bad path is found early.
    explicit ReportPrinter(const Settings& settings);

    /// Leaves out what an earlier launch has said at the same line.
    void PrintWarnings(const std::vector<Report>& warnings);

    /// For a mistake of the host's. It is printed once for each line that launches.
    void PrintLaunchWarning(const std::string& message, SourceLine at);

    /// Once a fault has been printed, one that no one catches ends the program with status 1 and not with an abort.
    /// That is not so if the library is a guest.
    void PrintFault(const KernelFault& fault) const;

private:
    const Settings& settings_;
    std::set<std::tuple<std::string, std::string, int>> printed_;  ///< By rule, file and line.
};

}  // namespace cubegroup::detail
