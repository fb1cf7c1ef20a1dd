#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "group/group_waits.h"
#include "report/corrupted_state.h"
#include "report/rule.h"
#include "report/symbols.h"

namespace cubegroup::detail {
namespace {

constexpr const char* kGroupRecord = "the record of a group";

/// A copy of the group's layout that is safe to compute with, for a queue that it must have.
GroupLayout CheckedLayout(const GroupLayout& shared, int queue) {
    const GroupLayout layout = CopyOnce(shared);
    RequireIntact(layout.request.queues <= kMaxAiv && queue >= 0 && queue < layout.request.queues && layout.width > 0 &&
                      layout.width <= kMaxAiv && layout.firstAic >= 0 && layout.firstAic < kMaxAic &&
                      layout.AicOf(queue) < kMaxAic,
                  kGroupRecord);
    return layout;
}

/// A wait on a queue, decoded. Throws CorruptedState.
struct QueueWait {
    QueueWait(const GroupTable& table, const PublishedWait& wait)
        : record(*static_cast<const GroupData*>(wait.reason.object)),
          group(CheckedLayout(record, wait.reason.index)),
          at(wait.reason.at),
          queue(wait.reason.index),
          turn(static_cast<uint32_t>(wait.reason.detail)),
          row(turn % kQueueDepth),
          aic(group.AicOf(queue)),
          aiv(record.AivOf(queue)),
          server(table.servers.at(static_cast<size_t>(aic))),
          served(server.launch == table.launch) {
        RequireIntact(aiv < kMaxAiv, kGroupRecord);
    }

    std::string Name() const { return group.EntryName(queue, row); }

    AscendC::CubeMsgState StateAt(uint32_t atRow, const Snapshot& snapshot) const {
        RequireIntact(snapshot.IsShared(group.area) && snapshot.IsShared(group.Entry(queue, atRow)), kGroupRecord);
        return StateOf(group.Entry(queue, atRow));
    }

