#include "device/core_positions.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/names.h"
#include "device/crash_handlers.h"
#include "device/wait_chain.h"
#include "report/symbols.h"

namespace cubegroup::detail {
namespace {

constexpr std::chrono::milliseconds kStackAnswerTime{200};

struct CorePosition {
    CoreId core;
    Location at;
    std::string text;  ///< Reads on from "is": "running at kernel.cpp:12".
};

CorePosition PositionOf(const RunningLaunch& launch, int slot, bool hasStack) {
    const CoreRecord& record = launch.Control().Record(slot);
    const char* state = IsStopped(launch.pool.Pid(slot)) ? "stopped" : "running";
    if (const Location at = hasStack ? Resolve(record.stack).userLine : Location{}; !at.file.empty()) {
        return {CoreAt(slot), at, fmt::format("{} at {}:{}", state, at.file, at.line)};
    }
    if (const Location at = ToLocation(record.at); !at.file.empty()) {
        return {CoreAt(slot), at,
                fmt::format("{} at or after {}:{} (compile with -g for the exact line)", state, at.file, at.line)};
    }
    return {CoreAt(slot), {}, fmt::format("{} before any Ascend C call (compile with -g for the line)", state)};
}

std::vector<CorePosition> AskRunningCores(const RunningLaunch& launch, const Snapshot& snapshot) {
    std::vector<std::pair<int, Condition>> answers;
    for (const int slot : launch.slots) {
        if (snapshot[slot].state == CoreState::Running) {
            const std::atomic<uint32_t>& taken = launch.Control().Record(slot).stacksTaken;
            answers.emplace_back(slot,
                                 Condition{&taken, Condition::Test::WordIsNot, taken.load(std::memory_order_acquire)});
            kill(launch.pool.Pid(slot), kWhereSignal);
        }
    }
    const auto deadline = std::chrono::steady_clock::now() + kStackAnswerTime;
    std::vector<CorePosition> positions;
    for (const auto& [slot, answered] : answers) {
        while (!answered.Holds() && std::chrono::steady_clock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
        positions.push_back(PositionOf(launch, slot, answered.Holds()));
    }
    return positions;
}

/// One line for the cores at each position.
std::vector<std::string> DescribePositions(std::vector<CorePosition> positions) {
    std::vector<std::string> lines;
    while (!positions.empty()) {
        const std::string text = positions.front().text;
        std::vector<CoreId> cores;
        for (const CorePosition& position : positions) {
            if (position.text == text) {
                cores.push_back(position.core);
            }
        }
        std::erase_if(positions, [&](const CorePosition& position) { return position.text == text; });
        lines.push_back(fmt::format("{} {} {}", ListCores(cores), cores.size() == 1 ? "is" : "are", text));
    }
    return lines;
}

}  // namespace

Report ReportCorePositions(const RunningLaunch& launch, const Snapshot& snapshot, Rule rule, std::string message) {
    Report report;
    report.rule = rule.name;
    report.message = std::move(message);
    const std::vector<CorePosition> positions = AskRunningCores(launch, snapshot);
    for (const CorePosition& position : positions) {
        report.cores.push_back(position.core);
        if (report.location.file.empty()) {
            report.location = position.at;
        }
    }
    report.details = DescribePositions(positions);
    for (const std::string& line : WaitChain(launch.Control(), launch.command.shape, snapshot).Describe()) {
        report.details.push_back(line);
    }
    std::vector<CoreId> ended;
    for (const int slot : launch.slots) {
        if (snapshot[slot].state == CoreState::Ended) {
            ended.push_back(CoreAt(slot));
        }
    }
    if (!ended.empty()) {
        report.details.push_back(SayReturned(ended));
    }
    return report;
}

}  // namespace cubegroup::detail
