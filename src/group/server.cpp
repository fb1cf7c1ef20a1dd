// The AIC's side of a group: row by row, queue by queue, blocking at each entry and never looking ahead.
#include <algorithm>

#include "base/names.h"
#include "core/current_core.h"
#include "group/group_data.h"
#include "ipc/placement.h"
#include "memory/gm_access.h"
#include "report/core_record.h"

namespace cubegroup::detail {

using AscendC::CubeMsgState;

namespace {

/// An AIC serves one group at most, so one of these in its process is enough.
class Server {
public:
    void Begin(GroupData& group) {
        *this = {};
        group_ = &group;
        launch_ = gCore.launch;
        firstQueue_ = (gCore.id.index - group.firstAic) * group.width;
        columns_ = std::min(group.width, group.request.queues - firstQueue_);
        live_ = columns_;
        firstEntry_ = group.Entry(firstQueue_, 0);
        data_ = &gGroups->servers[static_cast<size_t>(gCore.id.index)];
        *data_ = {};
        data_->launch = gCore.launch;
        plain_ = !IsHooked();
        messageBytes_ = group.request.messageBytes;
        width_ = group.width;
    }

    bool Serves(const GroupData* group) const { return group_ == group && launch_ == gCore.launch; }

    /// The usual case of Next: the last callback merged nothing, and the next entry is already VALID. Null otherwise.
    [[gnu::always_inline]] uint8_t* NextIfReady() {
        if (!plain_ || !data_->inCallback || skip_ != 0 || lastFreedAhead_ != 0) {
            return nullptr;
        }
        const bool wraps = data_->column + 1 == columns_;
        const int column = wraps ? 0 : data_->column + 1;
        const uint32_t turn = data_->turn + (wraps ? 1 : 0);
        uint8_t* entry = EntryAt(turn % kQueueDepth, column);
        Mark& mark = data_->MarkAt(turn % kQueueDepth, column);
        if (StateOf(entry) != CubeMsgState::VALID || mark != Mark::None || Retired(column) ||
            group_->AivOf(firstQueue_ + column) < 0) {
            return nullptr;
        }
        data_->column = column;
        data_->turn = turn;
        mark = Mark::Handled;
        return current_ = entry;
    }

    [[gnu::hot, gnu::noinline]] uint8_t* Next() {
        const SourceLine at = gRecord->at;
        if (data_->inCallback) {
            EndCallback();
        }
        for (; live_ > 0; Advance(1)) {
            const int column = data_->column;
            if (Retired(column)) {
                continue;
            }
            uint8_t* entry = EntryAt(Row(), column);
            AwaitPost(entry, WaitKind::ServerEntry, column, data_->turn, at);
            Mark& mark = data_->MarkAt(Row(), column);
            if (mark != Mark::None) [[unlikely]] {
                CheckFreedSinceLastLap(column);
            }
            if (StateOf(entry) != CubeMsgState::QUIT) {
                mark = Mark::Handled;
                data_->inCallback = true;
                current_ = entry;
                if (gWaiter.IsWatched()) [[unlikely]] {
                    WatchCallback(*group_, firstQueue_ + column, data_->turn);
                }
                return KernelsAddress(entry);
            }
            mark = Mark::None;
            retired_[static_cast<size_t>(column)] = true;
            --live_;
        }
        CheckUnfreedSkips();
        return nullptr;
    }

    /// The usual case of Free: a plain core's callback frees its own entry.
    [[gnu::always_inline]] bool FreesCurrent(const void* entry) const {
        return plain_ && entry == current_ && data_->MarkAt(Row(), data_->column) == Mark::Handled;
    }

    [[gnu::always_inline]] uint16_t FreeCurrent() {
        data_->MarkAt(Row(), data_->column) = Mark::None;
        return HandBack<false>(current_, Row(), data_->column);
    }

