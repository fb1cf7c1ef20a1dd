#include "device/run_launch.h"

#include "device/fault_report.h"
#include "device/lost_output.h"
#include "device/supervisor.h"
#include "ipc/line_output.h"
#include "report/corrupted_state.h"

namespace cubegroup::detail {
namespace {

std::vector<int> SlotsOfLaunch(const LaunchShape& shape) {
    std::vector<int> slots(static_cast<size_t>(shape.aics + shape.aivs));
    for (size_t ordinal = 0; ordinal < slots.size(); ++ordinal) {
        slots[ordinal] = NthSlot(static_cast<int>(ordinal), shape.aics);
    }
    return slots;
}

void PrepareCores(const Settings& settings, const RunningLaunch& launch, const KernelCall& call) {
    CorePool& pool = launch.pool;
    FlushHostOutput();
    pool.DropIfOutdated();
    for (const int slot : launch.slots) {
        pool.Start(slot);
    }
    pool.SetCommand(launch.command, call);
    pool.Control().PrepareLaunch(launch.command.shape, launch.slots);
    if (CheckData* checks = pool.Checks()) {
        new (&checks->history.used) HistoryData::Used{};
    }
    if (const RecordingFile* recordings = pool.Recordings()) {
        recordings->Clear();  // A launch that failed may have left some.
    }
    if (settings.scheduleSeed) {
        pool.Control().schedule.Plan(*settings.scheduleSeed, launch.slots);
    }
}

/// What a checked build makes of the supervisor's verdict.
std::optional<Report> ApplyChecks(const Settings& settings, const RunningLaunch& launch,
                                  std::optional<Report> failure) {
    const ControlBlock& control = launch.Control();
    if (failure && settings.checked) {
        return CauseOf(*failure, control.findings, launch.command.launch).value_or(*failure);
    }
    if (!failure && settings.checks.Has(CheckedRule::FlagUnpaired)) {
        return FindUnpairedFlag(control.sync, launch.command.shape, launch.command.launch);
    }
    return failure;
}

LaunchSummary SummaryOf(const RunningLaunch& launch) {
    LaunchSummary summary;
    summary.warnings =
        FoldFindings(launch.Control().findings, launch.pool.Findings(), launch.slots, launch.command.launch);
    if (std::optional<Report> lost = ReportLostOutput(launch)) {
        summary.warnings.push_back(*std::move(lost));
    }
    for (const int slot : launch.slots) {
        const CoreCounters& counters = launch.Control().Record(slot).counters;
        summary.validMessages += counters.validMessages;
        summary.fakeMessages += counters.fakeMessages;
        summary.quitMessages += counters.quitMessages;
        summary.matmulTiles += counters.matmulTiles;
        summary.aotTiles += counters.aotTiles;
    }
    return summary;
}

}  // namespace

LaunchOutcome RunLaunch(const Settings& settings, CorePool& pool, Waiter& waiter, const LaunchCommand& command,
                        const KernelCall& call) {
    const std::vector<int> slots = SlotsOfLaunch(command.shape);
    const RunningLaunch launch{pool, command, slots};
    PrepareCores(settings, launch, call);
    const int64_t start = TraceClock();
    for (const int slot : slots) {
        pool.Send(slot);
    }
    LaunchOutcome outcome;
    try {
        outcome.failure = ApplyChecks(settings, launch, Supervisor(settings, launch, waiter).Watch());
        outcome.nanoseconds = TraceClock() - start;
        outcome.summary = SummaryOf(launch);
    } catch (const CorruptedState& corruption) {
        outcome.failure = ReportCorruptedState(corruption.what(), call.at);
    } catch (const std::out_of_range&) {
        outcome.failure = ReportCorruptedState("the state of the launch", call.at);
    }
    return outcome;
}

}  // namespace cubegroup::detail
