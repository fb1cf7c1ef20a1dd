// The AIV's side of a queue. Every message runs these steps, so what they need for a report is kept out of line.
#include <cstring>

#include "base/names.h"
#include "core/core.h"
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

uint8_t* EntryAt(const QueueCursor& cursor, uint32_t row) {
    return cursor.firstEntry + size_t{row} * cursor.rowBytes;
}

/// False on an AIC, where a client's calls do nothing.
bool IsBoundClient(const QueueCursor& cursor, const char* call) {
    if (cursor.data == nullptr && !gCore.IsAic()) {
        Fault(rule::kQueueNotAssigned, "calls {} before AssignQueue", call);
    }
    return cursor.data != nullptr;
}

[[gnu::always_inline]] inline void AwaitEntry(const QueueCursor& cursor, uint32_t row) {
    gWaiter.Wait(IsFree(EntryAt(cursor, row)),
                 {WaitKind::ClientEntry, gRecord->at, cursor.group, cursor.queue, static_cast<int32_t>(row)});
}

[[gnu::noinline]] void CheckAllocation(const QueueCursor& cursor) {
    if (cursor.allocated != cursor.data->allocated.load(std::memory_order_relaxed)) {
        Fault(rule::kInvalidMessage,
              "calls AllocMessage on a handle whose copy has since used queue {} of group {}\na handle carries its own "
              "place in the queue, so pass it by reference",
              cursor.queue, cursor.group->request.id);
    }
    if (const uint32_t row = cursor.allocated % kQueueDepth; HoldsQuit(*cursor.data, row)) {
        Fault(rule::kInvalidMessage, "calls AllocMessage after SetQuit, and {} is never freed",
              cursor.group->EntryName(cursor.queue, row));
    }
}

/// Hands out the next entry, which is FREE.
[[gnu::always_inline]] inline uint8_t* TakeEntry(QueueCursor& cursor, PipeMode mode, SourceLine at) {
    const uint32_t row = cursor.allocated++ % kQueueDepth;
    QueueData::Entry& record = cursor.data->entries[row];
    record.at = at;
    record.unposted = true;
    record.mode = mode;
    cursor.data->allocated.store(cursor.allocated, std::memory_order_release);
    return EntryAt(cursor, row);
}

[[gnu::hot, gnu::noinline]] void* CheckAndAwaitAllocation(QueueCursor& cursor, PipeMode mode) {
    if (!IsBoundClient(cursor, "AllocMessage")) {
        return nullptr;
    }
    CheckAllocation(cursor);
    const uint32_t row = cursor.allocated % kQueueDepth;
    AwaitEntry(cursor, row);
    NoteHeadPolled(EntryAt(cursor, row));
    if (gProfile != nullptr) [[unlikely]] {
        ProfileFreeEntry(cursor, row);
    }
    return KernelsAddress(TakeEntry(cursor, mode, gRecord->at));
}

/// Checks that `entry` may be posted, and returns its turn.
[[gnu::noinline]] uint32_t CheckPost(const QueueCursor& cursor, const void* entry, PipeMode mode, const char* call) {
    const QueueData& queue = *cursor.data;
    const int group = cursor.group->request.id;
    uint32_t turn = cursor.allocated - 1;
    for (; EntryAt(cursor, turn % kQueueDepth) != PastCache(entry); --turn) {
        if (turn == cursor.allocated - kQueueDepth) {
            Fault(rule::kInvalidMessage, "calls {} with an address that is not an entry of its queue, {} in group {}",
                  call, cursor.queue, group);
        }
    }
    const QueueData::Entry& record = queue.entries[turn % kQueueDepth];
    // An entry that was allocated before the QUIT one is still served, whenever it is posted.
    if (queue.quit && (!record.unposted || cursor.allocated - 1 - turn < cursor.allocated - queue.quitTurn)) {
        Fault(rule::kInvalidMessage, "calls {} on queue {} of group {} after SetQuit ({})", call, cursor.queue, group,
              ToString(queue.entries[queue.quitTurn % kQueueDepth].at));
    }
    if (!record.unposted) {
        Fault(rule::kInvalidMessage,
              "calls {} on {}, which it has not allocated\neach post needs an AllocMessage of its own", call,
              cursor.group->EntryName(cursor.queue, turn % kQueueDepth));
    }
    if (mode != record.mode && mode != PipeMode::MAX) {
        Fault(rule::kInvalidMessage, "calls {}, which uses {}, on an entry allocated in {} ({})", call, ModeName(mode),
              ModeName(record.mode), ToString(record.at));
    }
    return turn;
}

