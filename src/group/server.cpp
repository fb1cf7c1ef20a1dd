// The AIC's side of a group: row by row, queue by queue, blocking at each entry and never looking ahead.
#include <algorithm>

#include "base/names.h"
#include "core/core.h"
#include "group/served_rows.h"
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
        rows_ = ServedRows(group, gCore.id.index);
        launch_ = gCore.launch;
        live_ = rows_.columns;
        data_ = &gGroups->servers[static_cast<size_t>(gCore.id.index)];
        *data_ = {};
        data_->launch = gCore.launch;
        plain_ = !IsHooked();
    }

    bool Serves(const GroupData* group) const { return rows_.group == group && launch_ == gCore.launch; }

    /// The usual case of Next: the last callback merged nothing, and the next entry is already VALID. Null otherwise.
    [[gnu::always_inline]] uint8_t* NextIfReady() {
        if (!plain_ || !data_->inCallback || skip_ != 0 || lastFreedAhead_ != 0) {
            return nullptr;
        }
        const bool wraps = data_->column + 1 == rows_.columns;
        const int column = wraps ? 0 : data_->column + 1;
        const uint32_t turn = data_->turn + (wraps ? 1 : 0);
        uint8_t* entry = rows_.EntryAt(turn % kQueueDepth, column);
        Mark& mark = data_->MarkAt(turn % kQueueDepth, column);
        if (StateOf(entry) != CubeMsgState::VALID || mark != Mark::None || Retired(column) || rows_.AivOf(column) < 0) {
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
            uint8_t* entry = rows_.EntryAt(Row(), column);
            AwaitPost(entry, WaitKind::ServerEntry, column, data_->turn, at);
            Mark& mark = data_->MarkAt(Row(), column);
            if (mark != Mark::None) [[unlikely]] {
                CheckFreedSinceLastLap(column);
            }
            if (StateOf(entry) != CubeMsgState::QUIT) {
                mark = Mark::Handled;
                data_->inCallback = true;
                current_ = entry;
                if (WatchesMessages()) [[unlikely]] {
                    WatchCallback(*rows_.group, rows_.firstQueue + column, data_->turn);
                }
                return KernelsAddress(entry);
            }
            if (WatchesMessages()) [[unlikely]] {
                WatchQuit(*rows_.group, rows_.firstQueue + column, data_->turn);
            }
            mark = Mark::None;
            retired_[static_cast<size_t>(column)] = true;
            --live_;
        }
        CheckUnfreedSkips();
        gCore.servesGroup = false;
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
                rows_.FaultWrongState(row, column, *awaited);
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
        if (WatchesMessages()) [[unlikely]] {
            // An entry beyond the server's place is of the lap before, unless this callback merges it.
            const bool lastLap = row == Row() && column > data_->column && mark != Mark::FreedAhead;
            WatchFree(*rows_.group, rows_.firstQueue + column,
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
        if (data_->column + skip_ >= rows_.columns) [[unlikely]] {
            Fault(rule::kMergeMismatch,
                  "skips {} entries after queue {} of group {}, but its last queue is {}\na merge cannot leave the row "
                  "of one "
                  "AIC's queues",
                  skip_, rows_.firstQueue + data_->column, rows_.group->request.id,
                  rows_.firstQueue + rows_.columns - 1);
        }
    }

private:
    uint32_t Row() const { return data_->turn % kQueueDepth; }
    bool Retired(int column) const { return retired_[static_cast<size_t>(column)]; }

    template <bool kHooked>
    [[gnu::always_inline]] uint16_t HandBack(uint8_t* entry, uint32_t row, int column) const {
        NoteProgress();
        const auto offset = static_cast<uint16_t>(rows_.OffsetOf(row, column));
        HandOver<kHooked>(entry, CubeMsgState::FREE, AivSlot(rows_.AivOf(column)));
        return offset;
    }

    void Advance(int steps) {
        data_->column += steps;
        if (data_->column == rows_.columns) {
            data_->column = 0;
            ++data_->turn;
        }
    }

    [[gnu::always_inline]] void AwaitPost(const uint8_t* entry, WaitKind kind, int column, uint32_t turn,
                                          SourceLine at) const {
        const int queue = rows_.firstQueue + column;
        gWaiter.Wait(IsPosted(entry), {kind, at, rows_.group, queue, static_cast<int32_t>(turn)});
        NoteHeadPolled(entry);
        if (rows_.AivOf(column) < 0) [[unlikely]] {
            Fault(rule::kInvalidMessage,
                  "finds {} written to, though no AIV has bound that queue\nsomething else is using the workspace",
                  rows_.Name(turn % kQueueDepth, column));
        }
    }

    void Locate(const uint8_t* entry, uint32_t& row, int& column) const {
        const auto offset = reinterpret_cast<uintptr_t>(entry) - reinterpret_cast<uintptr_t>(rows_.firstEntry);
        const auto width = static_cast<size_t>(rows_.width);
        const size_t index = offset / rows_.messageBytes;
        // The last row's neighbours lie past the AIC's area.
        if (offset % rows_.messageBytes != 0 || index >= kQueueDepth * width + UINT8_MAX) {
            Fault(rule::kInvalidMessage, "frees an address that is not one of its entries in group {}",
                  rows_.group->request.id);
        }
        row = static_cast<uint32_t>(index / width);
        column = static_cast<int>(index % width);
        if (row >= kQueueDepth || column >= rows_.columns) {
            rows_.FaultLeavesRow(Row(), data_->column);
        }
    }

    /// An entry that the server has not been to may be freed only as part of the running callback's merge.
    void CheckAhead(uint32_t row, int column) const {
        if (data_->inCallback && row > Row()) {
            rows_.FaultLeavesRow(Row(), data_->column);
        }
        if (!data_->inCallback || row < Row() || column <= data_->column ||
            data_->MarkAt(row, column) == Mark::FreedAhead) {
            Fault(rule::kInvalidMessage, "frees {} twice\nthe second time can erase the queue's next message",
                  rows_.Name(row, column));
        }
        if (Retired(column)) {
            rows_.FaultRetired(column);
        }
    }

    void AwaitFake(uint32_t row, int column, std::optional<CubeMsgState> awaited) const {
        if (awaited) {
            AwaitPost(rows_.EntryAt(row, column), WaitKind::MergedEntry, column,
                      data_->turn - (Row() - row) % kQueueDepth, gRecord->at);
        }
        rows_.CheckMergeable(row, column, awaited);
    }

    void EndCallback() {
        if (WatchesMessages()) [[unlikely]] {
            WatchCallbackEnd();
        }
        const int last = data_->column + skip_;
        if (lastFreedAhead_ > last) [[unlikely]] {
            gRecord->at = freedAheadAt_;
            Fault(rule::kMergeMismatch,
                  "frees {} but does not skip it, and would wait for it again\nthe callback needs SetSkipMsg({})",
                  rows_.Name(Row(), lastFreedAhead_), lastFreedAhead_ - data_->column);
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
                rows_.FaultRetired(column);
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
        const QueueData& queue = rows_.group->Queue(rows_.firstQueue + column);
        if (static_cast<int32_t>(queue.allocated.load(std::memory_order_acquire) - data_->turn) > 0) {
            return;
        }
        const bool skipped = data_->MarkAt(Row(), column) == Mark::Skipped;
        const CubeMsgState state = StateOf(rows_.EntryAt(Row(), column));
        if (skipped && (state == CubeMsgState::VALID || state == CubeMsgState::QUIT)) {
            rows_.FaultSkippedNotFake(Row(), column, data_->skipAt);
        }
        Fault(rule::kMessageNotFreed,
              "comes round to {}, which it {} but never freed\n{}\nthe callback must call FreeMessage on "
              "every entry that it handles or skips",
              rows_.Name(Row(), column), skipped ? "skipped" : "handled", rows_.Origin(Row(), column));
    }

    void CheckUnfreedSkips() const {
        for (uint32_t row = 0; row < kQueueDepth && data_->skipAt.file != nullptr; ++row) {
            for (int column = 0; column < rows_.columns; ++column) {
                if (data_->MarkAt(row, column) == Mark::Skipped &&
                    StateOf(rows_.EntryAt(row, column)) == CubeMsgState::VALID) {
                    rows_.FaultSkippedNotFake(row, column, data_->skipAt);
                }
            }
        }
    }

    ServedRows rows_;
    ServerData* data_ = nullptr;
    uint8_t* current_ = nullptr;
    uint32_t launch_ = 0;
    bool plain_ = false;  ///< Not IsHooked().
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
    gCore.servesGroup = true;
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
