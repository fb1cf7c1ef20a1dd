#pragma once

#include <mutex>
#include <optional>

#include "cubegroup/device/device.h"
#include "device/core_pool.h"
#include "device/report_printer.h"
#include "profile/profiler.h"
#include "trace/statistics.h"
#include "trace/tracer.h"

namespace cubegroup::detail {

/// What is behind a Device, and behind the vendor's host calls, which launch on some of the cores only.
class DeviceCore {
public:
    explicit DeviceCore(const DeviceOptions& options);
    ~DeviceCore();

    const Settings& GetSettings() const { return settings_; }
    const std::shared_ptr<GlobalMemory>& Memory() const { return pool_.Memory(); }
    bool MadeByThisProcess() const { return pool_.MadeByThisProcess(); }

    /// Throws as Device::Launch does.
    LaunchSummary Launch(const KernelCall& call, const LaunchShape& shape);

    /// Unless a launch is running. The next one forks new cores, which see the host's memory as it is then.
    void EndIdleCores();

    Statistics GetStatistics();
    /// If the environment asked for that.
    void PrintStatistics();

private:
    void DigestHostVisibleGm() const;

    void CheckPointers(const KernelCall& call);
    void RecoverFrom(const Report& failure);
    void AddToTotals(const LaunchSummary& summary, int64_t nanoseconds);

    Settings settings_;
    ReportPrinter printer_;
    CorePool pool_;
    Waiter waiter_;
    uint8_t* systemWorkspace_;
    std::optional<Tracer> tracer_;
    std::optional<Profiler> profiler_;
    LaunchTotals totals_;
    std::mutex launching_;
    uint32_t launches_ = 0;
};

}  // namespace cubegroup::detail