/// The usual post, which CheckPost would pass: a plain core's, of the entry that it allocated last.
[[gnu::always_inline]] inline bool PostsLatest(const QueueCursor& cursor, const void* entry, PipeMode mode) {
    const uint32_t row = (cursor.allocated - 1) % kQueueDepth;
    return cursor.plain && entry == EntryAt(cursor, row) && !cursor.data->quit && cursor.data->entries[row].unposted &&
           cursor.data->entries[row].mode == mode;
}

template <bool kHooked>
[[gnu::always_inline]] inline uint16_t Publish(const QueueCursor& cursor, uint32_t turn, CubeMsgState state,
                                               SourceLine at, PipeMode mode = PipeMode::SCALAR_MODE) {
    const uint32_t row = turn % kQueueDepth;
    QueueData& queue = *cursor.data;
    queue.entries[row].unposted = false;
    queue.entries[row].at = at;
    if (kHooked && WatchesMessages()) {
        WatchPost(*cursor.group, cursor.queue, turn, state, mode);
    }
    CoreCounters& counters = gRecord->counters;
    if (state == CubeMsgState::QUIT) {
        queue.quit = true;
        queue.quitTurn = turn;
        ++counters.quitMessages;
    } else {
        ++(state == CubeMsgState::VALID ? counters.validMessages : counters.fakeMessages);
    }
    NoteProgress();
    const auto offset = static_cast<uint16_t>(row * cursor.width);
    HandOver<kHooked>(EntryAt(cursor, row), state, cursor.serverSlot, mode == PipeMode::SCALAR_MODE);
    return offset;
}

[[gnu::hot, gnu::noinline]] uint16_t CheckAndPost(const QueueCursor& cursor, void* entry, const uint8_t* source,
                                                  PipeMode mode) {
    if (!IsBoundClient(cursor, "PostMessage")) {
        return 0;
    }
    const uint32_t turn = CheckPost(cursor, entry, mode, "PostMessage");
    const SourceLine at = gRecord->at;
    const uint32_t bytes = cursor.messageBytes;
    if (gGm.cache != nullptr) {
        gGm.cache->Load(source, bytes);
    }
    const auto state = static_cast<CubeMsgState>(source[0]);
    if (state == CubeMsgState::FREE || state > CubeMsgState::FAKE) {
        Fault(rule::kInvalidMessage, "posts a message whose state is {}\nset head.msgState to CubeMsgState::VALID",
              ToString(state));
    }
    uint8_t* target = EntryAt(cursor, turn % kQueueDepth);
    if (gGm.cache != nullptr) {
        if (mode == PipeMode::SCALAR_MODE) {
            StageThroughCache(target, source, bytes);
            return Publish<true>(cursor, turn, state, at);
        }
        IssueMessageCopy(entry, bytes, at);
    }
    for (size_t line = kCacheLineBytes; line < bytes; line += kCacheLineBytes) {
        std::memmove(target + line, source + line, kCacheLineBytes);
    }
    CopyAllButState(target, source);
    return Publish<true>(cursor, turn, state, at, mode);
}

[[gnu::noinline]] uint16_t CheckAndPostFake(const QueueCursor& cursor, void* entry) {
    if (!IsBoundClient(cursor, "PostFakeMsg")) {
        return 0;
    }
    return Publish<true>(cursor, CheckPost(cursor, entry, PipeMode::SCALAR_MODE, "PostFakeMsg"), CubeMsgState::FAKE,
                         gRecord->at);
}

[[noreturn, gnu::cold, gnu::noinline]] void FaultWaitOffset(uint32_t offset, uint32_t width) {
    Fault(
        rule::kInvalidMessage,
        "calls Wait({}), but the entries of its queue are at offsets 0, {}, {} and {}\npass what PostMessage returned",
        offset, width, 2 * width, 3 * width);
}

[[noreturn, gnu::cold, gnu::noinline]] void FaultWaitForQuit(const QueueCursor& cursor, uint32_t row) {
    Fault(rule::kInvalidMessage, "waits for {}, which holds its QUIT and is never freed",
          cursor.group->EntryName(cursor.queue, row));
}

