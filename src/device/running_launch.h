// The cores of one launch, as the host sees them while they run.
#pragma once

#include <vector>

#include "device/core_pool.h"
#include "report/snapshot.h"

namespace cubegroup::detail {

struct RunningLaunch {
    CorePool& pool;
    const LaunchCommand& command;
    const std::vector<int>& slots;

    ControlBlock& Control() const { return pool.Control(); }

    /// Whether every core has returned from the kernel. Throws CorruptedState.
    bool HasEnded() const;
    bool HasFault() const;
    /// Whether the core sleeps until its next command.
    bool IsIdle(int slot) const;

    /// It also wakes each core whose wait is over.
    Snapshot TakeSnapshot() const;
    /// Lets a failed launch run on for a moment, so that like faults and the waits that follow can join the report.
    Snapshot Settle() const;
};

}  // namespace cubegroup::detail
