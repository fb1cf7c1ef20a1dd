// Fills, stores and write-backs. The rules on loads are in cached_loads.cpp.
#include "check/data_cache.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "base/names.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kChipCacheLines = (32 << 10) / kCacheLineBytes;

/// In a dropped line, so that an access which has no hook does not see the right value by chance.
constexpr int kPoison = 0xdd;

}  // namespace

DataCache::Line& DataCache::Fetch(size_t line, ByteMask bytes, const char* verb, const CodeSite& site) {
    if (latest_.second == nullptr || latest_.first != line) {
        const auto [place, isNew] = lines_.try_emplace(line);
        latest_ = {line, &place->second};
        if (isNew) {
            Fill(line, place->second);
        }
        if (isNew && lines_.size() == kChipCacheLines + 1) {
            FlagBetween(
                CheckedRule::DcacheCapacity, site, {},
                "has touched more GM by scalar accesses than the 32 KB that its data cache holds\nmove the data "
                "with DataCopy, and work on it in UB");
        }
    }
    if (const ByteMask outside = bytes & ~latest_.second->allocated; outside != 0) [[unlikely]] {
        FlagBetween(CheckedRule::OutOfBounds, site, {}, "{} {}", verb,
                    gGm.map.Find(CachedCopy(line))
                        ? DescribeBytes(line, outside) + OriginNote(line)
                        : "GM that is in no allocation\nit is far past the end of one, or was freed");
    }
    return *latest_.second;
}

void DataCache::Fill(size_t line, Line& cached) {
    const Allocation allocation = gGm.map.Find(CachedCopy(line)).value_or(Allocation{gGm.map.base});
    const ptrdiff_t usable = allocation.start + allocation.UsableBytes() - CachedCopy(line);
    cached.allocated = BitRange(0, static_cast<size_t>(std::clamp<ptrdiff_t>(usable, 0, kCacheLineBytes)));

    const std::lock_guard guard(shadow_.LockOf(line));
    PageShadow& page = Shadow::Open(line);
    std::memcpy(cached.filled.data(), TrueCopy(line), kCacheLineBytes);
    std::memcpy(CachedCopy(line), cached.filled.data(), kCacheLineBytes);
    cached.unwritten = UnwrittenBytesOf(line);
    cached.version = page.version.load(std::memory_order_relaxed);
    shadow_.ForEachRecord(page, BitOfLine(line), [&](const AccessRecord& record) {
        if (record.ChangedGm() && !history_.Precedes(record.stamp)) {
            cached.sources.push_back({record, false});
        }
    });
}

void DataCache::Store(size_t offset, size_t bytes, const CodeSite& site) {
    Commit();
    ForEachLine(offset, bytes,
                [&](size_t line, ByteMask mask) { MarkDirty(line, Fetch(line, mask, "writes", site), mask, site); });
}

void DataCache::MarkDirty(size_t line, Line& cached, ByteMask bytes, const CodeSite& site) {
    cached.lastStore = site;
    cached.lastStoreOrder = ++stores_;
    const ByteMask fresh = bytes & ~cached.dirty;
    if (fresh == 0) {
        return;
    }
    cached.dirty |= fresh;
    if (latestStore_.number == 0 || !(history_.SiteOf(latestStore_) == site)) {
        latestStore_ = history_.NewEvent(site, Pipe::S, Visibility::None);
        latestStoreNumber_ = latestStore_.number;
    }
    const PagePart part = PartOfLine(line, fresh);
    std::optional<AccessRecord> unfinished;
    {
        const std::lock_guard guard(shadow_.LockOf(line));
        PageShadow& page = Shadow::Open(line);
        page.NextVersion();
        bool merged = false;
        shadow_.ForEachRecord(page, part.set.lines, [&](AccessRecord& record) {
            if (record.kind == AccessRecord::Dirty && record.IsOwn() && record.stamp.number == latestStore_.number) {
                record.set.bytes |= fresh;
                merged = true;
            } else if (record.set.Meets(part.set) && history_.Precedes(record.stamp) && coverage_.MayStillRun(record)) {
                unfinished = record;
            }
        });
        if (!merged) {
            shadow_.Add(page, AccessRecord::Make(part.set, latestStore_, AccessRecord::Dirty, Pipe::S));
        }
    }
    if (unfinished) {
        coverage_.Report(site, "writes", {part.page, part.set & unfinished->set}, *unfinished);
    }
}

