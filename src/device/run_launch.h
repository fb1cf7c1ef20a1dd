// One launch, from the start of its cores to what they have found.
#pragma once

#include <optional>
#include <vector>

#include "cubegroup/device/device.h"
#include "device/core_pool.h"

namespace cubegroup::detail {

struct LaunchOutcome {
    std::optional<Report> failure;  ///< If there is one, the pool must be reset.
    LaunchSummary summary;          ///< After a failure, only its warnings count.
    int64_t nanoseconds = 0;
};

/// Blocks until the launch has ended or failed. Throws ResourceError, after which the pool must be reset too.
LaunchOutcome RunLaunch(const Settings& settings, CorePool& pool, Waiter& waiter, const LaunchCommand& command,
                        const KernelCall& call);

}  // namespace cubegroup::detail
