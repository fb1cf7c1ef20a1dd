// SyncAll in hardware and through GM, and IBSet with IBWait.
#include <algorithm>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "base/names.h"
#include "core/core.h"
#include "cubegroup/core/identity.h"
#include "cubegroup/sync/sync.h"
#include "report/core_record.h"
#include "sync/block_order.h"
#include "sync/sync_data.h"

namespace cubegroup::detail {
namespace {

/// Among the first `aics` AICs and the first `aivs` AIVs.
void PassBarrier(SyncAllData& barrier, int aics, int aivs, SourceLine at) {
    NoteProgress();
    IssueBarrierAll("SyncAll", at);
    const uint32_t round = barrier.rounds[static_cast<size_t>(gCore.slot)] + 1;
    const uint32_t all = round * static_cast<uint32_t>(aics + aivs);
    NoteRelease({&barrier, round});
    barrier.rounds[static_cast<size_t>(gCore.slot)] = round;
    if (barrier.arrivals.fetch_add(1, std::memory_order_acq_rel) + 1 == all) {
        gWaiter.Table().WakeAll(AicSlot(0), aics, &barrier.arrivals);
        gWaiter.Table().WakeAll(AivSlot(0), aivs, &barrier.arrivals);
    }
    gWaiter.Wait({&barrier.arrivals, Condition::Test::WordReaches, all}, {WaitKind::SyncAll, at, &barrier, aics, aivs});
    NoteAcquire({&barrier, round});
}

/// The first word of a 32-byte slot. The runtime's own use of it is no transfer of the kernel's.
uint32_t* SlotIn(const int32_t* gm, int64_t slot, int64_t slots, const char* what) {
    std::byte* first = CheckGm({gm, static_cast<size_t>(slots) * kBlockBytes}, Access::Write, what);
    return reinterpret_cast<uint32_t*>(first + static_cast<size_t>(slot) * kBlockBytes);
}

/// The call stages its signals in UB, between two barriers of every pipe.
void UseUbWorkspace(const char* call, const LocalSpan& ub, size_t bytes, const char* role, SourceLine at) {
    const std::array operands{Footprint{.tensor = ub,
                                        .access = Access::Write,
                                        .role = role,
                                        .runBytes = bytes,
                                        .flow = Flow::Opaque,
                                        .alignment = {Alignment::kOfStore, Alignment::Breach::Warning}}};
    IssueBarrierAll(call, at);
    { const Issued issued({call, Family::Sync, Pipe::V, at, operands}); }
    IssueBarrierAll(call, at);
}

[[noreturn]] void FaultDirtySlot(const char* call, uint32_t value) {
    Fault(rule::kWorkspaceNotCleared,
          "calls {} with a workspace that holds {:#x}\nzero the workspace before each launch", call, value);
}

/// Flips a signal between 0 and 1 if it is `before`, and returns what it was. The lock keeps the order of the clocks
/// that of the flips.
uint32_t FlipSignal(uint32_t* signal, uint32_t before) {
    const std::lock_guard guard(gSync->lock);
    const uint32_t found = __atomic_load_n(signal, __ATOMIC_ACQUIRE);
    if (found == before) {
        NoteAcquire({signal, before});
        NoteRelease({signal, 1 - before});
        __atomic_store_n(signal, 1 - before, __ATOMIC_RELEASE);
    }
    return found;
}

/// Whether this core has not yet used the slot in this launch.
bool IsFirstUse(const void* slot) {
    static uint32_t launch = 0;
    static std::set<const void*> used;
    if (std::exchange(launch, gCore.launch) != gCore.launch) {
        used.clear();
    }
    return used.insert(slot).second;
}

}  // namespace

void SyncAllCores(bool aivOnly, SourceLine at) {
    Enter(at);
    if (aivOnly && gCore.IsAic()) {
        return;
    }
    BeginCrossCoreCall("SyncAll", at);
    gSync->state.usesSyncAll.store(true, std::memory_order_relaxed);
    if (!aivOnly && (gCore.shape.aics == 0 || gCore.shape.aivs == 0)) {
        Fault(rule::kDeadlock,
              "calls SyncAll<false>, which waits for the {}, and the launch has none\nthe kernel must be a mixed one",
              gCore.IsAic() ? "AIVs" : "AICs");
    }
    PassBarrier(aivOnly ? gSync->state.everyAiv : gSync->state.everyCore, aivOnly ? 0 : gCore.shape.aics,
                gCore.shape.aivs, at);
}

// The barrier itself is in the control block, since a kernel may still be zeroing the workspace on another core.
void SyncThroughGm(const int32_t* gm, const LocalSpan& ub, int usedCores, SourceLine at) {
    Enter(at);
    if (gCore.IsAic()) {
        return;
    }
    BeginCrossCoreCall("SyncAll", at);
    const int cores = usedCores == 0 ? gCore.shape.aivs : usedCores;
    if (cores < 0 || cores > gCore.shape.aivs) {
        Fault(rule::kDeadlock, "calls SyncAll for {} cores, and the launch has {} AIVs", cores, gCore.shape.aivs);
    }
    if (gCore.id.index >= cores) {
        Fault(rule::kInvalidSync, "calls SyncAll for the first {} AIVs, and is not one of them", cores);
    }
    UseUbWorkspace("SyncAll", ub, static_cast<size_t>(cores) * kBlockBytes, "SyncAll's UB workspace", at);
    uint32_t* own = SlotIn(gm, gCore.id.index, cores, "SyncAll's workspace");
    if (const uint32_t found = __atomic_fetch_add(own, 1, __ATOMIC_RELAXED); IsFirstUse(own) && found != 0) {
        FaultDirtySlot("SyncAll", found);
    }
    PassBarrier(gSync->state.throughGm.at(static_cast<size_t>(cores)), 0, cores, at);
}

int64_t BlockSignalSlot(bool aivOnly, int block, int event) {
    return block < 0 || event < 0 ? -1 : AscendC::GetBlockNum() * (aivOnly ? 1 : 2) * event + block;
}

void PassBlockSignal(const int32_t* gm, const LocalSpan& ub, int64_t slot, int block, bool sets, SourceLine at) {
    Enter(at);
    if (gCore.IsAic()) {
        return;
    }
    const char* call = sets ? "IBSet" : "IBWait";
    BeginCrossCoreCall(call, at);
    if (slot < 0) {
        Fault(rule::kInvalidSync, "calls {} with a negative blockIdx or eventID", call);
    }
    UseUbWorkspace(call, ub, kBlockBytes, "a signal's UB workspace", at);
    uint32_t* signal = SlotIn(gm, slot, slot + 1, "a signal's workspace");
    const uint32_t before = sets ? 0 : 1;
    for (uint32_t found = 0; (found = FlipSignal(signal, before)) != before;) {
        if (found > 1) {
            FaultDirtySlot(call, found);
        }
        gWaiter.Wait({signal, Condition::Test::WordIs, before}, {WaitKind::BlockSignal, at, nullptr, block});
    }
    NoteProgress();
    gWaiter.Table().WakeAll(AivSlot(0), gCore.shape.aivs, signal);
}

Explanation ExplainSyncWait(const Snapshot& snapshot, const PublishedWait& wait) {
    const WaitReason& reason = wait.reason;
    if (reason.kind == WaitKind::BlockSignal && reason.detail == kWaitForTurn) {
        return ExplainWaitForTurn(reason);
    }
    if (reason.kind == WaitKind::BlockSignal) {
        const bool isWaiter = wait.condition.value == 1;
        Explanation explanation{
            fmt::format("waits in {} with blockIdx {} ({}) for an {}", isWaiter ? "IBWait" : "IBSet", reason.index,
                        ToString(reason.at), isWaiter ? "IBSet" : "IBWait to take the last signal"),
            isWaiter ? "in IBWait" : "in IBSet",
            {},
            "an IBSet and its IBWait pass the same blockIdx and eventID"};
        if (isWaiter && reason.index < kMaxAiv) {
            explanation.awaited.push_back(AivSlot(reason.index));  // By convention, the sender passes its own index.
        }
        return explanation;
    }
    const auto& barrier = *static_cast<const SyncAllData*>(reason.object);
    const uint32_t round = wait.condition.value / static_cast<uint32_t>(reason.index + reason.detail);
    Explanation explanation{"", "in SyncAll", {}};
    std::vector<CoreId> missing;
    for (const int slot : snapshot.launched) {
        const CoreId core = CoreAt(slot);
        if (core.index < (core.kind == CoreKind::Aic ? reason.index : reason.detail) &&
            barrier.rounds.at(static_cast<size_t>(slot)) < round) {
            missing.push_back(core);
            explanation.awaited.push_back(slot);
        }
    }
    explanation.text =
        fmt::format("waits in its SyncAll number {} ({}) for {}", round, ToString(reason.at), ListCores(missing));
    return explanation;
}

}  // namespace cubegroup::detail
