// The AIV's side of a queue.
#include <cstring>

#include "base/names.h"
#include "core/current_core.h"
#include "core/polling.h"
#include "group/group_data.h"
#include "ipc/placement.h"
#include "memory/gm_access.h"

namespace cubegroup::detail {

using AscendC::CubeMsgState;
using AscendC::PipeMode;

namespace {

const char* ModeName(PipeMode mode) {
    return mode == PipeMode::MTE3_MODE ? "MTE3_MODE" : "SCALAR_MODE";
}

/// Copies a message's first line, but for its first byte, in aligned pieces: loads that straddle the caller's fresh
/// stores would stall.
void CopyAllButState(uint8_t* target, const uint8_t* source) {
    target[1] = source[1];
    std::memmove(target + 2, source + 2, 2);
    std::memmove(target + 4, source + 4, 4);
    std::memmove(target + 8, source + 8, 8);
    std::memmove(target + 16, source + 16, 16);
    std::memmove(target + 32, source + 32, 16);
    std::memmove(target + 48, source + 48, 16);
}

bool HoldsQuit(const QueueData& queue, uint32_t row) {
    return queue.quit && queue.quitTurn % kQueueDepth == row;
}

}  // namespace

void GroupPort::Assign(int queue, SourceLine at) {
    Enter(at);
    if (gCore.IsAic()) {
        return;
    }
    if (group_ == nullptr) {
        Fault(rule::kInvalidGroup,
              "calls AssignQueue on a handle that belongs to no group\nCreateCubeResGroup returns one that does");
    }
    GroupData& group = *group_;
    if (queue >= group.request.queues) {
        Fault(rule::kQueueOutOfRange, "binds queue {}, but group {} has queues 0 to {}", queue, group.request.id,
              group.request.queues - 1);
    }
    if (firstEntry_ != nullptr && !group.Queue(queue_).quit) {
        Fault(rule::kQueueAssignedTwice,
              "binds queue {} of group {} with a handle that is still bound to queue {} ({})", queue, group.request.id,
              queue_, ToString(group.Queue(queue_).assignedAt));
    }
    uint8_t owner = 0;
    if (!group.owners[static_cast<size_t>(queue)].compare_exchange_strong(
            owner, static_cast<uint8_t>(gCore.id.index + 1), std::memory_order_acq_rel)) {
        Fault(rule::kQueueAssignedTwice,
              "binds queue {} of group {}, which AIV {} has bound\neach queue has exactly one AIV", queue,
              group.request.id, owner - 1);
    }
    QueueData& data = group.Queue(queue);
    data.allocated.store(0, std::memory_order_relaxed);
    data.quit = false;
    data.assignedAt = at;
    data.entries = {};

    queue_ = queue;
    allocated_ = 0;
    firstEntry_ = group.Entry(queue, 0);
    rowBytes_ = static_cast<uint32_t>(group.width) * group.request.messageBytes;
    serverSlot_ = AicSlot(group.AicOf(queue));
    gPlacement->PinWithServer(gCore.slot, group.AicOf(queue), group.servers);
}

inline bool GroupPort::IsBoundClient(const char* call, SourceLine at) const {
    Enter(at);
    if (firstEntry_ == nullptr && !gCore.IsAic()) [[unlikely]] {
        Fault(rule::kQueueNotAssigned, "calls {} before AssignQueue", call);
    }
    return firstEntry_ != nullptr;
}

void* GroupPort::Allocate(PipeMode mode, SourceLine at) {
    if (!IsBoundClient("AllocMessage", at)) {
        return nullptr;
    }
    QueueData& queue = group_->Queue(queue_);
    const uint32_t row = allocated_ % kQueueDepth;
    if (allocated_ != queue.allocated.load(std::memory_order_relaxed)) [[unlikely]] {
        Fault(rule::kInvalidMessage,
              "calls AllocMessage on a handle whose copy has since used queue {} of group {}\na handle carries its own "
              "place "
              "in the queue, so pass it by reference",
              queue_, group_->request.id);
    }
    if (HoldsQuit(queue, row)) [[unlikely]] {
        Fault(rule::kInvalidMessage, "calls AllocMessage after SetQuit, and {} is never freed",
              group_->EntryName(queue_, row));
    }
    uint8_t* entry = EntryAt(row);
    gWaiter.Wait(IsFree(entry), {WaitKind::ClientEntry, at, group_, queue_, static_cast<int32_t>(row)});
    NoteHeadPolled(entry);
    QueueData::Entry& record = queue.entries[row];
    record.at = at;
    record.unposted = true;
    record.mode = mode;
    queue.allocated.store(++allocated_, std::memory_order_release);
    return KernelsAddress(entry);
}

/// Checks that `entry` may be posted, and returns its row.
inline uint32_t GroupPort::ClaimPost(const void* entry, PipeMode mode, const char* call, SourceLine at) {
    QueueData& queue = group_->Queue(queue_);
    uint32_t row = (allocated_ - 1) % kQueueDepth;
    for (uint32_t tried = 1; EntryAt(row) != PastCache(entry); ++tried, row = (row + 1) % kQueueDepth) {
        if (tried == kQueueDepth) {
            Fault(rule::kInvalidMessage, "calls {} with an address that is not an entry of its queue, {} in group {}",
                  call, queue_, group_->request.id);
        }
    }
    QueueData::Entry& record = queue.entries[row];
    // An entry that was allocated before the QUIT one is still served, whenever it is posted.
    if (queue.quit && (!record.unposted || (allocated_ - 1 - row) % kQueueDepth < allocated_ - queue.quitTurn))
        [[unlikely]] {
        Fault(rule::kInvalidMessage, "calls {} on queue {} of group {} after SetQuit ({})", call, queue_,
              group_->request.id, ToString(queue.entries[queue.quitTurn % kQueueDepth].at));
    }
    if (!record.unposted) [[unlikely]] {
        Fault(rule::kInvalidMessage,
              "calls {} on {}, which it has not allocated\neach post needs an AllocMessage of its own", call,
              group_->EntryName(queue_, row));
    }
    if (mode != record.mode && mode != PipeMode::MAX) [[unlikely]] {
        Fault(rule::kInvalidMessage, "calls {}, which uses {}, on an entry allocated in {} ({})", call, ModeName(mode),
              ModeName(record.mode), ToString(record.at));
    }
    record.unposted = false;
    record.at = at;
    return row;
}

inline uint16_t GroupPort::Publish(uint32_t row, CubeMsgState state, PipeMode mode) {
    const uint32_t turn = allocated_ - 1 - (allocated_ - 1 - row) % kQueueDepth;
    if (gWaiter.IsWatched()) [[unlikely]] {
        WatchPost(*group_, queue_, turn, state);
    }
    CoreCounters& counters = gRecord->counters;
    if (state == CubeMsgState::QUIT) {
        QueueData& queue = group_->Queue(queue_);
        queue.quit = true;
        queue.quitTurn = turn;
        ++counters.quitMessages;
    } else {
        ++(state == CubeMsgState::VALID ? counters.validMessages : counters.fakeMessages);
    }
    NoteProgress();
    HandOver(EntryAt(row), state, serverSlot_, mode == PipeMode::SCALAR_MODE);
    return static_cast<uint16_t>(row * static_cast<uint32_t>(group_->width));
}

uint16_t GroupPort::Post(void* entry, const void* body, PipeMode mode, SourceLine at) {
    if (!IsBoundClient("PostMessage", at)) {
        return 0;
    }
    const uint32_t row = ClaimPost(entry, mode, "PostMessage", at);
    const auto* source = static_cast<const uint8_t*>(body);
    const uint32_t bytes = group_->request.messageBytes;
    Observe([=](MemoryObserver& observer) { observer.Load(source, bytes); });
    const auto state = static_cast<CubeMsgState>(source[0]);
    if (state == CubeMsgState::FREE || state > CubeMsgState::FAKE) [[unlikely]] {
        Fault(rule::kInvalidMessage, "posts a message whose state is {}\nset head.msgState to CubeMsgState::VALID",
              ToString(state));
    }
    uint8_t* target = EntryAt(row);
    if (gGm.observer != nullptr) [[unlikely]] {
        if (mode == PipeMode::SCALAR_MODE) {
            StageThroughCache(target, source, bytes);
            return Publish(row, state);
        }
        gGm.observer->BeforeTransfer({entry, bytes}, Access::Write, "a message");
    }
    for (size_t line = kCacheLineBytes; line < bytes; line += kCacheLineBytes) {
        std::memmove(target + line, source + line, kCacheLineBytes);
    }
    CopyAllButState(target, source);
    return Publish(row, state, mode);
}

uint16_t GroupPort::PostFake(void* entry, SourceLine at) {
    if (!IsBoundClient("PostFakeMsg", at)) {
        return 0;
    }
    return Publish(ClaimPost(entry, PipeMode::SCALAR_MODE, "PostFakeMsg", at), CubeMsgState::FAKE);
}

void GroupPort::Quit(void* entry, SourceLine at) {
    if (IsBoundClient("SetQuit", at)) {
        const uint32_t row = ClaimPost(entry, PipeMode::MAX, "SetQuit", at);
        uint8_t* field = static_cast<uint8_t*>(entry) + offsetof(AscendC::CubeGroupMsgHead, aivID);
        const auto column = static_cast<uint8_t>(queue_ % group_->width);
        if (gGm.observer != nullptr) {
            gGm.observer->StoreAndSignal(field, &column, 1);
        } else {
            *field = column;
        }
        Publish(row, CubeMsgState::QUIT);
    }
}

bool GroupPort::AwaitFree(uint16_t offset, bool block, SourceLine at) {
    if (!IsBoundClient("Wait", at)) {
        return true;
    }
    const auto width = static_cast<uint32_t>(group_->width);
    const uint32_t row = offset / width;
    if (row >= kQueueDepth || row * width != offset) [[unlikely]] {
        Fault(rule::kInvalidMessage,
              "calls Wait({}), but the entries of its queue are at offsets 0, {}, {} and {}\npass what "
              "PostMessage returned",
              offset, width, 2 * width, 3 * width);
    }
    const uint8_t* entry = EntryAt(row);
    bool free = true;
    if (!block) {
        free = IsFree(entry).Holds();
        if (!free) {
            NotePoll(entry);
        }
    } else if (HoldsQuit(group_->Queue(queue_), row)) [[unlikely]] {
        Fault(rule::kInvalidMessage, "waits for {}, which holds its QUIT and is never freed",
              group_->EntryName(queue_, row));
    } else {
        gWaiter.Wait(IsFree(entry), {WaitKind::ClientEntry, at, group_, queue_, static_cast<int32_t>(row)});
    }
    NoteHeadPolled(entry);
    return free;
}

}  // namespace cubegroup::detail
