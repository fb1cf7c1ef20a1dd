#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "group/barrier_data.h"
#include "group/group_waits.h"

namespace cubegroup::detail {
namespace {

/// One side of a barrier: its arrivers or its waiters. The size comes from the wait, since the kernel may have
/// overwritten its workspace.
class BarrierSide {
public:
    explicit BarrierSide(const WaitReason& reason)
        : cells_(static_cast<const BarrierCell*>(reason.object)),
          arrivers_(reason.kind == WaitKind::BarrierArrivers),
          size_(reason.index) {}

    int Size() const { return size_; }
    const BarrierParty& operator[](int index) const { return arrivers_ ? cells_[index].arriver : cells_[index].waiter; }

    /// The AIV that has used the index; -1 if none has.
    int KnownAiv(int index) const {
        const int32_t stored = (*this)[index].aiv.load(std::memory_order_relaxed);
        return stored > 0 && stored <= kMaxAiv ? stored - 1 : -1;
    }

    /// AIV minus index, if that is the same for all that have been used.
    std::optional<int> CommonOffset() const {
        std::optional<int> common;
        for (int index = 0; index < Size(); ++index) {
            const int aiv = KnownAiv(index);
            if (aiv < 0) {
                continue;
            }
            if (common && *common != aiv - index) {
                return std::nullopt;
            }
            common = aiv - index;
        }
        return common;
    }

private:
    const BarrierCell* cells_;
    bool arrivers_;
    int size_;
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

/// Who has come to a barrier in one round.
struct Attendance {
    std::vector<CoreId> present;
    std::vector<CoreId> missing;
    std::vector<int> unknown;  ///< The indices of those that are missing and have no known AIV.
};

Attendance AttendanceAt(const BarrierSide& side, uint32_t round, const Snapshot& snapshot) {
    // An index that has never been used names no AIV, but most kernels number them all in one way.
    const std::optional<int> offset = side.CommonOffset();
    Attendance attendance;
    for (int index = 0; index < side.Size(); ++index) {
        const int known = side.KnownAiv(index);
        const int aiv = known < 0 && offset ? index + *offset : known;
        if (Condition{&side[index].rounds, Condition::Test::WordReaches, round}.Holds()) {
            attendance.present.push_back({CoreKind::Aiv, aiv});
        } else if (aiv >= 0 && aiv < kMaxAiv && snapshot[AivSlot(aiv)].state != CoreState::Absent) {
            attendance.missing.push_back({CoreKind::Aiv, aiv});
        } else {
            attendance.unknown.push_back(index);
        }
    }
    return attendance;
}

}  // namespace

Explanation ExplainBarrierWait(const Snapshot& snapshot, const PublishedWait& wait) {
    const bool forArrivers = wait.reason.kind == WaitKind::BarrierArrivers;
    const char* role = forArrivers ? "arriver" : "waiter";
    const BarrierSide side(wait.reason);
    const auto [present, missing, unknown] = AttendanceAt(side, wait.condition.value, snapshot);

    Explanation explanation{"", "at a GroupBarrier", {}};
    std::transform(missing.begin(), missing.end(), std::back_inserter(explanation.awaited), SlotOf);
    std::string awaited = ListCores(missing);
    if (!unknown.empty()) {
        awaited += fmt::format("{}{} {}", awaited.empty() ? "" : " and ", role, ListRanges(unknown));
        const std::vector<CoreId> candidates = AivsElsewhere(snapshot, wait);
        if (!candidates.empty()) {
            awaited += fmt::format(", which only {} could be", ListCores(candidates));
        }
        std::transform(candidates.begin(), candidates.end(), std::back_inserter(explanation.awaited), SlotOf);
    }
    explanation.text = fmt::format("waits at a GroupBarrier ({}) for {}{}", ToString(wait.reason.at), awaited,
                                   forArrivers ? "" : " to pass the round before");
    explanation.note = fmt::format("in round {} of that GroupBarrier, {} of {} {}s {}{}", wait.condition.value,
                                   present.size(), side.Size(), role, forArrivers ? "arrived" : "passed",
                                   present.empty() ? "" : " (" + ListCores(present) + ")");
    const auto aivs = std::count_if(snapshot.launched.begin(), snapshot.launched.end(),
                                    [](int slot) { return CoreAt(slot).kind == CoreKind::Aiv; });
    if (!unknown.empty() && side.Size() > aivs) {
        explanation.note +=
            fmt::format("; {} {} never can, as the launch has only {} AIVs", role, ListRanges(unknown), aivs);
    }
    return explanation;
}

}  // namespace cubegroup::detail
