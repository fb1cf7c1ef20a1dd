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
                        ? DescribeBytes(line, outside)
                        : "GM that is in no allocation\nit is far past the end of one, or was freed");
    }
    return *latest_.second;
}

void DataCache::Fill(size_t line, Line& cached) {
    const Allocation allocation = gGm.map.Find(CachedCopy(line)).value_or(Allocation{gGm.map.base});
    const auto upTo = [line](const std::byte* end) {
        return BytesOfLine(0, static_cast<size_t>(std::clamp<ptrdiff_t>(end - CachedCopy(line), 0, kCacheLineBytes)));
    };
    cached.allocated = upTo(allocation.start + allocation.UsableBytes());

    const std::lock_guard guard(shadow_.LockOf(line));
    LineShadow& record = Shadow::Open(line);
    std::memcpy(cached.filled.data(), TrueCopy(line), kCacheLineBytes);
    std::memcpy(CachedCopy(line), cached.filled.data(), kCacheLineBytes);
    cached.unwritten = allocation.fromAcl ? ~record.initialised & upTo(allocation.start + allocation.bytes) : 0;
    cached.version = record.version.load(std::memory_order_relaxed);
    shadow_.ForEachTrace(record, [&](const Trace& trace) {
        if (trace.ChangedGm() && !history_.Precedes(trace.stamp)) {
            cached.sources.push_back({trace, false});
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
        latestStore_ = history_.NewEvent(site);
        latestStoreNumber_ = latestStore_.number;
    }
    const std::lock_guard guard(shadow_.LockOf(line));
    LineShadow& record = Shadow::Open(line);
    record.NextVersion();
    bool merged = false;
    shadow_.ForEachTrace(record, [&](Trace& trace) {
        if (trace.kind == Trace::Dirty && trace.IsOwn() && trace.stamp.number == latestStore_.number) {
            trace.bytes |= fresh;
            merged = true;
        }
    });
    if (!merged) {
        shadow_.Add(record, {fresh, latestStore_, Trace::Dirty, 0});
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

void DataCache::WriteBack(size_t line, const Line& cached, bool atExit) {
    const Stamp stamp = history_.NewEvent(cached.lastStore);
    std::optional<Trace> victim;
    {
        const std::lock_guard guard(shadow_.LockOf(line));
        LineShadow& record = Shadow::Open(line);
        // Cores that store the same values in the same bytes cannot harm one another.
        const ByteMask harmless = cached.dirty & ~Differences(CachedCopy(line), TrueCopy(line));
        for (const Source& source : cached.sources) {
            victim = !source.ordered && (source.trace.bytes & ~harmless) != 0 ? source.trace : victim;
        }
        shadow_.ForEachTrace(record, [&](Trace& trace) {
            if (trace.ChangedGm() && trace.version > cached.version && (trace.bytes & ~harmless) != 0) {
                victim = trace;
            }
            if (trace.kind == Trace::Dirty && trace.IsOwn()) {
                trace.kind = Trace::Belated;
                trace.version = stamp.number;
                trace.bytes = atExit || trace.stamp.number <= storedBeforeSignal_ ? trace.bytes : 0;
            } else if (trace.kind != Trace::Dirty && trace.kind != Trace::Read) {
                trace.bytes &= ~cached.dirty;
            }
        });
        shadow_.Add(record, {cached.dirty, stamp, Trace::WriteBack, record.NextVersion() & LineShadow::kVersions});
        record.initialised |= cached.dirty;
        // A core that waits for the first byte then takes this lock, and so sees the line whole.
        std::memcpy(TrueCopy(line), CachedCopy(line), kCacheLineBytes);
    }
    if (victim && history_.Complete()) {
        FlagBetween(CheckedRule::LineConflict, cached.lastStore, history_.SiteOf(victim->stamp),
                    "stores {}, and writing that 64-byte line back can undo what {} wrote in it ({})\n{} can be lost: "
                    "a cache writes back whole lines, as they were when it read them\ngive each writer a line of its "
                    "own, or order the writers and clean the line before storing in it",
                    DescribeBytes(line, cached.dirty), ToString(CoreAt(victim->stamp.slot)), kThere,
                    DescribeBytes(line, victim->bytes));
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
    lines_.bucket_count() > 256 ? static_cast<void>(decltype(lines_)().swap(lines_)) : lines_.clear();
}

}  // namespace cubegroup::detail
