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
        const std::pair now{Shadow::LineAt(line).version.load(std::memory_order_relaxed), history_.Knowledge()};
        if (cached.vettedAt != now) {
            cached.vetted = 0;
            cached.vettedAt = now;
        }
        if (const ByteMask unknown = mask & ~cached.vetted & ~cached.dirty; unknown != 0) {
            Vet(line, cached, unknown, site);
        }
    });
}

/// Also gives the bytes that some trace could make doubtful.
std::optional<DataCache::Doubt> DataCache::FindDoubt(size_t line, const Line& cached, ByteMask bytes,
                                                     ByteMask& foreign) {
    std::optional<Doubt> doubt;
    const auto consider = [&](Doubt::Kind kind, const Trace& trace) {
        doubt = (trace.bytes & bytes) != 0 && (!doubt || kind < doubt->kind) ? Doubt{kind, trace} : doubt;
    };
    for (const Source& source : cached.sources) {
        foreign |= source.ordered ? 0 : source.trace.bytes;
        if (!source.ordered && history_.Precedes(source.trace.stamp)) {
            consider(Doubt::LuckilyFresh, source.trace);
        }
    }
    const std::lock_guard guard(shadow_.LockOf(line));
    shadow_.ForEachTrace(Shadow::Open(line), [&](const Trace& trace) {
        const bool ordered = history_.Precedes(trace.stamp);
        if (trace.ChangedGm() && trace.version > cached.version) {
            foreign |= trace.bytes;
            if ((Differences(CachedCopy(line), TrueCopy(line)) & trace.bytes & bytes) != 0) {
                consider(ordered ? Doubt::Stale : Doubt::Outdated, trace);
            }
        } else if (!trace.IsOwn() && (trace.kind == Trace::Dirty || trace.kind == Trace::Belated)) {
            foreign |= trace.bytes;
            const bool cleaned = trace.WasCleanedBefore(history_);
            if (ordered && !cleaned) {
                consider(Doubt::Uncleaned, trace);
            }
        }
    });
    return doubt;
}

void DataCache::Vet(size_t line, Line& cached, ByteMask bytes, const CodeSite& site) {
    if (std::erase_if(held_, [&](const Held& held) {
            return held.cleaned && held.line == line && (held.bytes & bytes) != 0;
        }) > 0) {
        PublishHeld();
    }
    if ((bytes & ~cached.unwritten) == 0) {
        FlagUninitialised(site, "reads", line, bytes);
    }
    ByteMask foreign = cached.unwritten;
    if (const std::optional<Doubt> doubt = FindDoubt(line, cached, bytes, foreign)) {
        Express(*doubt, line, bytes, site);
    }
    // Bytes that have changed in GM are vetted each time, since a transfer's trace comes before its data.
    cached.vetted |= ~foreign;

    for (Source& source : cached.sources) {
        if (!source.ordered && (source.trace.bytes & bytes) != 0) {
            history_.Join(source.trace.stamp);
            for (Source& other : cached.sources) {
                other.ordered = other.ordered || history_.Precedes(other.trace.stamp);
            }
        }
    }
}

void DataCache::Express(const Doubt& doubt, size_t line, ByteMask bytes, const CodeSite& site) {
    const bool differs = doubt.kind == Doubt::Stale || doubt.kind == Doubt::Outdated;
    const bool polls = differs && ++outdatedLoads_ == kLoadsOfAStalePoll;
    const CheckedRule rule =
        polls ? CheckedRule::StalePoll
              : (doubt.kind == Doubt::Uncleaned ? CheckedRule::UncleanedWrite : CheckedRule::StaleRead);
    const auto isKnown = [&](const Held& held) { return held.line == line && (held.bytes & bytes) != 0; };
    if (!Checks(rule) || (!polls && (doubt.kind == Doubt::Outdated || !history_.Complete() ||
                                     held_.size() == kMostHeld || std::any_of(held_.begin(), held_.end(), isKnown)))) {
        return;
    }
    const std::string where = DescribeBytes(line, bytes);
    const std::string other = ToString(CoreAt(doubt.other.stamp.slot));
    const std::string values = fmt::format("its cache holds {0} ({0:#x}), and GM holds {1} ({1:#x})",
                                           ValueIn(CachedCopy(line), bytes), ValueIn(TrueCopy(line), bytes));
    std::string text;
    if (polls) {
        text = fmt::format(
            "polls {} in its cache, and will never see what {} wrote ({})\n{}\ncall "
            "DataCacheCleanAndInvalid inside the loop",
            where, other, kThere, values);
    } else if (doubt.kind == Doubt::Uncleaned) {
        text = fmt::format(
            "reads {}, which {} stored ({}) and did not clean before it signalled\nafter the store, call "
            "DataCacheCleanAndInvalid on it; a barrier does not write the cache back",
            where, other, kThere);
    } else {
        text = fmt::format(
            "reads {} from a line that it may have cached before {} wrote them ({}){}\n{}\ncall "
            "DataCacheCleanAndInvalid on the line before this read",
            where, other, kThere, doubt.other.kind == Trace::WriteBack ? "" : " past the cache",
            differs ? values : "in this run the line came late enough, by luck");
    }
    const Finding finding = MakeFinding(rule, site, history_.SiteOf(doubt.other.stamp), text);
    held_.insert(polls ? held_.begin() : held_.end(), {line, bytes, false, finding});
    polls ? Commit() : PublishHeld();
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
