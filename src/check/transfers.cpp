#include "check/transfers.h"

#include <mutex>
#include <optional>

#include "base/names.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// Kernels build their own flags from copies of a block or two, and poll a row of them.
constexpr size_t kLargestSignal = 64;
constexpr size_t kLargestPoll = 4096;

/// The other cores that must read a line, in no order, before that is worth advice.
constexpr int kCrowd = 3;

/// Calls `visit(line, mask)` for each line of the region, under its lock.
template <class Visitor>
void ForEachLockedLine(Shadow& shadow, const Region& region, Visitor visit) {
    const bool dense = region.pitch <= region.rowBytes;
    std::unique_lock<SharedLock> lock;
    for (size_t row = 0; row < (dense ? 1 : region.rows); ++row) {
        ForEachLine(gGm.map.OffsetOf(region.start) + row * region.pitch, dense ? region.Span() : region.rowBytes,
                    [&](size_t line, ByteMask mask) {
                        if (SharedLock& needed = shadow.LockOf(line); lock.mutex() != &needed) {
                            lock = {};
                            lock = std::unique_lock(needed);
                        }
                        visit(line, mask);
                    });
    }
}

class TransferCheck {
public:
    TransferCheck(History& history, Shadow& shadow, const Region& region, Access access)
        : history_(history), shadow_(shadow), stamp_(history.NewEvent({gRecord->at})) {
        const Trace::Kind plain = region.rows * region.rowBytes <= kLargestSignal ? Trace::Signal : Trace::Write;
        kind_ = access == Access::Read ? Trace::Read : (access == Access::Write ? plain : Trace::Atomic);
        const Allocation allocation = gGm.map.Find(region.start).value_or(Allocation{});
        if (allocation.fromAcl && access != Access::Write && Checks(CheckedRule::UninitializedRead)) {
            initialisedUpTo_ = gGm.map.OffsetOf(allocation.start) + allocation.bytes;
        }
    }

    void Visit(size_t line, ByteMask mask) {
        LineShadow& record = Shadow::Open(line);
        if ((mask & ~record.initialised) != 0 && line < initialisedUpTo_) [[unlikely]] {
            FindUnwritten(line, mask, record.initialised);
        }
        int readers = 0;
        shadow_.ForEachTrace(record, [&](Trace& trace) {
            const bool ordered = history_.Precedes(trace.stamp);
            if (!ordered || trace.kind == Trace::Dirty || trace.kind == Trace::Belated) {
                readers += trace.kind == Trace::Read && kind_ == Trace::Read ? 1 : 0;
                Judge(line, mask, trace, ordered);
            }
            trace.bytes &= Replaces(trace, ordered) ? ~mask : ~ByteMask{0};
        });
        crowded_ = readers >= kCrowd && !crowded_ ? std::optional(line) : crowded_;
        shadow_.Add(record,
                    {mask, stamp_, kind_, kind_ == Trace::Read ? 0 : record.NextVersion() & LineShadow::kVersions});
        record.initialised |= kind_ == Trace::Read ? 0 : mask;
    }

    /// Once no lock is held.
    void Report(const char* what) const {
        if (clash_ && history_.Complete()) {
            ReportClash(*clash_, what);
        }
        if (unwritten_.second != 0) {
            FlagUninitialised({gRecord->at}, Verb(), unwritten_.first, unwritten_.second);
        }
        if (crowded_ && Checks(CheckedRule::SameAddress)) {
            Flag(
                CheckedRule::SameAddress,
                "reads {}, as at least {} other cores may at the same time\nthe chip serves one address to one core at "
                "a time; let each core start at another tile",
                DescribeBytes(*crowded_, ~ByteMask{0}), kCrowd);
        }
    }

private:
    struct Clash {
        CheckedRule rule;
        size_t line;
        ByteMask bytes;
        Trace other;
    };

    const char* Verb() const {
        return kind_ == Trace::Read ? "reads" : (kind_ == Trace::Atomic ? "adds to" : "writes");
    }

    /// A copy that is rounded up takes in some padding, so only a block with nothing written in it counts.
    void FindUnwritten(size_t line, ByteMask mask, ByteMask initialised) {
        for (size_t first = 0; first < kCacheLineBytes && line + first < initialisedUpTo_; first += kBlockBytes) {
            const ByteMask block = BytesOfLine(first, kBlockBytes);
            if ((block & initialised) == 0 && (block & mask) != 0 && unwritten_.second == 0) {
                unwritten_ = {line, block & mask};
            }
        }
    }

