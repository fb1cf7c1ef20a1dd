// Each AIV counts its turns in its own slot of the workspace, and the next one waits for that count. A count starts
// from a number that differs with each launch, so what the workspace held before is not taken for one.
#include "cubegroup/sync/block_order.h"

#include <map>

#include "base/names.h"
#include "core/core.h"
#include "report/core_record.h"
#include "sync/block_order.h"

namespace cubegroup::detail {
namespace {

/// What this core has done with one workspace.
struct Turns {
    uint32_t awaited = 0;
    uint32_t passed = 0;
    bool isFirst = true;  ///< Since the last InitDetermineComputeWorkspace.
};

std::map<const void*, Turns>& TurnsOfLaunch() {
    static uint32_t launch = 0;
    static std::map<const void*, Turns> turns;
    if (std::exchange(launch, gCore.launch) != gCore.launch) {
        turns.clear();
    }
    return turns;
}

uint32_t MarkOfTurn(uint32_t turn) {
    constexpr uint32_t kGoldenRatio = 0x9e3779b1;  // Its multiples are far apart.
    return gCore.launch * kGoldenRatio + turn;
}

uint32_t* TurnSlot(std::byte* slots, int aiv) {
    return reinterpret_cast<uint32_t*>(slots + static_cast<size_t>(aiv) * kBlockBytes);
}

void AwaitTurn(std::byte* slots, Turns& turns, SourceLine at) {
    const bool leads = gCore.id.index == 0;
    ++turns.awaited;
    if (std::exchange(turns.isFirst, false) && leads) {
        return;
    }
    const int previous = (leads ? gCore.shape.aivs : gCore.id.index) - 1;
    const uint32_t turn = turns.awaited - (leads ? 1 : 0);
    const uint32_t* slot = TurnSlot(slots, previous);
    gWaiter.Wait({slot, Condition::Test::WordIs, MarkOfTurn(turn)},
                 {WaitKind::BlockSignal, at, nullptr, previous, kWaitForTurn});
    NoteAcquire({slot, turn});
}

void PassTurn(std::byte* slots, Turns& turns) {
    uint32_t* slot = TurnSlot(slots, gCore.id.index);
    NoteRelease({slot, ++turns.passed});
    __atomic_store_n(slot, MarkOfTurn(turns.passed), __ATOMIC_RELEASE);
    gWaiter.Table().WakeAll(AivSlot(0), gCore.shape.aivs, slot);
}

}  // namespace

void UseBlockOrder(TurnCall call, const int32_t* gm, const LocalSpan& ub, SourceLine at) {
    static constexpr std::array kNames{"InitDetermineComputeWorkspace", "WaitPreBlock", "NotifyNextBlock"};
    const char* name = kNames.at(static_cast<size_t>(call));
    if (!RunsOn(CoreKind::Aiv, name, at)) {
        return;
    }
    BeginCrossCoreCall(name, at);
    const size_t bytes = static_cast<size_t>(gCore.shape.aivs) * kBlockBytes;
    std::byte* slots = CheckGm({gm, bytes}, Access::Write, "the workspace of the blocks' order");
    const std::array operands{Footprint{.tensor = ub,
                                        .access = Access::Write,
                                        .role = "the UB workspace of the blocks' order",
                                        .runBytes = static_cast<size_t>(gCore.shape.blocks + 1) * kBlockBytes,
                                        .flow = Flow::Junk}};
    IssueBarrierAll(name, at);
    { const Issued issued({name, Family::Sync, Pipe::V, at, operands}); }
    IssueBarrierAll(name, at);
    NoteProgress();

    std::map<const void*, Turns>& known = TurnsOfLaunch();
    if (call == TurnCall::Begin) {
        known[gm].isFirst = true;
    } else if (!known.contains(gm)) {
        Fault(rule::kInvalidSync, "calls {} with a workspace that InitDetermineComputeWorkspace has not set up", name);
    } else if (call == TurnCall::Await) {
        AwaitTurn(slots, known[gm], at);
    } else {
        PassTurn(slots, known[gm]);
    }
}

Explanation ExplainWaitForTurn(const WaitReason& reason) {
    Explanation explanation{
        fmt::format("waits in WaitPreBlock ({}) for a NotifyNextBlock of AIV {}", ToString(reason.at), reason.index),
        "in WaitPreBlock",
        {},
        "every AIV calls WaitPreBlock and then NotifyNextBlock, the same number of times"};
    if (reason.index >= 0 && reason.index < kMaxAiv) {
        explanation.awaited.push_back(AivSlot(reason.index));
    }
    return explanation;
}

}  // namespace cubegroup::detail