    [[gnu::hot, gnu::noinline]] uint16_t Free(uint8_t* entry, std::optional<CubeMsgState> awaited) {
        uint32_t row = Row();
        int column = data_->column;
        if (entry != current_) {
            Locate(entry, row, column);
        }
        Mark& mark = data_->MarkAt(row, column);
        const bool merged = mark != Mark::Handled;
        if (!merged) [[likely]] {
            if (awaited && StateOf(entry) != *awaited) [[unlikely]] {
                FaultWrongState(row, column, *awaited);
            }
            mark = Mark::None;
        } else if (mark == Mark::Skipped) {
            AwaitFake(row, column, awaited);
            mark = Mark::None;
        } else {
            CheckAhead(row, column);
            AwaitFake(row, column, awaited);
            mark = Mark::FreedAhead;
            lastFreedAhead_ = std::max(lastFreedAhead_, column);
            freedAheadAt_ = gRecord->at;
        }
        if (gWaiter.IsWatched()) [[unlikely]] {
            // An entry beyond the server's place is of the lap before, unless this callback merges it.
            const bool lastLap = row == Row() && column > data_->column && mark != Mark::FreedAhead;
            WatchFree(*group_, firstQueue_ + column,
                      data_->turn - (lastLap ? kQueueDepth : (Row() - row) % kQueueDepth), merged);
        }
        return HandBack<true>(entry, row, column);
    }

    void Skip(int count) {
        if (!data_->inCallback) {
            Fault(rule::kMergeMismatch, "calls SetSkipMsg outside a callback");
        }
        skip_ += count;
        skipAt_ = gRecord->at;
        if (data_->column + skip_ >= columns_) [[unlikely]] {
            Fault(rule::kMergeMismatch,
                  "skips {} entries after queue {} of group {}, but its last queue is {}\na merge cannot leave the row "
                  "of one "
                  "AIC's queues",
                  skip_, firstQueue_ + data_->column, group_->request.id, firstQueue_ + columns_ - 1);
        }
    }

private:
    uint32_t Row() const { return data_->turn % kQueueDepth; }
    bool Retired(int column) const { return retired_[static_cast<size_t>(column)]; }
    std::string Name(uint32_t row, int column) const { return group_->EntryName(firstQueue_ + column, row); }

    uint8_t* EntryAt(uint32_t row, int column) const {
        return firstEntry_ + static_cast<size_t>(static_cast<int>(row) * width_ + column) * messageBytes_;
    }

    template <bool kHooked>
    [[gnu::always_inline]] uint16_t HandBack(uint8_t* entry, uint32_t row, int column) const {
        NoteProgress();
        const auto offset = static_cast<uint16_t>(static_cast<int>(row) * width_ + column);
        HandOver<kHooked>(entry, CubeMsgState::FREE, AivSlot(group_->AivOf(firstQueue_ + column)));
        return offset;
    }

    /// "AIV 3 posted it at kernel.cpp:40".
    std::string Origin(uint32_t row, int column) const {
        const int queue = firstQueue_ + column;
        return fmt::format("AIV {} posted it at {}", group_->AivOf(queue),
                           ToString(group_->Queue(queue).entries[row].at));
    }

    void Advance(int steps) {
        data_->column += steps;
        if (data_->column == columns_) {
            data_->column = 0;
            ++data_->turn;
        }
    }

    [[gnu::always_inline]] void AwaitPost(const uint8_t* entry, WaitKind kind, int column, uint32_t turn,
                                          SourceLine at) const {
        const int queue = firstQueue_ + column;
        gWaiter.Wait(IsPosted(entry), {kind, at, group_, queue, static_cast<int32_t>(turn)});
        NoteHeadPolled<true>(entry);
        if (group_->AivOf(queue) < 0) [[unlikely]] {
            Fault(rule::kInvalidMessage,
                  "finds {} written to, though no AIV has bound that queue\nsomething else is using the workspace",
                  Name(turn % kQueueDepth, column));
        }
    }

    void Locate(const uint8_t* entry, uint32_t& row, int& column) const {
        const auto offset = reinterpret_cast<uintptr_t>(entry) - reinterpret_cast<uintptr_t>(firstEntry_);
        const auto width = static_cast<size_t>(group_->width);
        const size_t index = offset / group_->request.messageBytes;
        // The last row's neighbours lie past the AIC's area.
        if (offset % group_->request.messageBytes != 0 || index >= kQueueDepth * width + UINT8_MAX) {
            Fault(rule::kInvalidMessage, "frees an address that is not one of its entries in group {}",
                  group_->request.id);
        }
        row = static_cast<uint32_t>(index / width);
        column = static_cast<int>(index % width);
        if (row >= kQueueDepth || column >= columns_) {
            FaultLeavesRow();
        }
    }

