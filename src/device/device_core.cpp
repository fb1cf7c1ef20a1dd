#include "device/device_core.h"

#include <cstdio>
#include <cstring>
#include <exception>

#include "base/names.h"
#include "cubegroup/core/kernel_type.h"
#include "device/supervisor.h"
#include "ipc/line_output.h"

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
          Memory()->Allocate(Memory()->Map().bytes / 8 >= kSystemWorkspaceBytes ? kSystemWorkspaceBytes : 0))) {}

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
        slots_.push_back(index < shape.aics ? AicSlot(index) : AivSlot(index - shape.aics));
        pool_.Start(slots_.back());
    }
    ControlBlock& control = pool_.Control();
    std::memcpy(control.closure.data(), call.closure, call.closureBytes);
    control.placement.lifted.store(false, std::memory_order_relaxed);
    control.coresRunning.store(static_cast<uint32_t>(slots_.size()), std::memory_order_relaxed);
    const LaunchCommand command{++launches_, shape, call.entry, systemWorkspace_};
    for (const int slot : slots_) {
        pool_.Send(slot, command);
    }
    return Supervisor(settings_, pool_, waiter_, command, slots_).Watch();
}

LaunchSummary DeviceCore::Launch(const KernelCall& call, const LaunchShape& shape) {
    if (!MadeByThisProcess()) {
        throw UsageError("only the process that made a Device can launch on it");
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
    if (report) {
        pool_.Reset();
        const KernelFault fault(*std::move(report));
        if (settings_.printReports) {
            PrintFault(fault);
        }
        throw KernelFault(fault);
    }
    LaunchSummary summary;
    for (const int slot : slots_) {
        const CoreCounters& counters = pool_.Control().Record(slot).counters;
        summary.validMessages += counters.validMessages;
        summary.fakeMessages += counters.fakeMessages;
        summary.quitMessages += counters.quitMessages;
        summary.matmulTiles += counters.matmulTiles;
        summary.aotTiles += counters.aotTiles;
    }
    return summary;
}

}  // namespace cubegroup::detail
