// Watches one launch from the thread that started it.
//
// The supervisor sleeps until the last core ends or one faults, and in between wakes every few milliseconds to look for
// dead cores and deadlocks. The clock decides only when it looks: what it concludes comes from wait state alone.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>

#include "cubegroup/report/report.h"
#include "device/running_launch.h"
#include "device/stall_watch.h"

namespace cubegroup::detail {

class Supervisor {
public:
    Supervisor(const Settings& settings, const RunningLaunch& launch, Waiter& waiter);

    /// Blocks until the launch has ended. Returns the report if it failed, or throws CorruptedState; the cores must
    /// then be reset.
    std::optional<Report> Watch();

private:
    std::optional<Report> Inspect();
    std::optional<Report> FindDeath();
    /// Gives a new process to a core that ended before it began the kernel. False if it has had too many.
    bool Restart(int slot, const std::string& cause);
    std::optional<Report> FindEndlessWait(const Snapshot& snapshot);
    Report ReportFaults() const;
    /// Adds notes on the other cores with the same fault, and on those that it leaves waiting.
    Report WithConsequences(Report report) const;
    void Rebalance(const Snapshot& snapshot) const;
    void RefreshWaits() const;
    void ForwardBrokenPipeOnce();

    const Settings& settings_;
    const RunningLaunch& launch_;
    ControlBlock& control_;
    Waiter& waiter_;
    StallWatch stallWatch_;

    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool forwardedBrokenPipe_ = false;
    std::array<int, kCoreSlots> restarts_{};
};

}  // namespace cubegroup::detail
