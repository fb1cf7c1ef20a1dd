// Warns once when no core of a launch has made progress for a long time.
#pragma once

#include <chrono>

#include "device/running_launch.h"

namespace cubegroup::detail {

class StallWatch {
public:
    StallWatch(const Settings& settings, const RunningLaunch& launch) : settings_(settings), launch_(launch) {}

    /// Called each time that the supervisor looks. It prints the warning itself.
    void Update(const Snapshot& snapshot);

    double SecondsWithoutProgress() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - lastProgressAt_).count();
    }

private:
    bool HasProgressed();

    const Settings& settings_;
    const RunningLaunch& launch_;
    std::chrono::steady_clock::time_point lastProgressAt_ = std::chrono::steady_clock::now();
    uint64_t lastProgress_ = 0;
    bool warned_ = false;
    pid_t stopped_ = 0;  ///< A core that a debugger holds. The clock waits for it.
};

}  // namespace cubegroup::detail
