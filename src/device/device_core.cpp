#include "device/device_core.h"

#include <cstdio>

#include "base/build_mode.h"
#include "base/names.h"
#include "cubegroup/core/kernel_type.h"
#include "device/run_launch.h"
#include "memory/gm_access.h"
#include "trace/output_digest.h"

namespace cubegroup::detail {

DeviceCore::DeviceCore(const DeviceOptions& options)
    : settings_(options),
      printer_(settings_),
      pool_(settings_, options.gmBytes),
      waiter_(pool_.Control().waits, kHostSlot),
      // A small GM cannot spare the room, and nothing here uses it.
      systemWorkspace_(reinterpret_cast<uint8_t*>(
          Memory()->Allocate(Memory()->Map().bytes / 8 >= kSystemWorkspaceBytes ? kSystemWorkspaceBytes : 0))) {
    if (!settings_.traceFile.empty()) {
        tracer_.emplace(*pool_.Traces(), settings_.aics, settings_.aivs, settings_.traceFile);
    }
    if (settings_.Profiles()) {
        profiler_.emplace(settings_.arch, settings_.profileFile, settings_.printsProfile,
                          tracer_ ? &*tracer_ : nullptr);
    }
}

DeviceCore::~DeviceCore() {
    PrintStatistics();
}

Statistics DeviceCore::GetStatistics() {
    if (!settings_.statistics) {
        throw UsageError("the Device keeps no statistics; make it with `.statistics = true`");
    }
    const std::lock_guard lock(launching_);
    return Summarise(*pool_.Traces(), settings_.aics, totals_);
}

void DeviceCore::PrintStatistics() {
    if (const std::unique_lock lock(launching_, std::try_to_lock);
        lock && settings_.printsStatistics && MadeByThisProcess() && totals_.launches > 0) {
        std::fputs(ToString(Summarise(*pool_.Traces(), settings_.aics, totals_)).c_str(), stderr);
    }
}

// The host reads aclrtMalloc's memory only by copies, which are digested as they are made.
void DeviceCore::DigestHostVisibleGm() const {
    int ordinal = 0;
    for (const Allocation& allocation : Memory()->Allocations()) {
        if (!allocation.fromAcl && allocation.start != reinterpret_cast<std::byte*>(systemWorkspace_)) {
            DigestOutput(fmt::format("after launch {}, GM allocation {}", launches_, ++ordinal), allocation.start,
                         allocation.bytes);
        }
    }
}

void DeviceCore::EndIdleCores() {
    if (const std::unique_lock lock(launching_, std::try_to_lock); lock && MadeByThisProcess()) {
        pool_.Reset();
    }
}

void* ConfinedToGm(const void* pointer) {
    // Aligned as an allocation is, and in the lowest page, which is never mapped.
    constexpr uintptr_t kUnmappedAddress = 0x200;
    if (pointer == nullptr || gGm.map.Contains(pointer)) {
        return const_cast<void*>(pointer);
    }
    return reinterpret_cast<void*>(kUnmappedAddress);
}

void DeviceCore::CheckPointers(const KernelCall& call) {
    const GmMap& map = Memory()->Map();
    for (size_t index = 0; index < call.arguments; ++index) {
        const void* pointer = call.pointers[index];
        if (pointer == nullptr || map.Find(pointer)) {
            continue;
        }
        const std::string argument = fmt::format("argument {} of the kernel points to {}", index + 1, pointer);
        if (map.Contains(pointer)) {
            throw UsageError(argument + ", which is GM that was freed or never allocated");
        }
        const std::string message =
            argument + ", which is not in this Device's GM: cores cannot see the host's own memory";
        if (!call.allowsStrayPointers) {
            throw UsageError(message);
        }
        printer_.PrintLaunchWarning(message + "\n  note: the launch fails if the kernel uses that pointer", call.at);
    }
}

void DeviceCore::RecoverFrom(const Report& failure) {
    pool_.Reset();
    pool_.ClearStatistics();
    totals_ = {};
    if (tracer_) {
        tracer_->NoteFailure(failure.rule, ToString(failure));
    }
}

void DeviceCore::AddToTotals(const LaunchSummary& summary, int64_t nanoseconds) {
    ++totals_.launches;
    totals_.nanoseconds += nanoseconds;
    totals_.validMessages += summary.validMessages;
    totals_.fakeMessages += summary.fakeMessages;
    totals_.matmulTiles += summary.matmulTiles;
    totals_.aotTiles += summary.aotTiles;
}

LaunchSummary DeviceCore::Launch(const KernelCall& call, const LaunchShape& shape) {
    if (!MadeByThisProcess()) {
        throw UsageError("only the process that made a Device can launch on it");
    }
    if (gBuild.checked && (gBuild.plain || !settings_.checked)) {
        throw UsageError(
            "this program mixes checked and plain files; build all that use cubegroup with --check, or none");
    }
    const std::lock_guard lock(launching_);
    CheckPointers(call);
    LaunchOutcome outcome;
    try {
        outcome = RunLaunch(settings_, pool_, waiter_, {++launches_, shape, call.entry, systemWorkspace_}, call);
    } catch (...) {
        pool_.Reset();
        throw;
    }
    if (outcome.failure) {
        const KernelFault fault(*std::move(outcome.failure));
        RecoverFrom(fault.GetReport());
        printer_.PrintWarnings(outcome.summary.warnings);
        if (fault.GetReport().rule == kResourceShortage.name) {
            throw ResourceError(fault.GetReport().message);
        }
        printer_.PrintFault(fault);
        throw KernelFault(fault);
    }
    printer_.PrintWarnings(outcome.summary.warnings);
    AddToTotals(outcome.summary, outcome.nanoseconds);
    if (profiler_) {
        profiler_->AddLaunch(launches_, call, shape, pool_.Recordings()->Take());
    }
    if (DigestsOutputs()) {
        DigestHostVisibleGm();
    }
    return std::move(outcome.summary);
}

}  // namespace cubegroup::detail
