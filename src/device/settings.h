#pragma once

#include <optional>

#include "base/chip_description.h"
#include "cubegroup/device/options.h"
#include "cubegroup/matmul/detail/product.h"
#include "report/findings.h"

namespace cubegroup::detail {

/// From the options, the environment, or else `chip`. Throws UsageError.
CoreCounts ChooseCoreCounts(const DeviceOptions& options, CoreCounts chip);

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
    std::string sarifFile;
    bool checked;
    CheckPolicy checks;
    std::string traceFile;
    bool statistics;
    bool printsStatistics;
    std::optional<uint64_t> scheduleSeed;
    std::string profileFile;
    bool printsProfile;

    bool Profiles() const { return printsProfile || !profileFile.empty(); }
};

}  // namespace cubegroup::detail
