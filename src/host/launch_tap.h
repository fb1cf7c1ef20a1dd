#pragma once

#include <optional>

#include "base/chip_description.h"
#include "cubegroup/device/device.h"

namespace cubegroup::detail {

/// While it exists, it steers and records this thread's launches on the default Device. It is for a program that
/// launches through a kernel's stub or RunOperator, and wants what Device::Launch offers.
struct LaunchTap {
    LaunchTap();
    ~LaunchTap();
    LaunchTap(const LaunchTap&) = delete;
    LaunchTap& operator=(const LaunchTap&) = delete;

    /// If it is set, a mixed kernel runs on these cores, as on a Device that has no others.
    std::optional<CoreCounts> cores;
    /// Of the latest launch.
    LaunchSummary summary;
};

}  // namespace cubegroup::detail
