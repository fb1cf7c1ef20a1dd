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
      cpus_(AllowedCpus::Inherited(settings.pin)),
      commands_("cubegroup-commands", sizeof(CommandBlock)),
      control_("cubegroup-control", sizeof(ControlBlock) + FindingRooms::BytesFor(settings.checked)),
      localStores_(DescriptionOf(settings.arch), {settings.aics, settings.aivs}),
      inputStages_("cubegroup-input-stages", static_cast<size_t>(settings.aivs) * sizeof(InputStages)),
      checks_(settings.checked ? std::make_unique<SharedMapping>("cubegroup-checks", sizeof(CheckData)) : nullptr),
      traces_(settings.statistics || !settings.traceFile.empty()
                  ? std::make_unique<SharedMapping>("cubegroup-traces", sizeof(TraceData))
                  : nullptr),
      recordings_(settings.Profiles() ? std::make_unique<RecordingFile>() : nullptr),
      forker_(std::make_unique<Forker>()),
      memory_(std::make_shared<GlobalMemory>(gmBytes, settings.checked)) {
    const GmMap& gm = memory_->Map();
    sharedMemory_ = {commands_.Range(), control_.Range(), {gm.base, gm.bytes}};
    if (checks_) {
        sharedMemory_.insert(sharedMemory_.end(), {checks_->Range(), {gm.secondView, gm.bytes}, {gm.shadow, gm.bytes}});
    }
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

void CorePool::Start(int slot, int earlierTries) {
    pid_t& pid = pids_[static_cast<size_t>(slot)];
    if (pid != 0) {
        return;
    }
    ControlBlock& control = Control();
    // An earlier process of this core may have died at any point of its idle loop.
    SentTo(slot).store(0, std::memory_order_relaxed);
    new (&control.waits.waiters[static_cast<size_t>(slot)]) WaiterData{};
    control.placement.pin[static_cast<size_t>(slot)].store(0, std::memory_order_relaxed);

    const auto runCore = [&] {
        commands_.ForbidWrites();
        RunCore(CoreAt(slot), {settings_, Commands(), control, Findings(), *memory_, localStores_,
                               reinterpret_cast<InputStages*>(inputStages_.Data()), Checks(), Traces(), Recordings(),
                               cpus_, forker_->StackAndGuard()});
    };
    pid = forker_->Fork(runCore, earlierTries);
}

void CorePool::SetCommand(const LaunchCommand& command, const KernelCall& call) {
    Commands().command = command;
    std::memcpy(Commands().closure.data(), call.closure, call.closureBytes);
}

void CorePool::Send(int slot) {
    SentTo(slot).fetch_add(1, std::memory_order_release);
    Control().waits.Wake(slot, &SentTo(slot));
}

bool CorePool::IsIdleWait(int slot, const Condition& condition) const {
    return condition.word == &SentTo(slot) && !condition.Holds();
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
        if (pid != 0 && !Kill(pid)) {
            pid = 0;
        }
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
    control_.Discard(0, control_.Size());
    if (checks_) {
        checks_->Discard(0, checks_->Size());
    }
}

}  // namespace cubegroup::detail
