// What has been done to each 64-byte line of GM in this launch. The shadow is sparse, and as large as the GM touched.
#pragma once

#include <array>
#include <atomic>
#include <string>

#include "check/history.h"

namespace cubegroup::detail {

/// A bit for each byte of a line.
using ByteMask = uint64_t;

constexpr ByteMask BytesOfLine(size_t first, size_t count) {
    return (count == kCacheLineBytes ? ~ByteMask{0} : (ByteMask{1} << count) - 1) << first;
}

/// Calls `visit(line, mask)` for each line that the bytes from `offset` touch. A line is named by its offset in GM.
template <class Visitor>
void ForEachLine(size_t offset, size_t bytes, Visitor visit) {
    for (const size_t end = offset + bytes; offset < end;) {
        const size_t first = offset % kCacheLineBytes;
        const size_t count = std::min(kCacheLineBytes - first, end - offset);
        visit(offset - first, BytesOfLine(first, count));
        offset += count;
    }
}

/// The latest use of some bytes, of one kind, by one core.
struct Trace {
    enum Kind : uint8_t {
        Read,       ///< By a transfer.
        Dirty,      ///< A store that is still in its core's cache.
        Belated,    ///< A store that was written back only after its core had signalled, or at its end.
        WriteBack,  ///< This and the later kinds changed GM.
        Write,
        Signal,  ///< A transfer so small that others may poll it.
        Atomic,
    };

    ByteMask bytes;  ///< 0 if the place is free.
    Stamp stamp;
    Kind kind : 3;
    /// For a change, the line's version that it made. For Belated, the number of the write-back's event.
    uint32_t version : 29;

    bool ChangedGm() const { return kind >= WriteBack; }
    /// Whether this is a Belated store whose write-back happens before what `history`'s core does now.
    bool WasCleanedBefore(const History& history) const {
        return kind == Belated && history.Precedes({version & 0xffffffU, stamp.slot});
    }
    bool IsOwn() const { return stamp.slot == gCore.slot; }
};

/// A line's record. Further traces are in a chain of spare blocks of the same type.
struct alignas(kCacheLineBytes) LineShadow {
    static constexpr uint32_t kVersions = (1U << 29) - 1;

    ByteMask initialised;  ///< This alone outlives a launch. It counts only in memory from aclrtMalloc.
    uint32_t launch;
    uint32_t next;
    std::atomic<uint32_t> version;  ///< Changes with each trace but a Read.
    std::array<Trace, 2> traces;

    uint32_t NextVersion() {
        const uint32_t raised = (version.load(std::memory_order_relaxed) + 1) & kVersions;
        version.store(raised, std::memory_order_relaxed);
        return raised;
    }
};
static_assert(sizeof(LineShadow) == kCacheLineBytes);

/// In sparse shared memory.
struct ShadowData {
    AtomicLocks locks;
    std::array<LineShadow, size_t{1} << 24> spare;
};

/// One core's view. All but `LineAt` and `LockOf` need the line's lock.
class Shadow {
public:
    Shadow(ShadowData& data, HistoryData& historyData, History& history)
        : data_(data), blocksUsed_(historyData.used.blocks), history_(history) {}

    static LineShadow& LineAt(size_t line) { return *reinterpret_cast<LineShadow*>(gGm.map.shadow + line); }
    /// One lock serves a whole granule.
    SharedLock& LockOf(size_t line) {
        return data_.locks.stripes[line / kGranuleBytes % data_.locks.stripes.size()].lock;
    }

    /// The record, without what earlier launches left in it.
    static LineShadow& Open(size_t line) {
        LineShadow& record = LineAt(line);
        if (record.launch != gCore.launch) {
            record.launch = gCore.launch;
            record.next = 0;
            record.traces = {};
        }
        return record;
    }

    template <class Visitor>
    void ForEachTrace(LineShadow& record, Visitor visit) {
        for (LineShadow* block = &record;; block = &data_.spare[block->next]) {
            for (Trace& trace : block->traces) {
                if (trace.bytes != 0) {
                    visit(trace);
                }
            }
            if (block->next == 0) {
                return;
            }
        }
    }

    void Add(LineShadow& record, const Trace& added) {
        for (LineShadow* block = &record;; block = &data_.spare[block->next]) {
            for (Trace& trace : block->traces) {
                if (trace.bytes == 0) {
                    trace = added;
                    return;
                }
            }
            if (block->next == 0 && !Extend(*block)) {
                return;
            }
        }
    }

private:
    bool Extend(LineShadow& last);

    ShadowData& data_;
    std::atomic<uint32_t>& blocksUsed_;
    History& history_;
};

/// "bytes 8 to 11 of a GM allocation of 4096", for the first run of `bytes`.
std::string DescribeBytes(size_t line, ByteMask bytes);

/// `uninitialized-read`.
void FlagUninitialised(const CodeSite& here, const char* verb, size_t line, ByteMask bytes);

/// The host has written these bytes of GM.
void NoteInitialised(const GmMap& map, const void* start, size_t bytes);

}  // namespace cubegroup::detail
