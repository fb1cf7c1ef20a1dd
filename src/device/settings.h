#pragma once

#include <optional>

#include "cubegroup/device/options.h"
#include "cubegroup/matmul/detail/product.h"

namespace cubegroup::detail {

/// DeviceOptions with the environment and the defaults filled in, and checked.
struct Settings {
    /// Throws UsageError.
    explicit Settings(const DeviceOptions& options);

    int aics;
    int aivs;
    double timeoutSeconds;
    double stallWarningSeconds;
    std::optional<CoreId> stopCore;
    bool pin;
    KernelSet kernels;
    Arch arch;
    bool printReports;
};

}  // namespace cubegroup::detail
