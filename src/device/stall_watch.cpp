#include "device/stall_watch.h"

#include <utility>

#include "device/core_positions.h"
#include "ipc/line_output.h"

namespace cubegroup::detail {

bool StallWatch::HasProgressed() {
    uint64_t progress = 0;
    bool inLongWork = false;
    for (const int slot : launch_.slots) {
        const uint64_t count = launch_.Control().Record(slot).progress.load(std::memory_order_relaxed);
        progress += count;
        inLongWork = inLongWork || count % 2 != 0;
    }
    const bool wasStopped = stopped_ != 0;
    if (wasStopped && !IsStopped(stopped_)) {
        stopped_ = 0;
    }
    return std::exchange(lastProgress_, progress) != progress || inLongWork || wasStopped;
}

void StallWatch::Update(const Snapshot& snapshot) {
    if (HasProgressed()) {
        lastProgressAt_ = std::chrono::steady_clock::now();
        return;
    }
    const double limit = settings_.stallWarningSeconds;
    if (warned_ || limit == 0 || !settings_.printReports || SecondsWithoutProgress() < limit) {
        return;
    }
    if (!StderrHasRoom()) {
        return;  // The time-out must not wait for a reader.
    }
    for (const int slot : launch_.slots) {
        if (IsStopped(launch_.pool.Pid(slot))) {
            stopped_ = launch_.pool.Pid(slot);
            return;
        }
    }
    warned_ = true;
    Report report = ReportCorePositions(launch_, snapshot, rule::kStalled,
                                        fmt::format("no core has made progress for {} s", limit));
    report.severity = Severity::Warning;
    report.notes.emplace_back(
        "a loop of the kernel's own cannot be proved stuck; --timeout (CUBEGROUP_TIMEOUT) ends such a launch");
    PrintToStderr(ToString(report) + "\n");
}

}  // namespace cubegroup::detail
