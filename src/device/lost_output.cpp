#include "device/lost_output.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "base/names.h"
#include "ipc/line_output.h"
#include "report/symbols.h"

namespace cubegroup::detail {

bool ForwardBrokenPipe(const RunningLaunch& launch) {
    const auto metBrokenPipe = [&](int slot) { return launch.Control().Record(slot).counters.writeError == EPIPE; };
    // The record alone must not end the host, since a kernel could have overwritten it.
    if (std::none_of(launch.slots.begin(), launch.slots.end(), metBrokenPipe) || !OutputHasNoReader()) {
        return false;
    }
    kill(getpid(), SIGPIPE);
    return true;
}

std::optional<Report> ReportLostOutput(const RunningLaunch& launch) {
    std::vector<CoreId> cores;
    uint64_t writes = 0;
    for (const int slot : launch.slots) {
        if (const uint32_t failed = launch.Control().Record(slot).counters.failedWrites; failed > 0) {
            cores.push_back(CoreAt(slot));
            writes += failed;
        }
    }
    if (cores.empty()) {
        return std::nullopt;
    }
    const CoreRecord& first = launch.Control().Record(SlotOf(cores.front()));
    Report report;
    report.severity = Severity::Warning;
    report.rule = rule::kOutputLost.name;
    report.location = ToLocation(first.failedWriteAt);
    report.message = fmt::format("{} printed text that could not be written: {}", ToString(cores.front()),
                                 ErrnoText(first.counters.writeError));
    if (writes > 1) {
        report.notes.push_back(fmt::format("{} times in this launch, on {}", writes, ListCores(cores)));
    }
    report.cores = std::move(cores);
    return report;
}

}  // namespace cubegroup::detail
