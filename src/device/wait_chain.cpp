#include "device/wait_chain.h"

#include <algorithm>

#include "base/names.h"
#include "group/group_waits.h"
#include "report/symbols.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kMostUnfoldedLines = 3;

Explanation Explain(const ControlBlock& control, const LaunchShape& shape, const Snapshot& snapshot, int slot) {
    const PublishedWait& wait = snapshot[slot].wait;
    switch (wait.reason.kind) {
        case WaitKind::ServerEntry:
        case WaitKind::MergedEntry:
        case WaitKind::ClientEntry: return ExplainQueueWait(control.groups, snapshot, wait);
        case WaitKind::BarrierArrivers:
        case WaitKind::BarrierWaiters: return ExplainBarrierWait(snapshot, wait);
        case WaitKind::SharedProduct:
        case WaitKind::CubeResult:
        case WaitKind::CubeRequest: return ExplainCubeWait(snapshot, shape, wait);
        case WaitKind::CrossCoreFlag: return ExplainFlagWait(control.sync, shape, slot, wait);
        case WaitKind::SyncAll:
        case WaitKind::BlockSignal: return ExplainSyncWait(snapshot, wait);
        case WaitKind::Runtime: break;
    }
    return {};
}

/// A server's line is only where it began to serve, so a client's says more.
bool IsServing(WaitKind kind) {
    return kind == WaitKind::ServerEntry || kind == WaitKind::CubeRequest;
}

template <class T>
bool Has(const std::vector<T>& values, const T& value) {
    return std::find(values.begin(), values.end(), value) != values.end();
}

}  // namespace

std::string SayReturned(const std::vector<CoreId>& cores) {
    return fmt::format("{} {} returned from the kernel", ListCores(cores), cores.size() == 1 ? "has" : "have");
}

WaitChain::WaitChain(const ControlBlock& control, const LaunchShape& shape, const Snapshot& snapshot)
    : snapshot_(snapshot), explanations_(kCoreSlots) {
    for (const int slot : snapshot.launched) {
        if (IsBlocked(slot)) {
            explanations_[static_cast<size_t>(slot)] = Explain(control, shape, snapshot, slot);
        }
    }
}

bool WaitChain::IsBlocked(int slot) const {
    return snapshot_[slot].state == CoreState::Blocked && snapshot_[slot].wait.reason.kind != WaitKind::Runtime;
}

std::string WaitChain::Line(int slot) const {
    return ToString(CoreAt(slot)) + " " + explanations_[static_cast<size_t>(slot)].text;
}

/// Follows the waits from the first blocked core. If they come round, that cycle is the chain; else it ends at a core
/// that waits for one that has ended, or for no one.
std::vector<int> WaitChain::RootChain() const {
    std::vector<int> chain;
    const std::vector<int>* candidates = &snapshot_.launched;
    while (true) {
        const auto next =
            std::find_if(candidates->begin(), candidates->end(), [this](int slot) { return IsBlocked(slot); });
        if (next == candidates->end()) {
            return chain;
        }
        if (const auto seen = std::find(chain.begin(), chain.end(), *next); seen != chain.end()) {
            return {seen, chain.end()};
        }
        chain.push_back(*next);
        candidates = &explanations_[static_cast<size_t>(*next)].awaited;
    }
}

Report WaitChain::Deadlock() const {
    Report report;
    report.rule = rule::kDeadlock.name;
    report.message = "deadlock: no core can go on";
    std::vector<CoreId> ended;
    for (const int slot : RootChain()) {
        const WaitReason& reason = snapshot_[slot].wait.reason;
        const Explanation& explanation = explanations_[static_cast<size_t>(slot)];
        if (report.location.file.empty() && !IsServing(reason.kind)) {
            report.location = ToLocation(reason.at);
        }
        report.cores.push_back(CoreAt(slot));
        report.details.push_back(Line(slot));
        if (!explanation.note.empty() && !Has(report.notes, explanation.note)) {
            report.notes.push_back(explanation.note);
        }
        for (const int awaited : explanation.awaited) {
            if (snapshot_[awaited].state == CoreState::Ended && !Has(ended, CoreAt(awaited))) {
                ended.push_back(CoreAt(awaited));
            }
        }
    }
    if (report.location.file.empty() && !report.cores.empty()) {
        report.location = ToLocation(snapshot_[SlotOf(report.cores.front())].wait.reason.at);
    }
    if (!ended.empty()) {
        report.details.push_back(SayReturned(ended));
    }
    for (const std::string& line : Describe(report.cores)) {
        report.notes.push_back("also, " + line);
    }
    return report;
}

std::vector<std::string> WaitChain::Describe(const std::vector<CoreId>& except) const {
    std::vector<std::vector<int>> folds;
    for (const int slot : snapshot_.launched) {
        if (!IsBlocked(slot) || Has(except, CoreAt(slot))) {
            continue;
        }
        const WaitReason& reason = snapshot_[slot].wait.reason;
        const auto fold = std::find_if(folds.begin(), folds.end(), [&](const std::vector<int>& slots) {
            const WaitReason& other = snapshot_[slots.front()].wait.reason;
            return explanations_[static_cast<size_t>(slots.front())].summary ==
                       explanations_[static_cast<size_t>(slot)].summary &&
                   ToLocation(other.at) == ToLocation(reason.at);
        });
        if (fold == folds.end()) {
            folds.push_back({slot});
        } else {
            fold->push_back(slot);
        }
    }
    std::vector<std::string> lines;
    for (const std::vector<int>& slots : folds) {
        if (slots.size() <= kMostUnfoldedLines) {
            std::transform(slots.begin(), slots.end(), std::back_inserter(lines),
                           [this](int slot) { return Line(slot); });
            continue;
        }
        std::vector<CoreId> cores;
        std::transform(slots.begin(), slots.end(), std::back_inserter(cores), CoreAt);
        lines.push_back(fmt::format("{} wait {} ({})", ListCores(cores),
                                    explanations_[static_cast<size_t>(slots.front())].summary,
                                    ToString(snapshot_[slots.front()].wait.reason.at)));
    }
    return lines;
}

}  // namespace cubegroup::detail
