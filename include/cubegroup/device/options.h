#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "cubegroup/base/chip.h"
#include "cubegroup/base/core_id.h"

namespace cubegroup {

/// How to make a Device. An option that is left out comes from its environment variable, or else has its default.
struct DeviceOptions {
    /// Cube cores, 1 to 64. CUBEGROUP_AIC; the chip's 24, or 28 on Ascend950.
    std::optional<int> aic{};

    /// Vector cores, 1 to 128. CUBEGROUP_AIV; twice that.
    std::optional<int> aiv{};

    /// Ends a launch that takes longer, with the rule `timeout`; 0 for no limit. CUBEGROUP_TIMEOUT; none.
    std::optional<double> timeoutSeconds{};

    /// Warns once when a launch has made no progress for this long; 0 for never. CUBEGROUP_STALL_WARNING; 10.
    std::optional<double> stallWarningSeconds{};

    /// Stops this core before its first kernel, so that a debugger can attach. CUBEGROUP_STOP_CORE; none.
    std::optional<CoreId> stopCore{};

    /// Whether a server and its clients may pin themselves to one CPU. CUBEGROUP_PIN; true.
    std::optional<bool> pin{};

    /// The matmul kernels: "avx512", "avx2" or "portable". CUBEGROUP_ISA; the fastest that the CPU has.
    std::optional<std::string> isa{};

    /// The most GM that can be allocated; 0 for as much as the host has. Only pages that are touched take memory.
    size_t gmBytes = 0;

    /// Decides the size of the local stores.
    Arch arch = Arch::Ascend910B;

    /// Whether reports go to stderr. A fault is thrown either way.
    bool printReports = true;

    /// A file that also gets each report, as SARIF. CUBEGROUP_SARIF; none.
    std::optional<std::string> sarifFile{};

    /// A file for a timeline of every launch, as Chrome trace JSON. CUBEGROUP_TRACE; none.
    std::optional<std::string> traceFile{};

    /// Keeps the times for Device::GetStatistics. CUBEGROUP_STATS, which also prints them at the end; false.
    std::optional<bool> statistics{};

    /// Runs one core at a time, in an order that this decides. CUBEGROUP_SCHEDULE_SEED; the cores run freely.
    std::optional<uint64_t> scheduleSeed{};

    /// In a checked build: gives advice on the chip's speed. CUBEGROUP_ADVISE; true if built with --advise.
    std::optional<bool> advise{};

    /// In a checked build: makes its warnings errors. CUBEGROUP_FATAL_WARNINGS; true if built with --check=strict.
    std::optional<bool> fatalWarnings{};

    /// In a checked build: rules to turn off, with commas between them. CUBEGROUP_DISABLE_RULES; none.
    std::optional<std::string> disabledRules{};

    /// A file for each launch's counts and its estimated time on the chip, as JSON. CUBEGROUP_PROFILE; none.
    std::optional<std::string> profileFile{};

    /// Prints a summary of that on stderr. CUBEGROUP_PRINT_PROFILE; true with a file, or in a build for `sim`.
    std::optional<bool> printProfile{};
};

}  // namespace cubegroup
