#include "device/device_core.h"

#include <cstdio>
#include <cstring>
#include <exception>

#include "base/build_mode.h"
#include "base/names.h"
#include "cubegroup/core/kernel_type.h"
#include "device/supervisor.h"
#include "ipc/line_output.h"
#include "report/sarif.h"
#include "trace/output_digest.h"

namespace cubegroup::detail {
namespace {

std::terminate_handler gOtherTerminate = nullptr;

/// A fault that no one catches has been printed already, and ends the program with status 1 and not with an abort.
void ExitOnUncaughtFault() {
    try {
        if (const std::exception_ptr pending = std::current_exception()) {
            std::rethrow_exception(pending);
        }
    } catch (const KernelFault&) {
        FlushHostOutput();
        std::fflush(nullptr);
        std::_Exit(1);
    } catch (...) {
        gOtherTerminate();
    }
    gOtherTerminate();
}

void PrintFault(const KernelFault& fault) {
    std::fputs(fmt::format("{}\n", fault.what()).c_str(), stderr);
    static std::once_flag once;
    std::call_once(once, [] { gOtherTerminate = std::set_terminate(ExitOnUncaughtFault); });
}

}  // namespace

DeviceCore::DeviceCore(const DeviceOptions& options)
    : settings_(options),
      pool_(settings_, options.gmBytes),
      waiter_(pool_.Control().waits, kHostSlot),
      // A small GM cannot spare the room, and nothing here uses it.
      systemWorkspace_(reinterpret_cast<uint8_t*>(
          Memory()->Allocate(Memory()->Map().bytes / 8 >= kSystemWorkspaceBytes ? kSystemWorkspaceBytes : 0))) {
    if (!settings_.sarifFile.empty()) {
        AddToSarif(settings_.sarifFile, {});  // So that a clean run leaves a file too, and a bad path is found at once.
    }
    if (!settings_.traceFile.empty()) {
        tracer_.emplace(*pool_.Traces(), settings_.aics, settings_.aivs, settings_.traceFile);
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

void DeviceCore::Announce(const std::vector<Report>& warnings) {
    std::vector<Report> fresh;
    for (const Report& report : warnings) {
        if (announced_.emplace(report.rule, report.location.file, report.location.line).second) {
            fresh.push_back(report);
            std::fputs(settings_.printReports ? (ToString(report) + "\n").c_str() : "", stderr);
        }
    }
    if (!fresh.empty() && !settings_.sarifFile.empty()) {
        AddToSarif(settings_.sarifFile, fresh);
    }
}

void DeviceCore::EndIdleCores() {
    if (const std::unique_lock lock(launching_, std::try_to_lock); lock && MadeByThisProcess()) {
        pool_.Reset();
    }
}

void DeviceCore::CheckPointers(const KernelCall& call) const {
    const GmMap& map = Memory()->Map();
    for (size_t index = 0; index < call.arguments; ++index) {
        const void* pointer = call.pointers[index];
        if (pointer != nullptr && !map.Find(pointer)) {
            throw UsageError(fmt::format("argument {} of the kernel points to {}, which is {}", index + 1, pointer,
                                         map.Contains(pointer)
                                             ? "GM that was freed or never allocated"
                                             : "not in this Device's GM: cores cannot see the host's own memory"));
        }
    }
}

std::optional<Report> DeviceCore::RunOnCores(const KernelCall& call, const LaunchShape& shape) {
    FlushHostOutput();
    pool_.DropIfOutdated();
    slots_.clear();
    for (int index = 0; index < shape.aics + shape.aivs; ++index) {
        slots_.push_back(NthSlot(index, shape.aics));
        pool_.Start(slots_.back());
    }
    ControlBlock& control = pool_.Control();
    std::memcpy(control.closure.data(), call.closure, call.closureBytes);
    const auto* kernel = reinterpret_cast<const void*>(call.entry);
    control.placement.lifted.store(pinHistory_.StartsUnpinned(kernel), std::memory_order_relaxed);
    control.coresRunning.store(static_cast<uint32_t>(slots_.size()), std::memory_order_relaxed);
    if (CheckData* checks = pool_.Checks()) {
        new (&checks->history.used) HistoryData::Used{};
    }
    if (settings_.scheduleSeed) {
        control.schedule.Plan(*settings_.scheduleSeed, slots_);
    }
    const LaunchCommand command{++launches_, shape, call.entry, systemWorkspace_};
    const int64_t start = TraceClock();
    for (const int slot : slots_) {
        pool_.Send(slot, command);
    }
    Supervisor supervisor(settings_, pool_, waiter_, command, slots_);
    std::optional<Report> failure = supervisor.Watch();
    const std::chrono::nanoseconds length(TraceClock() - start);
    pinHistory_.Note(kernel, length, supervisor.LiftedPinsAfter());
    totals_.nanoseconds += length.count();
    if (failure && settings_.checked) {
        return CauseOf(*failure, control.findings, launches_).value_or(*failure);
    }
    return settings_.checks.Has(CheckedRule::FlagUnpaired) ? FindUnpairedFlag(control.sync, shape, launches_) : failure;
}

LaunchSummary DeviceCore::Launch(const KernelCall& call, const LaunchShape& shape) {
    if (!MadeByThisProcess()) {
        throw UsageError("only the process that made a Device can launch on it");
    }
    if (gBuild.checked && (gBuild.plain || !settings_.checked)) {
        throw UsageError(
            "this program mixes checked and plain files; build all that use cubegroup with --check, or none");
    }
    CheckPointers(call);
    const std::lock_guard lock(launching_);
    std::optional<Report> report;
    try {
        report = RunOnCores(call, shape);
    } catch (...) {
        pool_.Reset();
        throw;
    }
    LaunchSummary summary;
    summary.warnings = FoldFindings(pool_.Control().findings, slots_, launches_);
    if (report) {
        pool_.Reset();
        pool_.ClearStatistics();
        totals_ = {};
    }
    if (report && tracer_) {
        tracer_->NoteFailure(report->rule, ToString(*report));
    }
    Announce(summary.warnings);
    if (report) {
        const KernelFault fault(*std::move(report));
        if (settings_.printReports) {
            PrintFault(fault);
        }
        if (!settings_.sarifFile.empty()) {
            AddToSarif(settings_.sarifFile, {fault.GetReport()});
        }
        throw KernelFault(fault);
    }
    for (const int slot : slots_) {
        const CoreCounters& counters = pool_.Control().Record(slot).counters;
        summary.validMessages += counters.validMessages;
        summary.fakeMessages += counters.fakeMessages;
        summary.quitMessages += counters.quitMessages;
        summary.matmulTiles += counters.matmulTiles;
        summary.aotTiles += counters.aotTiles;
    }
    ++totals_.launches;
    totals_.validMessages += summary.validMessages;
    totals_.fakeMessages += summary.fakeMessages;
    totals_.matmulTiles += summary.matmulTiles;
    totals_.aotTiles += summary.aotTiles;
    if (DigestsOutputs()) {
        DigestHostVisibleGm();
    }
    return summary;
}

}  // namespace cubegroup::detail