// g++ leaves out the store's hook in `*p += x`, so a loaded line may have changed unseen.
void DataCache::CatchUp() {
    for (const size_t line : touched_) {
        Line& cached = lines_.at(line);
        cached.touched = false;
        if (const ByteMask changed = Differences(CachedCopy(line), cached.filled.data()) & ~cached.dirty;
            changed != 0) {
            Commit();
            MarkDirty(line, cached, changed, cached.lastLoad);
        }
    }
    touched_.clear();
    outdatedLoads_ = 0;
    latestStore_ = {};
}

void DataCache::NoteSignal() {
    Commit();
    storedBeforeSignal_ = latestStoreNumber_;
}

std::optional<AccessRecord> DataCache::RecordWriteBack(size_t line, const Line& cached, Stamp stamp, bool atExit) {
    const PagePart part = PartOfLine(line, cached.dirty);
    PageShadow& page = Shadow::Open(line);
    // Cores that store the same values in the same bytes cannot harm one another.
    const ByteMask harmless = cached.dirty & ~Differences(CachedCopy(line), TrueCopy(line));
    std::optional<AccessRecord> victim;
    for (const Source& source : cached.sources) {
        if (!source.ordered && (source.record.set.bytes & ~harmless) != 0) {
            victim = source.record;
        }
    }
    shadow_.ForEachRecord(page, part.set.lines, [&](AccessRecord& record) {
        if (record.ChangedGm() && record.version > cached.version && (record.set.bytes & ~harmless) != 0) {
            victim = record;
        }
        if (record.kind == AccessRecord::Dirty && record.IsOwn()) {
            const bool isLate = atExit || record.stamp.number <= storedBeforeSignal_;
            record = AccessRecord::Make(isLate ? record.set : ByteSet{}, record.stamp, AccessRecord::CleanedLate,
                                        Pipe::S, stamp.number);
        } else if (record.kind != AccessRecord::Dirty && record.kind != AccessRecord::Read) {
            shadow_.Subtract(page, record, part.set);
        }
    });
    shadow_.Add(page, AccessRecord::Make(part.set, stamp, AccessRecord::WriteBack, Pipe::S, page.NextVersion()));
    NoteWritten(part);
    return victim;
}

void DataCache::WriteBack(size_t line, const Line& cached, bool atExit) {
    const Stamp stamp = history_.NewEvent(cached.lastStore, Pipe::S, Visibility::Write);
    std::optional<AccessRecord> victim;
    {
        const std::lock_guard guard(shadow_.LockOf(line));
        victim = RecordWriteBack(line, cached, stamp, atExit);
        // A core that waits for the first byte then takes this lock, and so sees the line whole.
        std::memcpy(TrueCopy(line), CachedCopy(line), kCacheLineBytes);
    }
    if (victim && history_.Complete()) {
        FlagBetween(CheckedRule::LineConflict, cached.lastStore, history_.SiteOf(victim->stamp),
                    "stores {}, and writing that 64-byte line back can undo what {} wrote in it ({})\n{} can be lost: "
                    "a cache writes back whole lines, as they were when it read them\ngive each writer a line of its "
                    "own, or order the writers and clean the line before storing in it{}",
                    DescribeBytes(line, cached.dirty), ToString(CoreAt(victim->stamp.slot)), kThere,
                    DescribeBytes(line, victim->set.bytes), OriginNote(line));
    }
}

void DataCache::Drop(size_t line) {
    std::memset(CachedCopy(line), kPoison, kCacheLineBytes);
    latest_ = {};
    for (Held& held : held_) {
        held.cleaned = held.cleaned || held.line == line;
    }
}

void DataCache::Clean(size_t line) {
    if (const auto found = lines_.find(line); found != lines_.end()) {
        if (found->second.dirty != 0) {
            WriteBack(line, found->second, false);
        }
        Drop(line);
        lines_.erase(found);
    }
}

// In the order of the stores, so that a flag which was stored after its data is seen after it.
void DataCache::CleanAll(bool atExit) {
    std::vector<std::pair<uint64_t, size_t>> dirty;
    for (const auto& [line, cached] : lines_) {
        if (cached.dirty != 0) {
            dirty.emplace_back(cached.lastStoreOrder, line);
        }
    }
    std::sort(dirty.begin(), dirty.end());
    for (const auto& [order, line] : dirty) {
        WriteBack(line, lines_.at(line), atExit);
    }
    DropAll();
    if (atExit) {
        storedBeforeSignal_ = latestStoreNumber_ = 0;
    }
}

void DataCache::DropAll() {
    for (const auto& [line, cached] : lines_) {
        Drop(line);
    }
    // Clearing takes time for each bucket, and a poll may clean the whole cache again and again.
    if (lines_.bucket_count() > 256) {
        decltype(lines_)().swap(lines_);
    } else {
        lines_.clear();
    }
}

}  // namespace cubegroup::detail
