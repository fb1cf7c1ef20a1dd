#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "group/barrier_data.h"
#include "group/group_waits.h"

namespace cubegroup::detail {
namespace {

/// One side of a barrier: its arrivers or its waiters.
class BarrierSide {
public:
    BarrierSide(const BarrierCell* cells, bool arrivers) : cells_(cells), arrivers_(arrivers) {}

    int Size() const { return static_cast<int>(arrivers_ ? cells_->arrivers : cells_->waiters); }
    const BarrierParty& operator[](int index) const { return arrivers_ ? cells_[index].arriver : cells_[index].waiter; }

    /// The AIV that has used the index; -1 if none has.
    int KnownAiv(int index) const { return (*this)[index].aiv.load(std::memory_order_relaxed) - 1; }

    /// AIV minus index, if that is the same for all that have been used.
    std::optional<int> CommonOffset() const {
        std::optional<int> common;
        for (int index = 0; index < Size(); ++index) {
            const int offset = KnownAiv(index) - index;
            if (KnownAiv(index) >= 0 && common.value_or(offset) != offset) {
                return std::nullopt;
            }
            common = KnownAiv(index) >= 0 ? offset : common;
        }
        return common;
    }

private:
    const BarrierCell* cells_;
    bool arrivers_;
};

/// The AIVs that could yet come to the barrier: those that have not ended and do not wait at it themselves.
std::vector<CoreId> AivsElsewhere(const Snapshot& snapshot, const PublishedWait& wait) {
    std::vector<CoreId> cores;
    for (const int slot : snapshot.launched) {
        const CoreStatus& status = snapshot[slot];
        const bool waitsHere = status.state == CoreState::Blocked && status.wait.reason.object == wait.reason.object;
        if (CoreAt(slot).kind == CoreKind::Aiv && status.state != CoreState::Ended && !waitsHere) {
            cores.push_back(CoreAt(slot));
        }
    }
    return cores;
}

}  // namespace

Explanation ExplainBarrierWait(const Snapshot& snapshot, const PublishedWait& wait) {
    const bool forArrivers = wait.reason.kind == WaitKind::BarrierArrivers;
    const BarrierSide side(static_cast<const BarrierCell*>(wait.reason.object), forArrivers);
    const char* role = forArrivers ? "arriver" : "waiter";
    // An index that has never been used names no AIV, but most kernels number them all in one way.
    const std::optional<int> offset = side.CommonOffset();

    Explanation explanation{"", "at a GroupBarrier", {}};
    std::vector<CoreId> present;
    std::vector<CoreId> missing;
    std::vector<int> unknown;
    for (int index = 0; index < side.Size(); ++index) {
        const int aiv = side.KnownAiv(index) < 0 && offset ? index + *offset : side.KnownAiv(index);
        if (Condition{&side[index].rounds, Condition::Test::WordReaches, wait.condition.value}.Holds()) {
            present.push_back({CoreKind::Aiv, aiv});
        } else if (aiv >= 0 && aiv < kMaxAiv && snapshot[AivSlot(aiv)].state != CoreState::Absent) {
            missing.push_back({CoreKind::Aiv, aiv});
            explanation.awaited.push_back(AivSlot(aiv));
        } else {
            unknown.push_back(index);
        }
    }
    std::string awaited = ListCores(missing);
    if (!unknown.empty()) {
        awaited += fmt::format("{}{} {}", awaited.empty() ? "" : " and ", role, ListRanges(unknown));
        const std::vector<CoreId> candidates = AivsElsewhere(snapshot, wait);
        awaited += candidates.empty() ? "" : fmt::format(", which only {} could be", ListCores(candidates));
        std::transform(candidates.begin(), candidates.end(), std::back_inserter(explanation.awaited), SlotOf);
    }
    explanation.text = fmt::format("waits at a GroupBarrier ({}) for {}{}", ToString(wait.reason.at), awaited,
                                   forArrivers ? "" : " to pass the round before");
    explanation.note = fmt::format("in round {} of that GroupBarrier, {} of {} {}s {}{}", wait.condition.value,
                                   present.size(), side.Size(), role, forArrivers ? "arrived" : "passed",
                                   present.empty() ? "" : " (" + ListCores(present) + ")");
    int aivs = 0;
    for (const int slot : snapshot.launched) {
        aivs += CoreAt(slot).kind == CoreKind::Aiv ? 1 : 0;
    }
    if (!unknown.empty() && side.Size() > aivs) {
        explanation.note +=
            fmt::format("; {} {} never can, as the launch has only {} AIVs", role, ListRanges(unknown), aivs);
    }
    return explanation;
}

}  // namespace cubegroup::detail
