#include "device/core_pool.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <new>

#include "core/core.h"
#include "device/core_main.h"
#include "report/symbols.h"

namespace cubegroup::detail {

CorePool::CorePool(const Settings& settings, size_t gmBytes)
    : settings_(settings),
      control_("cubegroup-control", sizeof(ControlBlock)),
      localStores_("cubegroup-local-stores",
                   static_cast<size_t>(settings.aics + settings.aivs) * LocalMemory::kBytesPerCore),
      checks_(settings.checked ? std::make_unique<SharedMapping>("cubegroup-checks", sizeof(CheckData)) : nullptr),
      traces_(settings.statistics || !settings.traceFile.empty()
                  ? std::make_unique<SharedMapping>("cubegroup-traces", sizeof(TraceData))
                  : nullptr),
      forker_(std::make_unique<Forker>()),
      memory_(std::make_shared<GlobalMemory>(gmBytes, settings.checked)) {
    Control().placement.Initialise(settings.pin);
}

CorePool::~CorePool() {
    if (MadeByThisProcess()) {
        KillAll();
    } else {
        // A forked copy of the host has neither the cores nor the thread.
        [[maybe_unused]] const Forker* abandoned = forker_.release();
    }
}

CorePool::HostImage CorePool::CurrentImage() {
    struct stat out {};
    struct stat err {};
    fstat(STDOUT_FILENO, &out);
    fstat(STDERR_FILENO, &err);
    return {LoadedCodeGeneration(), out.st_dev, out.st_ino, err.st_dev, err.st_ino};
}

void CorePool::DropIfOutdated() {
    const HostImage image = CurrentImage();
    if (image != image_) {
        image_ = image;
        Reset();
    }
}

void CorePool::Start(int slot) {
    pid_t& pid = pids_[static_cast<size_t>(slot)];
    if (pid != 0) {
        return;
    }
    ControlBlock& control = Control();
    // An earlier process of this core may have died at any point of its idle loop.
    new (&control.Channel(slot)) CoreChannel{};
    new (&control.waits.waiters[static_cast<size_t>(slot)]) WaiterData{};
    control.placement.pin[static_cast<size_t>(slot)].store(0, std::memory_order_relaxed);

    const CoreId core = CoreAt(slot);
    const int ordinal = core.kind == CoreKind::Aic ? core.index : settings_.aics + core.index;
    std::byte* stores = localStores_.Data() + static_cast<size_t>(ordinal) * LocalMemory::kBytesPerCore;
    pid = forker_->Fork([&] { RunCore(core, settings_, control, *memory_, stores, Checks(), Traces()); });
}

void CorePool::Send(int slot, const LaunchCommand& command) {
    CoreChannel& channel = Control().Channel(slot);
    channel.commands.push(command);
    channel.sent.fetch_add(1, std::memory_order_release);
    Control().waits.Wake(slot, &channel.sent);
}

std::optional<std::string> CorePool::CheckDeath(int slot) {
    pid_t& pid = pids_[static_cast<size_t>(slot)];
    std::optional<std::string> cause = pid != 0 ? ReapIfEnded(pid) : std::nullopt;
    if (cause) {
        pid = 0;
    }
    return cause;
}

void CorePool::KillAll() {
    for (pid_t& pid : pids_) {
        pid = pid != 0 && Kill(pid) ? pid : 0;
    }
    for (pid_t& pid : pids_) {
        if (pid != 0) {
            Reap(std::exchange(pid, 0));
        }
    }
}

void CorePool::ClearStatistics() const {
    if (traces_) {
        traces_->Discard(static_cast<size_t>(reinterpret_cast<std::byte*>(&Traces()->aics) - traces_->Data()),
                         sizeof(TraceData::aics));
    }
}

void CorePool::Reset() {
    KillAll();
    const cpu_set_t allowed = Control().placement.allowed;
    const int cpuCount = Control().placement.cpuCount;
    control_.Discard(0, control_.Size());
    if (checks_) {
        checks_->Discard(0, checks_->Size());
    }
    Control().placement.allowed = allowed;
    Control().placement.cpuCount = cpuCount;
}

}  // namespace cubegroup::detail
