// Watches one launch from the thread that started it.
//
// The supervisor sleeps until the last core ends or one faults, and in between wakes every few milliseconds to look for
// dead cores and deadlocks. The clock decides only when it looks: what it concludes comes from wait state alone.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "cubegroup/report/report.h"
#include "device/core_pool.h"
#include "report/snapshot.h"

namespace cubegroup::detail {

class Supervisor {
public:
    Supervisor(const Settings& settings, CorePool& pool, Waiter& waiter, const LaunchCommand& command,
               const std::vector<int>& slots);

    /// Blocks until the launch has ended. Returns the report if it failed; the cores must then be reset.
    std::optional<Report> Watch();

    /// How far into the launch it lifted the pins, if it did.
    std::optional<std::chrono::nanoseconds> LiftedPinsAfter() const { return liftedAfter_; }

private:
    using Clock = std::chrono::steady_clock;

    std::optional<Report> Inspect();
    std::optional<Report> FindDeath();
    Snapshot TakeSnapshot();
    Report WithConsequences(Report report);
    Snapshot Settle();
    void Rebalance(const Snapshot& snapshot);
    void WarnIfStalled(const Snapshot& snapshot);
    Report Whereabouts(Rule rule, std::string message, const Snapshot& snapshot);

    const Settings& settings_;
    CorePool& pool_;
    ControlBlock& control_;
    Waiter& waiter_;
    const LaunchCommand& command_;
    const std::vector<int>& slots_;

    Clock::time_point start_ = Clock::now();
    Clock::time_point lastMoved_ = start_;
    std::optional<std::chrono::nanoseconds> liftedAfter_;
    uint64_t lastProgress_ = 0;
    bool warned_ = false;
    pid_t stopped_ = 0;  ///< A core that a debugger holds. The stall clock waits for it.
    std::vector<int> restarted_;
};

}  // namespace cubegroup::detail