    [[noreturn]] void FaultLeavesRow() const {
        Fault(rule::kMergeMismatch,
              "frees an entry beyond its last queue, {}, while it serves {}\na merge cannot leave the row of one AIC's "
              "queues",
              firstQueue_ + columns_ - 1, Name(Row(), data_->column));
    }

    [[noreturn]] void FaultWrongState(uint32_t row, int column, CubeMsgState awaited) const {
        Fault(rule::kMergeMismatch, "waits for {} to be {}, but it is {}\n{}", Name(row, column), ToString(awaited),
              ToString(StateOf(EntryAt(row, column))), Origin(row, column));
    }

    [[noreturn]] void FaultSkippedNotFake(uint32_t row, int column, SourceLine at) const {
        gRecord->at = at;
        Fault(rule::kMergeMismatch, "skips {}, which is {}, not FAKE\n{}", Name(row, column),
              ToString(StateOf(EntryAt(row, column))), Origin(row, column));
    }

    [[noreturn]] void FaultRetired(int column) const {
        Fault(rule::kMergeMismatch, "merges queue {} of group {}, which has quit", firstQueue_ + column,
              group_->request.id);
    }

    /// An entry that the server has not been to may be freed only as part of the running callback's merge.
    void CheckAhead(uint32_t row, int column) const {
        if (data_->inCallback && row > Row()) {
            FaultLeavesRow();
        }
        if (!data_->inCallback || row < Row() || column <= data_->column ||
            data_->MarkAt(row, column) == Mark::FreedAhead) {
            Fault(rule::kInvalidMessage, "frees {} twice\nthe second time can erase the queue's next message",
                  Name(row, column));
        }
        if (Retired(column)) {
            FaultRetired(column);
        }
    }

    void AwaitFake(uint32_t row, int column, std::optional<CubeMsgState> awaited) const {
        const uint8_t* entry = EntryAt(row, column);
        if (awaited) {
            AwaitPost(entry, WaitKind::MergedEntry, column, data_->turn - (Row() - row) % kQueueDepth, gRecord->at);
        }
        const CubeMsgState state = StateOf(entry);
        if (awaited && state != *awaited) {
            FaultWrongState(row, column, *awaited);
        }
        if (state == CubeMsgState::FREE) {
            Fault(rule::kMergeMismatch,
                  "frees {} before it is posted\nFreeMessage(entry, CubeMsgState::FAKE) waits for the post",
                  Name(row, column));
        }
        if (state != CubeMsgState::FAKE) {
            Fault(rule::kMergeMismatch, "merges {}, which is {}, not FAKE\n{}", Name(row, column), ToString(state),
                  Origin(row, column));
        }
    }

    void EndCallback() {
        if (gWaiter.IsWatched()) [[unlikely]] {
            WatchCallbackEnd();
        }
        const int last = data_->column + skip_;
        if (lastFreedAhead_ > last) [[unlikely]] {
            gRecord->at = freedAheadAt_;
            Fault(rule::kMergeMismatch,
                  "frees {} but does not skip it, and would wait for it again\nthe callback needs SetSkipMsg({})",
                  Name(Row(), lastFreedAhead_), lastFreedAhead_ - data_->column);
        }
        for (int column = data_->column + 1; column <= last; ++column) {
            Mark& mark = data_->MarkAt(Row(), column);
            if (mark == Mark::FreedAhead) {
                mark = Mark::None;
                continue;
            }
            // A later callback may still free it, and it may not even be posted yet.
            gRecord->at = skipAt_;
            if (Retired(column)) {
                FaultRetired(column);
            }
            if (mark != Mark::None) {
                CheckFreedSinceLastLap(column);
            }
            mark = Mark::Skipped;
            data_->skipAt = skipAt_;
        }
        Advance(1 + skip_);
        data_->inCallback = false;
        current_ = nullptr;
        skip_ = 0;
        lastFreedAhead_ = 0;
    }