[[gnu::hot, gnu::noinline]] bool AwaitOrPoll(const QueueCursor& cursor, uint32_t row, bool block) {
    const uint8_t* entry = EntryAt(cursor, row);
    bool free = true;
    if (!block) {
        free = IsFree(entry).Holds();
        if (!free) {
            NotePoll(entry);
        }
    } else if (HoldsQuit(*cursor.data, row)) {
        FaultWaitForQuit(cursor, row);
    } else {
        AwaitEntry(cursor, row);
    }
    if (!cursor.plain) {
        NoteHeadPolled(entry);
        if (gProfile != nullptr && !block) {
            gProfile->NotePolling();
        }
        if (gProfile != nullptr && free) {
            ProfileFreeEntry(cursor, row);
        }
    }
    return free;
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
    if (cursor_.data != nullptr && !cursor_.data->quit) {
        Fault(rule::kQueueAssignedTwice,
              "binds queue {} of group {} with a handle that is still bound to queue {} ({})", queue, group.request.id,
              cursor_.queue, ToString(cursor_.data->assignedAt));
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

    const auto width = static_cast<uint32_t>(group.width);
    cursor_ = {.group = &group,
               .data = &data,
               .firstEntry = group.Entry(queue, 0),
               .messageBytes = group.request.messageBytes,
               .width = width,
               .rowBytes = width * group.request.messageBytes,
               .queue = queue,
               .serverSlot = AicSlot(group.AicOf(queue)),
               .plain = !IsHooked()};
    gPlacement->PinWithServer(gCore.slot, group.AicOf(queue), group.servers);
}

[[gnu::hot]] void* GroupPort::Allocate(PipeMode mode, SourceLine at) {
    Enter(at);
    if (cursor_.plain && !cursor_.data->quit &&
        cursor_.allocated == cursor_.data->allocated.load(std::memory_order_relaxed) &&
        IsFree(EntryAt(cursor_, cursor_.allocated % kQueueDepth)).Holds()) [[likely]] {
        return TakeEntry(cursor_, mode, at);
    }
    return CheckAndAwaitAllocation(cursor_, mode);
}

[[gnu::hot]] uint16_t GroupPort::Post(void* entry, const void* body, PipeMode mode, SourceLine at) {
    Enter(at);
    const auto* source = static_cast<const uint8_t*>(body);
    if (PostsLatest(cursor_, entry, mode) && cursor_.messageBytes == kCacheLineBytes &&
        static_cast<CubeMsgState>(source[0]) == CubeMsgState::VALID) [[likely]] {
        CopyAllButState(static_cast<uint8_t*>(entry), source);
        return Publish<false>(cursor_, cursor_.allocated - 1, CubeMsgState::VALID, at);
    }
    return CheckAndPost(cursor_, entry, source, mode);
}

[[gnu::hot]] uint16_t GroupPort::PostFake(void* entry, SourceLine at) {
    Enter(at);
    if (PostsLatest(cursor_, entry, PipeMode::SCALAR_MODE)) [[likely]] {
        return Publish<false>(cursor_, cursor_.allocated - 1, CubeMsgState::FAKE, at);
    }
    return CheckAndPostFake(cursor_, entry);
}

void GroupPort::Quit(void* entry, SourceLine at) {
    Enter(at);
    if (IsBoundClient(cursor_, "SetQuit")) {
        const uint32_t turn = CheckPost(cursor_, entry, PipeMode::MAX, "SetQuit");
        uint8_t* field = static_cast<uint8_t*>(entry) + offsetof(AscendC::CubeGroupMsgHead, aivID);
        const auto column = static_cast<uint8_t>(static_cast<uint32_t>(cursor_.queue) % cursor_.width);
        if (gGm.cache != nullptr) {
            gGm.cache->StoreAndSignal(field, &column, 1);
        } else {
            *field = column;
        }
        Publish<true>(cursor_, turn, CubeMsgState::QUIT, at);
    }
}

[[gnu::hot]] bool GroupPort::AwaitFree(uint16_t offset, bool block, SourceLine at) {
    Enter(at);
    if (!IsBoundClient(cursor_, "Wait")) {
        return true;
    }
    static_assert(kQueueDepth == 4, "the row is found by comparisons, since a division is slow");
    const uint32_t width = cursor_.width;
    const uint32_t row = uint32_t{offset >= width} + uint32_t{offset >= 2 * width} + uint32_t{offset >= 3 * width};
    if (row * width != offset) [[unlikely]] {
        FaultWaitOffset(offset, width);
    }
    return (cursor_.plain && !cursor_.data->quit && IsFree(EntryAt(cursor_, row)).Holds()) ||
           AwaitOrPoll(cursor_, row, block);
}

}  // namespace cubegroup::detail
