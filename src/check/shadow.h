// What has been done to each page of GM in this launch: a list of records, each for a set of its bytes.
#pragma once

#include <array>
#include <atomic>
#include <string>

#include "check/byte_set.h"
#include "check/gm_written.h"
#include "check/history.h"

namespace cubegroup::detail {

/// An access to some bytes of a page, which no later one has made needless.
struct AccessRecord {
    enum Kind : uint8_t {
        Read,         ///< By a transfer.
        Dirty,        ///< A store that is still in its core's cache.
        CleanedLate,  ///< A store that was written back only after its core had signalled, or at its end.
        WriteBack,    ///< This and the later kinds changed GM.
        Write,
        SmallWrite,  ///< A transfer so small that others may poll it.
        Atomic,
    };
    static constexpr uint32_t kVersionMask = (1U << 26) - 1;

    ByteSet set;
    Stamp stamp;
    Kind kind : 3;
    uint8_t pipeIndex : 3;
    /// For a change, the page's version that it made. For CleanedLate, the number of the write-back's event.
    uint32_t version : 26;

    static AccessRecord Make(ByteSet set, Stamp stamp, Kind kind, Pipe pipe, uint32_t version = 0) {
        return {set, stamp, kind, static_cast<uint8_t>(static_cast<uint8_t>(pipe) & 7U), version & kVersionMask};
    }

    Pipe OnPipe() const { return static_cast<Pipe>(pipeIndex); }
    bool ChangedGm() const { return kind >= WriteBack; }
    bool IsPlainWrite() const { return kind == Write || kind == SmallWrite; }
    bool IsCachedStore() const { return kind == Dirty || kind == CleanedLate; }
    /// Whether this is a late store whose write-back happens before what `history`'s core does now.
    bool WasCleanedBefore(const History& history) const {
        return kind == CleanedLate && history.Precedes({version & 0xffffffU, stamp.slot});
    }
    bool IsOwn() const { return stamp.slot == gCore.slot; }
};

/// A link of a page's list.
template <size_t kRecords>
struct RecordBlock {
    LineMask lines;  ///< Those of its records, and perhaps more. A search for other lines passes the block by.
    uint32_t next;   ///< The place of a spare block; 0 at the end of the list.
    uint32_t used;   ///< A bit for each record.
    std::array<AccessRecord, kRecords> records;

    void Clear() {
        lines = 0;
        next = used = 0;
    }

    template <class Visitor>
    void Visit(LineMask wanted, Visitor& visit) {
        ForEachBit((lines & wanted) != 0 ? used : 0, [&](size_t index) {
            AccessRecord& record = records[index];
            if ((record.set.lines & wanted) != 0) {
                visit(record);
            }
            if (record.set.Empty()) {
                used &= ~(1U << index);
            }
        });
    }

    bool TryToAdd(const AccessRecord& record) {
        const auto index = static_cast<size_t>(std::countr_one(used));
        if (index == kRecords) {
            return false;
        }
        lines = (used == 0 ? 0 : lines) | record.set.lines;
        used |= 1U << index;
        records[index] = record;
        return true;
    }
};

struct PageShadow {
    std::atomic<LineMask> writtenLines;  ///< See gm_written.h. This alone outlives a launch.
    std::atomic<uint32_t> launch;
    std::atomic<uint32_t> version;  ///< Starts a launch at 0, and grows with each record but a Read.
    RecordBlock<4> first;

    static PageShadow& At(const GmMap& map, size_t offset) {
        return reinterpret_cast<PageShadow*>(map.shadow)[offset / kPageBytes];
    }

    uint32_t NextVersion() {
        const uint32_t raised = (version.load(std::memory_order_relaxed) + 1) & AccessRecord::kVersionMask;
        version.store(raised, std::memory_order_relaxed);
        return raised;
    }

    /// False if there has been nothing but reads in this launch. It needs no lock.
    bool MayHaveChanged() const {
        return launch.load(std::memory_order_relaxed) == gCore.launch && version.load(std::memory_order_relaxed) != 0;
    }
};
static_assert(sizeof(PageShadow) == kShadowBytesPerGranule);

/// Locks for GM, each for the runs of four pages that hash to it.
struct PageLocks {
    std::array<SharedLock, 16384> locks;

    SharedLock& Of(size_t offset) { return locks[offset / (4 * kPageBytes) % locks.size()]; }
};

/// In sparse shared memory.
struct ShadowData {
    PageLocks listLocks;
    PageLocks writeLocks;  ///< See EqualWrites.
    alignas(kCacheLineBytes) std::array<RecordBlock<10>, size_t{1} << 22> spare;
};

/// One core's view. All but `LockOf` need the page's lock.
class Shadow {
public:
    Shadow(ShadowData& data, HistoryData& historyData, History& history)
        : data_(data), blocksUsed_(historyData.used.blocks), history_(history) {}

    SharedLock& LockOf(size_t offset) { return data_.listLocks.Of(offset); }

    /// The page that holds `offset`, without what earlier launches left in it.
    static PageShadow& Open(size_t offset) {
        PageShadow& page = PageShadow::At(gGm.map, offset);
        if (page.launch.load(std::memory_order_relaxed) != gCore.launch) {
            page.version.store(0, std::memory_order_relaxed);
            page.launch.store(gCore.launch, std::memory_order_relaxed);
            page.first.Clear();
        }
        return page;
    }

    /// Visits the records that have bytes in any of `lines`. A record that the visitor empties is freed.
    template <class Visitor>
    void ForEachRecord(PageShadow& page, LineMask lines, Visitor visit) {
        page.first.Visit(lines, visit);
        for (uint32_t place = page.first.next; place != 0; place = data_.spare[place].next) {
            data_.spare[place].Visit(lines, visit);
        }
    }

    void Add(PageShadow& page, const AccessRecord& record);
    /// For a visitor: takes bytes out of its record. That can split it, and the visitor may then see the new part.
    void Subtract(PageShadow& page, AccessRecord& record, ByteSet taken);

private:
    ShadowData& data_;
    std::atomic<uint32_t>& blocksUsed_;
    History& history_;
};

/// The bytes in which two copies of a line differ.
ByteMask Differences(const std::byte* one, const std::byte* other);

/// A line in the core's data cache, and in GM itself.
inline std::byte* CachedCopy(size_t line) {
    return gGm.map.base + line;
}

inline std::byte* TrueCopy(size_t line) {
    return PastCache(CachedCopy(line));
}

/// "bytes 8 to 11 of a GM allocation of 4096", for the first run of `bytes`.
std::string DescribeBytes(size_t line, ByteMask bytes);

/// A report's last note, with its newline: the line of source that allocated this line of GM.
std::string OriginNote(size_t line);

}  // namespace cubegroup::detail