    /// The entry was never given to FreeMessage. It is fine if its AIV has allocated it since: the callback must have
    /// stored FREE itself.
    void CheckFreedSinceLastLap(int column) const {
        const QueueData& queue = group_->Queue(firstQueue_ + column);
        if (static_cast<int32_t>(queue.allocated.load(std::memory_order_acquire) - data_->turn) > 0) {
            return;
        }
        const bool skipped = data_->MarkAt(Row(), column) == Mark::Skipped;
        const CubeMsgState state = StateOf(EntryAt(Row(), column));
        if (skipped && (state == CubeMsgState::VALID || state == CubeMsgState::QUIT)) {
            FaultSkippedNotFake(Row(), column, data_->skipAt);
        }
        Fault(rule::kMessageNotFreed,
              "comes round to {}, which it {} but never freed\n{}\nthe callback must call FreeMessage on "
              "every entry that it handles or skips",
              Name(Row(), column), skipped ? "skipped" : "handled", Origin(Row(), column));
    }

    void CheckUnfreedSkips() const {
        for (uint32_t row = 0; row < kQueueDepth && data_->skipAt.file != nullptr; ++row) {
            for (int column = 0; column < columns_; ++column) {
                if (data_->MarkAt(row, column) == Mark::Skipped &&
                    StateOf(EntryAt(row, column)) == CubeMsgState::VALID) {
                    FaultSkippedNotFake(row, column, data_->skipAt);
                }
            }
        }
    }

    GroupData* group_ = nullptr;
    ServerData* data_ = nullptr;
    uint8_t* firstEntry_ = nullptr;
    uint8_t* current_ = nullptr;
    uint32_t launch_ = 0;
    bool plain_ = false;  ///< Not IsHooked().
    uint32_t messageBytes_ = 0;
    int width_ = 0;
    int firstQueue_ = 0;
    int columns_ = 0;
    int live_ = 0;
    int skip_ = 0;
    int lastFreedAhead_ = 0;
    SourceLine skipAt_;
    SourceLine freedAheadAt_;
    std::array<bool, kMaxAiv> retired_{};
};

Server gServer;

/// False on an AIV, where a server's calls do nothing.
inline bool IsServer(const GroupData* group, const char* call) {
    if (gCore.IsAic() && !gServer.Serves(group)) [[unlikely]] {
        Fault(rule::kInvalidGroup, "calls {} on the handle of a group that it does not serve", call);
    }
    return gCore.IsAic();
}

}  // namespace

bool GroupPort::BeginServing(SourceLine at) {
    Enter(at);
    const int aic = gCore.id.index;
    if (!gCore.IsAic() || aic < group_->firstAic || aic >= group_->firstAic + group_->servers) {
        return false;
    }
    gServer.Begin(*group_);
    gPlacement->PinWithServer(gCore.slot, aic, group_->servers);
    return true;
}

[[gnu::hot]] void* GroupPort::NextEntry(SourceLine at) {
    Enter(at);
    uint8_t* entry = gServer.NextIfReady();
    return entry != nullptr ? entry : gServer.Next();
}

[[gnu::hot]] uint16_t GroupPort::Free(void* entry, std::optional<CubeMsgState> awaited, SourceLine at) {
    Enter(at);
    if (!IsServer(group_, "FreeMessage")) {
        return 0;
    }
    if (entry == nullptr || (awaited && *awaited != CubeMsgState::VALID && *awaited != CubeMsgState::FAKE))
        [[unlikely]] {
        Fault(rule::kInvalidMessage, "calls FreeMessage with {}",
              entry == nullptr ? "a null entry" : "a state other than VALID or FAKE");
    }
    if (!awaited && gServer.FreesCurrent(entry)) [[likely]] {
        return gServer.FreeCurrent();
    }
    return gServer.Free(PastCache(static_cast<uint8_t*>(entry)), awaited);
}

[[gnu::hot]] void GroupPort::Skip(int count, SourceLine at) {
    Enter(at);
    if (IsServer(group_, "SetSkipMsg")) {
        gServer.Skip(count);
    }
}

}  // namespace cubegroup::detail