    const GroupData& record;
    GroupLayout group;
    SourceLine at;
    int queue;
    uint32_t turn;  ///< In a client's wait, only its row is known.
    uint32_t row;
    int aic;
    int aiv;
    const ServerData& server;
    bool served;  ///< The AIC has begun to serve.
};

bool IsServerWait(WaitKind kind) {
    return kind == WaitKind::ServerEntry || kind == WaitKind::MergedEntry;
}

Report QueueReport(Rule rule, SourceLine at, CoreId core, const std::string& text, std::string note) {
    Report report;
    report.rule = rule.name;
    report.location = ToLocation(at);
    report.cores = {core};
    report.message = ToString(core) + " " + text;
    report.notes = {std::move(note)};
    return report;
}

Report SkippedNotFake(const QueueWait& wait, uint32_t row, const Snapshot& snapshot) {
    return QueueReport(
        rule::kMergeMismatch, wait.server.skipAt, {CoreKind::Aic, wait.aic},
        fmt::format("skips {}, which is {}, not FAKE", wait.group.EntryName(wait.queue, row),
                    ToString(wait.StateAt(row, snapshot))),
        fmt::format("AIV {} posted it at {}", wait.aiv, ToString(wait.record.Queue(wait.queue).entries[row].at)));
}

/// The AIVs that could yet bind a queue of the group.
std::vector<int> UnboundAivs(const QueueWait& wait, const Snapshot& snapshot) {
    std::vector<int> slots;
    for (const int slot : snapshot.launched) {
        if (CoreAt(slot).kind == CoreKind::Aiv && snapshot[slot].state != CoreState::Ended) {
            slots.push_back(slot);
        }
    }
    // While they run, even those with a queue may bind a second one.
    for (int queue = 0; queue < wait.group.request.queues && snapshot.frozen; ++queue) {
        std::erase(slots, AivSlot(wait.record.AivOf(queue)));
    }
    return slots;
}

std::optional<Report> JudgeServerWait(const QueueWait& wait, const Snapshot& snapshot) {
    if (wait.aiv < 0) {
        if (!UnboundAivs(wait, snapshot).empty()) {
            return std::nullopt;
        }
        return QueueReport(
            rule::kQueueAbandoned, wait.at, {CoreKind::Aic, wait.aic},
            fmt::format("waits on queue {} of group {}, which no AIV bound", wait.queue, wait.group.request.id),
            fmt::format("each of the group's {} queues needs an AIV that calls AssignQueue and SetQuit",
                        wait.group.request.queues));
    }
    if (snapshot[AivSlot(wait.aiv)].state != CoreState::Ended) {
        return std::nullopt;
    }
    const QueueData& queue = wait.record.Queue(wait.queue);
    const CoreId client{CoreKind::Aiv, wait.aiv};
    if (IsSet(queue.quit) && static_cast<int32_t>(wait.turn - queue.quitTurn) > 0) {
        return SkippedNotFake(wait, queue.quitTurn % kQueueDepth, snapshot);
    }
    if (IsSet(queue.entries[wait.row].unposted)) {
        return QueueReport(rule::kQueueAbandoned, queue.entries[wait.row].at, client,
                           fmt::format("allocated {} and ended without posting it", wait.Name()),
                           "each AllocMessage needs a PostMessage, a PostFakeMsg or a SetQuit");
    }
    return QueueReport(
        rule::kQueueAbandoned, queue.assignedAt, client,
        fmt::format("bound queue {} of group {} and ended without SetQuit", wait.queue, wait.group.request.id),
        "an AIC serves until all its queues have quit: end with handle.SetQuit(handle.AllocMessage())");
}

std::optional<Report> JudgeClientWait(const QueueWait& wait, const Snapshot& snapshot) {
    const int column = wait.queue % wait.group.width;
    if (!wait.served || !(snapshot.frozen || snapshot[AicSlot(wait.aic)].state == CoreState::Ended)) {
        return std::nullopt;
    }
    const Mark mark = wait.server.MarkAt(wait.row, column);
    const bool beingHandled =
        IsSet(wait.server.inCallback) && wait.server.column == column && wait.server.turn % kQueueDepth == wait.row;
    if ((mark != Mark::Handled && mark != Mark::Skipped) || beingHandled) {
        return std::nullopt;
    }
    if (mark == Mark::Skipped && wait.StateAt(wait.row, snapshot) != AscendC::CubeMsgState::FAKE) {
        return SkippedNotFake(wait, wait.row, snapshot);
    }
    return QueueReport(rule::kMessageNotFreed, wait.at, {CoreKind::Aiv, wait.aiv},
                       fmt::format("waits for {}, which AIC {} {} but never freed", wait.Name(), wait.aic,
                                   mark == Mark::Skipped ? "skipped" : "handled"),
                       fmt::format("the callback ({}) must call FreeMessage on every entry that it handles or skips",
                                   ToString(wait.group.createdAt)));
}

/// The fault that a blocked core's wait proves, if that core is a server and `servers` is set, or is a client and it is
/// not.
std::optional<Report> JudgeCore(const GroupTable& table, const Snapshot& snapshot, int slot, bool servers) {
    const CoreStatus& status = snapshot[slot];
    if (status.state != CoreState::Blocked) {
        return std::nullopt;
    }
    if (servers && IsServerWait(status.wait.reason.kind)) {
        return JudgeServerWait(QueueWait(table, status.wait), snapshot);
    }
    if (!servers && status.wait.reason.kind == WaitKind::ClientEntry) {
        return JudgeClientWait(QueueWait(table, status.wait), snapshot);
    }
    return std::nullopt;
}

}  // namespace

Explanation ExplainQueueWait(const GroupTable& table, const Snapshot& snapshot, const PublishedWait& published) {
    const QueueWait wait(table, published);
    if (IsServerWait(published.reason.kind)) {
        const std::string what =
            fmt::format("waits for {}{} ({})", published.reason.kind == WaitKind::MergedEntry ? "a FAKE in " : "",
                        wait.Name(), ToString(wait.at));
        if (wait.aiv < 0) {
            return {what + ", which no AIV has bound", "for a post", UnboundAivs(wait, snapshot)};
        }
        return {fmt::format("{}, which AIV {} must post", what, wait.aiv), "for a post", {AivSlot(wait.aiv)}};
    }
    Explanation explanation{fmt::format("waits for AIC {} to finish {} ({})", wait.aic, wait.Name(), ToString(wait.at)),
                            "for an entry to be freed",
                            {AicSlot(wait.aic)}};
    const CoreStatus& server = snapshot[AicSlot(wait.aic)];
    if (server.state == CoreState::Blocked && server.wait.reason.kind == WaitKind::ServerEntry &&
        server.wait.reason.index != wait.queue) {
        explanation.note =
            fmt::format("an AIC serves its queues in order, so AIC {} cannot reach queue {} before queue {}", wait.aic,
                        wait.queue, server.wait.reason.index);
    } else if (!wait.served && server.state != CoreState::Running && server.state != CoreState::Dead) {
        explanation.note =
            fmt::format("AIC {} has not called CreateCubeResGroup, which is where it would serve", wait.aic);
    }
    return explanation;
}

std::optional<Report> FindQueueFault(const GroupTable& table, const Snapshot& snapshot) {
    std::optional<Report> found;
    // A client's verdict is about something that a server did earlier, so it goes first.
    for (const bool servers : {false, true}) {
        for (const int slot : snapshot.launched) {
            const std::optional<Report> report = JudgeCore(table, snapshot, slot, servers);
            if (report && !found) {
                found = report;
            } else if (report && report->rule == found->rule && report->location == found->location &&
                       std::find(found->cores.begin(), found->cores.end(), report->cores.front()) ==
                           found->cores.end()) {
                found->cores.push_back(report->cores.front());
            }
        }
    }
    return found;
}

}  // namespace cubegroup::detail
