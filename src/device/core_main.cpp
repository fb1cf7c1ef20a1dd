#include "device/core_main.h"

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/literals.h"
#include "base/names.h"
#include "check/gm_written.h"
#include "core/core.h"
#include "core/instruction_trace.h"
#include "device/crash_handlers.h"
#include "ipc/line_output.h"
#include "matmul/isa.h"
#include "profile/core_profile.h"
#include "rules/core_rules.h"
#include "trace/recorder.h"
#include "vector/vector_rules.h"

namespace cubegroup::detail {
namespace {

/// A kept core that held the host's end of a pipe or a socket would keep the other end from ever seeing it close.
void CloseInheritedConnections() {
    DIR* listing = opendir("/proc/self/fd");
    if (listing == nullptr) {
        return;
    }
    while (const dirent* entry = readdir(listing)) {  // NOLINT(concurrency-mt-unsafe): a core has one thread
        const auto fd = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
        struct stat status {};
        if (fd > STDERR_FILENO && fstat(fd, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))) {
            close(fd);
        }
    }
    closedir(listing);
}

void AttachToDevice(CoreId core, const CoreEnvironment& environment) {
    const Settings& settings = environment.settings;
    ControlBlock& control = environment.control;
    gCore.id = core;
    gCore.slot = SlotOf(core);
    gCore.chip = &DescriptionOf(settings.arch);
    gCore.checked = settings.checked;
    gCore.memory = environment.localStores.MemoryOf(core);
    gCore.deviceCores = std::max(settings.aics, settings.aivs);
    gWaiter = Waiter(control.waits, gCore.slot);
    gPlacement = &control.placement;
    gAllowedCpus = environment.cpus;
    gRecords = &control.records;
    gRecord = &control.Record(gCore.slot);
    gGm = {environment.memory.Map(), &control.atomicLocks, nullptr};
    gCheckPolicy = settings.checks;
    gFindings = &control.findings.at(static_cast<size_t>(gCore.slot));
    gFindingRoom = environment.findings.Of(gCore.slot);
    gGroups = &control.groups;
    gSync = &control.sync;
    gCubeService = &control.cubeService;
    gInputStages = environment.inputStages;
    gKernelSet = settings.kernels;
    environment.memory.ProtectInCore();
    environment.localStores.RestrictTo(core);
}

void NoteFailedWrite(int error) {
    CoreCounters& counters = gRecord->counters;
    if (++counters.failedWrites == 1) {
        counters.writeError = error;
        gRecord->failedWriteAt = gRecord->at;
    }
}

void StopForDebugger() {
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);  // Yama lets only ancestors attach otherwise.
    std::fputs(
        fmt::format(
            "cubegroup: {0} is stopped before its kernel. Attach with `gdb -p {1}`, or go on with `kill -CONT {1}`.\n",
            ProcessName(gCore.id), getpid())
            .c_str(),
        stderr);
    std::raise(SIGSTOP);
}

void BeginLaunchInCore(const LaunchCommand& command, LocalStores& localStores) {
    gCore.launch = command.launch;
    gCore.shape = command.shape;
    gCore.deviceWorkspace = command.systemWorkspace;
    gRecord->at = {};
    gRecord->counters = {};
    gRecord->progress.store(0, std::memory_order_relaxed);
    gRecord->fault.there = {};
    if (gCore.IsAic()) {
        localStores.ShareWithAivs(command.shape.FirstAivOf(gCore.id.index), command.shape.AivCountOf(gCore.id.index));
    }
    if (gRecorder != nullptr) {
        gRecorder->BeginLaunch(command.launch);
    }
    BeginFindings(command.launch);
    gCore.Tell([](Observer& observer) { observer.BeginLaunch(); });
}

void RunBlocks(const LaunchCommand& command, const void* closure) {
    const ScopedSpan span(Span::Kernel, 0, {});
    const LaunchShape& shape = command.shape;
    int block = gCore.IsAic() ? gCore.id.index : gCore.id.index / shape.aivsPerBlock;
    do {
        gCore.BeginBlock(block);
        command.entry(closure);
        gCore.EndBlock();
        NoteProgress();
        block += shape.aics + shape.aivs;
    } while (shape.HasMoreBlocksThanCores() && block < shape.blocks);
    EndMatmulWork();
    if (gProfile != nullptr) {
        gProfile->EndLaunch();
    }
    FinishLines();
}

}  // namespace

void RunCore(CoreId core, const CoreEnvironment& environment) {
    const Settings& settings = environment.settings;
    ControlBlock& control = environment.control;
    prctl(PR_SET_NAME, ProcessName(core).c_str());
    TrustLiterals();
    AttachToDevice(core, environment);
    CloseInheritedConnections();
    WriteWholeLines(control.output, NoteFailedWrite);
    InstallCrashHandlers({environment.stackAndGuard, environment.localStores.WithGuards()});
    if (CheckData* checks = environment.checks; checks != nullptr) {
        AttachCoreRules(FindUnwrittenGm);
        AttachVectorRules();
        AttachChecker(*checks, __builtin_frame_address(0));
    }

    Scheduler seeded(control.schedule, control.waits, gCore.slot);
    Scheduler* scheduler = settings.scheduleSeed ? &seeded : nullptr;
    if (environment.traces != nullptr) {
        gRecorder = new Recorder(*environment.traces, gCore.slot, !settings.traceFile.empty());
    }
    gWaiter.Watch(scheduler, gRecorder);
    if (!settings.traceFile.empty()) {
        gCore.observers.push_back(std::make_unique<InstructionTrace>(*gRecorder));
    }
    if (environment.recordings != nullptr) {
        auto profile = std::make_unique<CoreProfile>(*environment.recordings);
        gProfile = profile.get();
        gCore.observers.push_back(std::move(profile));
    }

    const CommandBlock& commands = environment.commands;
    CoreProgress& progress = control.Progress(gCore.slot);
    for (uint32_t received = 0;; ++received) {
        gWaiter.Wait({&commands.sent.at(static_cast<size_t>(gCore.slot)), Condition::Test::WordIsNot, received});
        const LaunchCommand command = commands.command;
        BeginLaunchInCore(command, environment.localStores);
        progress.begunLaunch.store(command.launch, std::memory_order_release);
        if (received == 0 && settings.stopCore == core) {
            StopForDebugger();
        }

        if (scheduler != nullptr) {
            gWaiter.ForgetPolls();
            scheduler->AwaitTurn();
        }
        RunBlocks(command, commands.closure.data());
        control.placement.EndLaunch(gCore.slot);
        progress.endedLaunch.store(command.launch, std::memory_order_release);
        if (scheduler != nullptr) {
            scheduler->End();
        }
        if (control.coresRunning.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            RingHost();
        }
    }
}

}  // namespace cubegroup::detail
