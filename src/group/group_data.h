// The runtime's own record of each group, in shared memory beside the user's workspace and never in it.
//
// A queue's entries are numbered by *turn*: turn t is entry (row) t % 4. Client and server count turns alike, which is
// how a rule tells this lap's message from the last one's.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

#include "core/core.h"
#include "cubegroup/group/handle.h"
#include "ipc/placement.h"
#include "ipc/shared_lock.h"
#include "memory/gm_access.h"
#include "profile/core_profile.h"

namespace cubegroup::detail {

inline constexpr uint32_t kQueueDepth = AscendC::MAX_MSG_PER_AIV;

/// Written by the queue's AIV alone.
struct alignas(kCacheLineBytes) QueueData {
    struct Entry {
        SourceLine at;  ///< Of the post, or of the allocation until then.
        bool unposted;
        AscendC::PipeMode mode;
    };

    std::atomic<uint32_t> allocated;  ///< Turns handed out.
    bool quit;
    uint32_t quitTurn;
    SourceLine assignedAt;
    std::array<Entry, kQueueDepth> entries;
};

/// Fixed by the first core to make the group.
struct GroupLayout {
    GroupRequest request;
    uint8_t* area;  ///< `request.area` in the true GM, where the library and the host use it.
    SourceLine createdAt;
    int firstAic;
    int servers;
    int width;  ///< Queues for each AIC, and entries in a row.

    size_t AreaBytes() const { return static_cast<size_t>(servers * width) * kQueueDepth * request.messageBytes; }
    int AicOf(int queue) const { return firstAic + queue / width; }

    uint8_t* Entry(int queue, uint32_t row) const {
        const auto perRow = static_cast<size_t>(width);
        const auto index = static_cast<size_t>(queue);
        return area + ((index / perRow * kQueueDepth + row) * perRow + index % perRow) * request.messageBytes;
    }

    /// "entry 2 of queue 3 in group 1".
    std::string EntryName(int queue, uint32_t row) const;
};

struct GroupData : GroupLayout {
    std::array<std::atomic<uint8_t>, kMaxAiv> owners;  ///< 1 + the AIV that bound each queue; 0 if none has.
    std::array<QueueData, kMaxAiv> queues;

    QueueData& Queue(int queue) { return queues[static_cast<size_t>(queue)]; }
    const QueueData& Queue(int queue) const { return queues[static_cast<size_t>(queue)]; }

    /// -1 if no AIV has bound the queue.
    int AivOf(int queue) const { return owners[static_cast<size_t>(queue)].load(std::memory_order_acquire) - 1; }
};

/// What a server has done with an entry that it has not yet freed, or has freed early.
enum class Mark : uint8_t {
    None,
    Handled,     ///< Given to the callback.
    Skipped,     ///< Passed over by SetSkipMsg.
    FreedAhead,  ///< Freed by the running callback, before the server came to it.
};

/// Written by its AIC alone.
struct alignas(kCacheLineBytes) ServerData {
    uint32_t launch;  ///< The rest is about this launch.
    uint32_t turn;
    int column;
    bool inCallback;
    SourceLine skipAt;  ///< Of the latest skip that left an entry unfreed.
    std::array<std::array<Mark, kMaxAiv>, kQueueDepth> marks;

    Mark& MarkAt(uint32_t row, int atColumn) { return marks[row][static_cast<size_t>(atColumn)]; }
    Mark MarkAt(uint32_t row, int atColumn) const { return marks[row][static_cast<size_t>(atColumn)]; }
};

/// The groups of one Device. All zeroes is its initial state.
struct GroupTable {
    SharedLock lock;  ///< Guards the set-up of groups and of barriers.
    uint32_t launch;  ///< The launch that `count` is about.
    size_t count;
    std::array<GroupData, kMaxAic> groups;
    std::array<ServerData, kMaxAic> servers;
};

/// What a group or a GroupBarrier keeps at the top of an AIV's UB. A group keeps a message there too.
inline constexpr uint32_t kGroupUbBytes = 1600;

/// In a core's process, its Device's table.
extern GroupTable* gGroups;

inline AscendC::CubeMsgState StateOf(const uint8_t* entry) {
    return static_cast<AscendC::CubeMsgState>(__atomic_load_n(entry, __ATOMIC_ACQUIRE));
}

/// Whether this core is traced, profiled or seeded.
inline bool WatchesMessages() {
    return gWaiter.IsWatched() || gProfile != nullptr;
}

/// The same, or checked. The usual steps of a core that is not are compiled without kHooked.
inline bool IsHooked() {
    return gGm.cache != nullptr || WatchesMessages();
}

/// In a checked build, the cache's part of the two functions below.
void StoreStateThroughCache(uint8_t* entry, AscendC::CubeMsgState state);
void ReloadHead(const uint8_t* entry);

/// Ends a wait on an entry, which on the chip cleans and loads the line of its head, and no other.
inline void NoteHeadPolled(const uint8_t* entry) {
    if (gGm.cache != nullptr) {
        ReloadHead(entry);
    }
}

/// Hands an entry to the core at the other end of its queue. The state is stored after the rest of the message: the
/// chip's cache hides a half-written one, and a coherent host does not.
template <bool kHooked>
[[gnu::always_inline]] inline void HandOver(uint8_t* entry, AscendC::CubeMsgState state, int peerSlot,
                                            bool throughCache = true) {
    if (kHooked && gGm.cache != nullptr && throughCache) {
        StoreStateThroughCache(entry, state);
    } else {
        __atomic_store_n(entry, static_cast<uint8_t>(state), __ATOMIC_RELEASE);
    }
    if (gPlacement->ShareCpu(gCore.slot, peerSlot)) {
        gWaiter.Table().WakeNeighbour(peerSlot, entry);
    } else {
        gWaiter.Table().Wake(peerSlot, entry);
    }
}

/// In a checked build: stores all of a message but its state, and cleans each line but the head's.
void StageThroughCache(uint8_t* entry, const uint8_t* body, size_t bytes);

/// In a checked build: the instructions of a post in MTE3_MODE. `entry` is the kernel's address.
void IssueMessageCopy(const void* entry, size_t bytes, SourceLine at);

/// For a core that `WatchesMessages()`: before a post, before a free, and around a callback.
void WatchPost(const GroupData& group, int queue, uint32_t turn, AscendC::CubeMsgState state, AscendC::PipeMode mode);
void WatchFree(const GroupData& group, int queue, uint32_t turn, bool merged);
void WatchCallback(const GroupData& group, int queue, uint32_t turn);
void WatchCallbackEnd();
/// When a server has found a QUIT.
void WatchQuit(const GroupData& group, int queue, uint32_t turn);

/// For a profiled client that has found the entry in `row` FREE.
void ProfileFreeEntry(const QueueCursor& cursor, uint32_t row);

inline Condition IsFree(const uint8_t* entry) {
    return {entry, Condition::Test::ByteIs, static_cast<uint32_t>(AscendC::CubeMsgState::FREE)};
}

inline Condition IsPosted(const uint8_t* entry) {
    return {entry, Condition::Test::ByteIsNot, static_cast<uint32_t>(AscendC::CubeMsgState::FREE)};
}

/// "VALID".
const char* ToString(AscendC::CubeMsgState state);

}  // namespace cubegroup::detail
