#include "cubegroup/group/barrier.h"

#include <algorithm>
#include <mutex>

#include "base/names.h"
#include "core/core.h"
#include "group/barrier_data.h"
#include "group/group_data.h"
#include "memory/gm_access.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr uint32_t kMostChipBarrierParties = 50;

/// The upper half keeps stray data from passing for a stamp.
uint64_t LaunchStamp() {
    return uint64_t{0xba221e25} << 32 | gCore.launch;
}

void CheckBarrierArea(const uint8_t* workspace, uint64_t bytes) {
    const std::optional<Allocation> allocation = gGm.map.Find(workspace);
    if (!allocation) {
        Fault(rule::kInvalidBarrier, "uses a GroupBarrier at {}, which is in no GM allocation",
              static_cast<const void*>(workspace));
    }
    const size_t offset = gGm.map.OffsetOf(workspace) - gGm.map.OffsetOf(allocation->start);
    if (offset % sizeof(BarrierCell) != 0) {
        Fault(rule::kInvalidBarrier, "uses a GroupBarrier at byte {} of its allocation, which is not a multiple of 512",
              offset);
    }
    if (offset + bytes > allocation->bytes) {
        Fault(rule::kInvalidBarrier, "uses a GroupBarrier that needs {} bytes from byte {} of a GM allocation of {}",
              bytes, offset, allocation->bytes);
    }
}

void CheckBarrierIsClear(const uint8_t* workspace, uint64_t bytes) {
    for (size_t place = 0; gGroups->launch == gCore.launch && place < gGroups->count; ++place) {
        const GroupData& group = gGroups->groups[place];
        if (workspace < group.request.area + group.AreaBytes() && group.request.area < workspace + bytes) {
            Fault(rule::kInvalidBarrier, "uses a GroupBarrier on top of the messages of group {} ({})",
                  group.request.id, ToString(group.createdAt));
        }
    }
    const uint8_t* first = PastCache(workspace);
    const uint8_t* dirty = std::find_if(first, first + bytes, [](uint8_t byte) { return byte != 0; });
    if (dirty != first + bytes) {
        Fault(rule::kWorkspaceNotCleared,
              "uses a GroupBarrier whose workspace is not zero: byte {} of its {} is {:#04x}\nzero the workspace "
              "before each launch",
              dirty - first, bytes, *dirty);
    }
}

void CheckBarrierIndex(const char* call, uint32_t index, uint32_t size) {
    if (index >= size) {
        Fault(rule::kInvalidBarrier, "calls {}({}) on a GroupBarrier whose indices for it are 0 to {}", call, index,
              size - 1);
    }
}

/// The chip counts by an atomic copy from UB, and leaves the atomic mode off.
void SignalByCopy(const char* call, SourceLine at) {
    OrderPipes(call, Pipe::S, Pipe::Mte3, at);
    IssueSignal(call, Pipe::Mte3, at);
    gCore.registers.atomic = AtomicOp::None;
}

void CountRound(BarrierParty& party) {
    gWaiter.Step();
    NoteProgress();
    party.rounds.fetch_add(1, std::memory_order_release);
    gWaiter.Table().WakeAll(AivSlot(0), gCore.shape.aivs, &party.rounds);
}

/// Notes who has the index, and returns its rounds so far.
uint32_t TakePart(BarrierParty& party) {
    party.aiv.store(gCore.id.index + 1, std::memory_order_relaxed);
    return party.rounds.load(std::memory_order_relaxed);
}

}  // namespace

BarrierPort::BarrierPort(uint8_t* workspace, uint32_t arrivers, uint32_t waiters, SourceLine at)
    : workspace_(workspace), arrivers_(arrivers), waiters_(waiters) {
    Enter(at);
    if (gCore.IsAic()) {
        return;
    }
    if (arrivers == 0 || waiters == 0) {
        Fault(rule::kInvalidBarrier, "makes a GroupBarrier with {} arrivers and {} waiters; both must be positive",
              arrivers, waiters);
    }
    CheckBarrierArea(workspace, Bytes());
    gCore.memory.ReserveUb(kGroupUbBytes, "a GroupBarrier", at);
    if (gCore.currentPipe == nullptr) {
        Flag(CheckedRule::NotOnChip,
             "makes a GroupBarrier with no TPipe\non the chip it takes its event ids from one; make a TPipe first");
    }
    if (std::max(arrivers, waiters) > kMostChipBarrierParties) {
        Flag(CheckedRule::NotOnChip, "makes a GroupBarrier for {} AIVs, and the chip's has room for {}",
             std::max(arrivers, waiters), kMostChipBarrierParties);
    }
}

uint64_t BarrierPort::Bytes() const {
    return sizeof(BarrierCell) * std::max(arrivers_, waiters_);
}

// At the first use and not in the constructor, because a kernel may clear the workspace in between.
void BarrierPort::Join() {
    auto& first = *reinterpret_cast<BarrierCell*>(PastCache(workspace_));
    if (first.stamp.load(std::memory_order_acquire) != LaunchStamp()) {
        const std::lock_guard guard(gGroups->lock);
        if (first.stamp.load(std::memory_order_relaxed) != LaunchStamp()) {
            CheckBarrierIsClear(workspace_, Bytes());
            first.arrivers = arrivers_;
            first.waiters = waiters_;
            first.stamp.store(LaunchStamp(), std::memory_order_release);
        }
    }
    if (first.arrivers != arrivers_ || first.waiters != waiters_) {
        Fault(rule::kInvalidBarrier,
              "uses a GroupBarrier of {} arrivers and {} waiters in the workspace of one of {} and {}\neach barrier "
              "needs a "
              "workspace of its own, and the same sizes on every core",
              arrivers_, waiters_, first.arrivers, first.waiters);
    }
}

void BarrierPort::Arrive(uint32_t index, SourceLine at) {
    Enter(at);
    if (gCore.IsAic()) {
        return;
    }
    CheckBarrierIndex("Arrive", index, arrivers_);
    Join();
    auto* cells = reinterpret_cast<BarrierCell*>(PastCache(workspace_));
    const uint32_t rounds = TakePart(cells[index].arriver);
    for (uint32_t other = 0; other < waiters_; ++other) {
        gWaiter.Wait({&cells[other].waiter.rounds, Condition::Test::WordReaches, rounds},
                     {WaitKind::BarrierWaiters, at, cells, static_cast<int32_t>(waiters_)});
    }
    NoteAcquire({&cells->waiter, rounds});
    SignalByCopy("Arrive", at);
    NoteRelease({&cells->arriver, rounds + 1});
    CountRound(cells[index].arriver);
}

void BarrierPort::Wait(uint32_t index, SourceLine at) {
    Enter(at);
    if (gCore.IsAic()) {
        return;
    }
    CheckBarrierIndex("Wait", index, waiters_);
    Join();
    auto* cells = reinterpret_cast<BarrierCell*>(PastCache(workspace_));
    const uint32_t round = TakePart(cells[index].waiter) + 1;
    for (uint32_t other = 0; other < arrivers_; ++other) {
        gWaiter.Wait({&cells[other].arriver.rounds, Condition::Test::WordReaches, round},
                     {WaitKind::BarrierArrivers, at, cells, static_cast<int32_t>(arrivers_)});
    }
    NoteAcquire({&cells->arriver, round});
    SignalByCopy("Wait", at);
    NoteRelease({&cells->waiter, round});
    CountRound(cells[index].waiter);
}

}  // namespace cubegroup::detail
