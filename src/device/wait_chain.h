// Puts the blocked cores of a snapshot into words: who waits for whom.
#pragma once

#include <string>
#include <vector>

#include "cubegroup/report/report.h"
#include "device/control_block.h"
#include "report/snapshot.h"

namespace cubegroup::detail {

/// "AIV 2-5 have returned from the kernel".
std::string SayReturned(const std::vector<CoreId>& cores);

class WaitChain {
public:
    WaitChain(const ControlBlock& control, const LaunchShape& shape, const Snapshot& snapshot);

    /// The report for a frozen snapshot in which some core is blocked.
    Report Deadlock() const;

    /// A line for each blocked core, leaving out those of `except`. Many cores at one line of source share one.
    std::vector<std::string> Describe(const std::vector<CoreId>& except = {}) const;

private:
    bool IsBlocked(int slot) const;
    std::vector<int> RootChain() const;
    std::string Line(int slot) const;

    const Snapshot& snapshot_;
    std::vector<Explanation> explanations_;  ///< By slot.
};

}  // namespace cubegroup::detail