    /// Whether this access makes the trace needless: whatever would clash with that one then clashes with this.
    bool Replaces(const Trace& trace, bool ordered) const {
        if (kind_ == Trace::Read || kind_ == Trace::Atomic) {
            return ordered && trace.kind == kind_;
        }
        return trace.kind != Trace::Dirty;
    }

    void Judge(size_t line, ByteMask mask, const Trace& trace, bool ordered) {
        const ByteMask shared = mask & trace.bytes;
        const bool reads = kind_ == Trace::Read || kind_ == Trace::Atomic;
        std::optional<CheckedRule> rule;
        if (trace.kind == Trace::Dirty || trace.kind == Trace::Belated) {
            const bool cleaned = trace.WasCleanedBefore(history_);
            rule = reads && ordered && shared != 0 && !cleaned ? std::optional(CheckedRule::UncleanedWrite) : rule;
        } else if (trace.kind == Trace::WriteBack) {
            rule = kind_ != Trace::Read ? std::optional(CheckedRule::LineConflict) : rule;
        } else if (shared != 0 && Races(trace.kind, kind_)) {
            rule = CheckedRule::DataRace;
        }
        if (rule && !clash_ && Checks(*rule)) {
            clash_ = {*rule, line, shared != 0 ? shared : mask, trace};
        }
    }

    static bool Races(Trace::Kind one, Trace::Kind other) {
        const auto either = [=](Trace::Kind kind) { return one == kind || other == kind; };
        return either(Trace::Write) || (either(Trace::Signal) && !either(Trace::Read));
    }

    void ReportClash(const Clash& clash, const char* what) const {
        const CodeSite here{gRecord->at};
        const CodeSite& there = history_.SiteOf(clash.other.stamp);
        const std::string other = ToString(CoreAt(clash.other.stamp.slot));
        const std::string bytes = DescribeBytes(clash.line, clash.bytes);
        if (clash.rule == CheckedRule::UncleanedWrite) {
            FlagBetween(clash.rule, here, there,
                        "{} {} past the cache, and {} stored them ({}) without a clean\nthat is {}\nafter the store, "
                        "call DataCacheCleanAndInvalid on it; a barrier does not write the cache back",
                        Verb(), what, other, kThere, bytes);
        } else if (clash.rule == CheckedRule::LineConflict) {
            FlagBetween(clash.rule, here, there,
                        "{} {}, which can be lost: {} writes the same 64-byte line back from its cache ({}), and "
                        "nothing orders the two\ngive scalar stores a line of their own, or synchronise the cores",
                        Verb(), bytes, other, kThere);
        } else {
            const bool otherReads = clash.other.kind == Trace::Read;
            FlagBetween(clash.rule, here, there,
                        "{} {} while {} may be {} them ({})\nthis is {}; {}\norder the two with a flag, a barrier or a "
                        "message{}",
                        Verb(), bytes, other, otherReads ? "reading" : "writing", kThere, what,
                        otherReads || kind_ == Trace::Read ? "the buffer can be overwritten before it is read, or read "
                                                             "before it is written"
                                                           : "either write can win",
                        otherReads || kind_ == Trace::Read ? ", in both directions if the buffer is reused\nif this is "
                                                             "a flag that cores poll, write at most 64 bytes of it"
                                                           : ", or add atomically");
        }
    }

    History& history_;
    Shadow& shadow_;
    Stamp stamp_;
    Trace::Kind kind_;
    size_t initialisedUpTo_ = 0;  ///< The offset in GM up to which the bytes must have been written.
    std::optional<Clash> clash_;
    std::pair<size_t, ByteMask> unwritten_{};
    std::optional<size_t> crowded_;
};

}  // namespace

void CheckTransfer(History& history, Shadow& shadow, const Region& region, Access access, const char* what) {
    TransferCheck check(history, shadow, region, access);
    ForEachLockedLine(shadow, region, [&check](size_t line, ByteMask mask) { check.Visit(line, mask); });
    check.Report(what);
}

void JoinSignals(History& history, Shadow& shadow, const Region& region) {
    if (region.rows * region.rowBytes > kLargestPoll) {
        return;
    }
    ForEachLockedLine(shadow, region, [&](size_t line, ByteMask mask) {
        shadow.ForEachTrace(Shadow::Open(line), [&](const Trace& trace) {
            if (trace.ChangedGm() && (trace.bytes & mask) != 0) {
                history.Join(trace.stamp);
            }
        });
    });
}

}  // namespace cubegroup::detail
