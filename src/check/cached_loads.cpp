// The rules on a scalar load: stale-read, uncleaned-write, stale-poll and uninitialized-read.
#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>

#include "base/names.h"
#include "check/data_cache.h"

namespace cubegroup::detail {
namespace {

constexpr uint32_t kLoadsOfAStalePoll = 100'000;
constexpr size_t kMostHeld = 256;

/// Up to eight bytes of a copy of the line, as an integer.
uint64_t ValueIn(const std::byte* copy, ByteMask bytes) {
    const int first = std::countr_zero(bytes);
    uint64_t value = 0;
    std::memcpy(&value, copy + first,
                std::min<size_t>(sizeof(value), static_cast<size_t>(std::countr_one(bytes >> first))));
    return value;
}

}  // namespace

void DataCache::Load(size_t offset, size_t bytes, const CodeSite& site) {
    ForEachLine(offset, bytes, [&](size_t line, ByteMask mask) {
        Line& cached = Fetch(line, mask, "reads", site);
        cached.lastLoad = site;
        if (!std::exchange(cached.touched, true)) {
            touched_.push_back(line);
        }
        const std::pair now{PageShadow::At(gGm.map, line).version.load(std::memory_order_relaxed),
                            history_.Knowledge()};
        if (cached.checkedAt != now) {
            cached.checked = 0;
            cached.checkedAt = now;
        }
        if (const ByteMask unknown = mask & ~cached.checked & ~cached.dirty; unknown != 0) {
            CheckLoad(line, cached, unknown, site);
        }
    });
}

void DataCache::LoadHazards::Consider(Hazard::Kind kind, const AccessRecord& other, ByteMask loaded) {
    if ((other.set.bytes & loaded) != 0 && (!gravest || kind < gravest->kind)) {
        gravest = {kind, other};
    }
}

DataCache::LoadHazards DataCache::FindHazards(size_t line, const Line& cached, ByteMask bytes) {
    LoadHazards hazards;
    for (const Source& source : cached.sources) {
        hazards.suspect |= source.ordered ? 0 : source.record.set.bytes;
        if (!source.ordered && history_.Precedes(source.record.stamp)) {
            hazards.Consider(Hazard::MayBeStale, source.record, bytes);
        }
    }
    const auto judge = [&](const AccessRecord& record) {
        const bool ordered = history_.Precedes(record.stamp);
        if (record.ChangedGm() && record.version > cached.version) {
            hazards.suspect |= record.set.bytes;
            hazards.Consider(ordered ? Hazard::Stale : Hazard::RacingWrite, record,
                             bytes & Differences(CachedCopy(line), TrueCopy(line)));
        } else if (!record.IsOwn() && record.IsCachedStore()) {
            hazards.suspect |= record.set.bytes;
            if (ordered && !record.WasCleanedBefore(history_)) {
                hazards.Consider(Hazard::Uncleaned, record, bytes);
            }
        } else if (record.ChangedGm() && ordered && !record.IsOwn() && !coverage_.HasSurelyEnded(record)) {
            hazards.suspect |= record.set.bytes;
            if ((record.set.bytes & bytes) != 0 && coverage_.MayStillRun(record)) {
                hazards.unfinishedWrite = record;
            }
        }
    };
    const std::lock_guard guard(shadow_.LockOf(line));
    shadow_.ForEachRecord(Shadow::Open(line), BitOfLine(line), judge);
    return hazards;
}

void DataCache::CheckLoad(size_t line, Line& cached, ByteMask bytes, const CodeSite& site) {
    if (std::erase_if(held_, [&](const Held& held) {
            return held.cleaned && held.line == line && (held.bytes & bytes) != 0;
        }) > 0) {
        PublishHeld();
    }
    if ((bytes & ~cached.unwritten) == 0) {
        FlagUninitialised(site, "reads", line, bytes);
    }
    const LoadHazards hazards = FindHazards(line, cached, bytes);
    if (hazards.gravest) {
        ReportHazard(*hazards.gravest, line, bytes, site);
    }
    if (const std::optional<AccessRecord>& write = hazards.unfinishedWrite) {
        coverage_.Report(site, "reads", PartOfLine(line, bytes & write->set.bytes), *write);
    }
    // Bytes that have changed in GM are checked each time, since a transfer's record comes before its data.
    cached.checked |= ~(hazards.suspect | cached.unwritten);
    JoinSources(cached, bytes);
}

/// The load may be a poll, so what follows it comes after the writes that it has seen.
void DataCache::JoinSources(Line& cached, ByteMask bytes) {
    bool joined = false;
    for (const Source& source : cached.sources) {
        if (!source.ordered && (source.record.set.bytes & bytes) != 0) {
            history_.Join(source.record.stamp);
            joined = true;
        }
    }
    for (Source& source : cached.sources) {
        source.ordered = source.ordered || (joined && history_.Precedes(source.record.stamp));
    }
}

void DataCache::ReportHazard(const Hazard& hazard, size_t line, ByteMask bytes, const CodeSite& site) {
    const bool differs = hazard.kind == Hazard::Stale || hazard.kind == Hazard::RacingWrite;
    const bool polls = differs && ++outdatedLoads_ == kLoadsOfAStalePoll;
    const CheckedRule ruleOfLoad =
        hazard.kind == Hazard::Uncleaned ? CheckedRule::UncleanedWrite : CheckedRule::StaleRead;
    const CheckedRule rule = polls ? CheckedRule::StalePoll : ruleOfLoad;
    const auto isKnown = [&](const Held& held) { return held.line == line && (held.bytes & bytes) != 0; };
    if (!Checks(rule) || (!polls && (hazard.kind == Hazard::RacingWrite || !history_.Complete() ||
                                     held_.size() == kMostHeld || std::any_of(held_.begin(), held_.end(), isKnown)))) {
        return;
    }
    const std::string where = DescribeBytes(line, bytes);
    const std::string other = ToString(CoreAt(hazard.other.stamp.slot));
    const std::string values = fmt::format("its cache holds {0} ({0:#x}), and GM holds {1} ({1:#x})",
                                           ValueIn(CachedCopy(line), bytes), ValueIn(TrueCopy(line), bytes));
    std::string text;
    if (polls) {
        text = fmt::format(
            "polls {} in its cache, and will never see what {} wrote ({})\n{}\ncall "
            "DataCacheCleanAndInvalid inside the loop",
            where, other, kThere, values);
    } else if (hazard.kind == Hazard::Uncleaned) {
        text = fmt::format(
            "reads {}, which {} stored ({}) and did not clean before it signalled\nafter the store, call "
            "DataCacheCleanAndInvalid on it; a barrier does not write the cache back",
            where, other, kThere);
    } else {
        text = fmt::format(
            "reads {} from a line that it may have cached before {} wrote them ({}){}\n{}\ncall "
            "DataCacheCleanAndInvalid on the line before this read",
            where, other, kThere, hazard.other.kind == AccessRecord::WriteBack ? "" : " past the cache",
            differs ? values : "in this run the line came late enough, by luck");
    }
    const Finding finding = MakeFinding(rule, site, history_.SiteOf(hazard.other.stamp), text + OriginNote(line));
    held_.insert(polls ? held_.begin() : held_.end(), {line, bytes, false, finding});
    if (polls) {
        Commit();
    } else {
        PublishHeld();
    }
}

void DataCache::PublishHeld() const {
    gFindings->held = held_.empty() ? Finding{} : held_.front().finding;
}

void DataCache::Commit() {
    if (!held_.empty()) [[unlikely]] {
        gFindings->held.count = 0;
        Submit(held_.front().finding);
    }
}

}  // namespace cubegroup::detail
