#include "check/transfers.h"

#include <mutex>
#include <utility>

#include "base/names.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// Kernels build their own flags from copies of a block or two, and poll a row of them.
constexpr size_t kLargestSmallWrite = 64;
constexpr size_t kLargestPoll = 4096;

/// Finds the lines that at least three other cores read in no order, which is worth advice.
struct ReaderCount {
    LineMask once = 0;
    LineMask twice = 0;
    LineMask thrice = 0;

    void Add(LineMask lines) {
        thrice |= twice & lines;
        twice |= once & lines;
        once |= lines;
    }
};

AccessRecord::Kind KindOf(const Footprint& operand) {
    if (operand.access == Access::Write) {
        return operand.StreamBytes() <= kLargestSmallWrite ? AccessRecord::SmallWrite : AccessRecord::Write;
    }
    return operand.access == Access::Read ? AccessRecord::Read : AccessRecord::Atomic;
}

Visibility VisibilityOf(const Instruction& instruction, const Footprint& operand) {
    if (!operand.Writes()) {
        return Visibility::None;
    }
    return instruction.ordering.kind == Ordering::Kind::Signal ? Visibility::Message : Visibility::Write;
}

/// Whether its data is in GM when the instruction ends. A matmul's and a message's come later.
bool WritesAtOnce(const Instruction& instruction) {
    return instruction.family == Family::Copy || instruction.family == Family::Scalar ||
           std::any_of(instruction.operands.begin(), instruction.operands.end(),
                       [](const Footprint& operand) { return operand.InStore() == Store::L0c; });
}

/// For two transfers of the same bytes in no order. A small or an atomic write may be polled.
bool Races(AccessRecord::Kind one, AccessRecord::Kind other) {
    const auto either = [=](AccessRecord::Kind kind) { return one == kind || other == kind; };
    return either(AccessRecord::Write) || (either(AccessRecord::SmallWrite) && !either(AccessRecord::Read));
}

/// Whether the order of two such accesses makes no difference.
bool Commute(AccessRecord::Kind one, AccessRecord::Kind other) {
    return one == other && (one == AccessRecord::Read || one == AccessRecord::Atomic);
}

}  // namespace

const char* TransferRules::Transfer::Verb() const {
    if (kind == AccessRecord::Read) {
        return "reads";
    }
    return kind == AccessRecord::Atomic ? "adds to" : "writes";
}

void TransferRules::Begin(const Instruction& instruction, const Footprint& operand) {
    ListPageParts(operand, parts_);
    Transfer transfer{.kind = KindOf(operand), .pipe = instruction.pipe, .role = operand.role};
    transfer.comparesValues =
        operand.access == Access::Write && WritesAtOnce(instruction) && Checks(CheckedRule::DataRace) && !comparing_;
    transfer.stamp = history_.NewEvent({gRecord->at}, instruction.pipe, VisibilityOf(instruction, operand));
    history_.EventOf(transfer.stamp).holdsWriteLocks = transfer.comparesValues;
    mayBePolled_ = mayBePolled_ || (operand.Writes() && operand.StreamBytes() <= kLargestSmallWrite);
    if (operand.access != Access::Write) {
        CheckWasWritten(instruction, operand, parts_);
    }
    if (transfer.comparesValues) {
        equalWrites_.Lock(parts_);
        comparing_ = transfer;
    }
    for (auto part = parts_.begin(); part != parts_.end();) {
        SharedLock& lock = shadow_.LockOf(part->page);
        const std::lock_guard guard(lock);
        for (; part != parts_.end() && &shadow_.LockOf(part->page) == &lock; ++part) {
            Visit(transfer, *part);
        }
    }
    Report(transfer);
}

void TransferRules::End(const Instruction& instruction) {
    if (comparing_) {
        if (const std::optional<Conflict> change = equalWrites_.Finish()) {
            ReportError(*comparing_, CheckedRule::DataRace, *change);
        }
        comparing_.reset();
    }
    if (std::exchange(mayBePolled_, false)) {
        gPipeOrder->EndEpochs();  // An answer to that write says nothing of its pipe's later work.
    }
    if (instruction.family != Family::Copy && instruction.family != Family::Scalar) {
        return;
    }
    for (const Footprint& operand : instruction.operands) {
        if (!operand.tensor.isLocal && !operand.Writes() && !operand.Empty() && operand.StreamBytes() <= kLargestPoll) {
            JoinPolledWrites(operand);
        }
    }
}

void TransferRules::Visit(Transfer& transfer, const PagePart& part) {
    PageShadow& page = Shadow::Open(part.page);
    const bool reads = transfer.kind == AccessRecord::Read;
    ReaderCount readers;
    races_.clear();
    shadow_.ForEachRecord(page, part.set.lines, [&](AccessRecord& record) {
        const bool ordered = history_.Precedes(record.stamp);
        if (!ordered && reads && record.kind == AccessRecord::Read) {
            readers.Add(record.set.lines & part.set.lines);
            return;
        }
        const Conflict conflict{{part.page, record.set & part.set}, record};
        if (ordered) {
            JudgeOrdered(transfer, conflict);
        } else {
            JudgeUnordered(transfer, conflict, part.set.bytes);
        }
        if (Replaces(transfer, record, ordered)) {
            shadow_.Subtract(page, record, part.set);
        }
    });
    if (!races_.empty()) {
        JudgeRaces(transfer, page, part);
    }
    if (readers.thrice != 0 && !transfer.crowdedLine) {
        transfer.crowdedLine = PagePart{part.page, {readers.thrice, kWholeLine}}.FirstLine();
    }
    shadow_.Add(page, AccessRecord::Make(part.set, transfer.stamp, transfer.kind, transfer.pipe,
                                         reads ? 0 : page.NextVersion()));
    if (!reads) {
        NoteWritten(part);
    }
}

void TransferRules::JudgeOrdered(Transfer& transfer, const Conflict& conflict) {
    const AccessRecord& other = conflict.other;
    if (conflict.shared.set.Empty()) {
        return;
    }
    if (other.IsCachedStore()) {
        const bool reads = transfer.kind == AccessRecord::Read || transfer.kind == AccessRecord::Atomic;
        if (reads && !other.WasCleanedBefore(history_)) {
            NoteError(transfer, CheckedRule::UncleanedWrite, conflict);
        }
    } else if (!transfer.unfinished && !Commute(transfer.kind, other.kind) && coverage_.MayStillRun(other)) {
        transfer.unfinished = conflict;
    }
}

void TransferRules::JudgeUnordered(Transfer& transfer, Conflict conflict, ByteMask ownBytes) {
    const AccessRecord& other = conflict.other;
    if (other.kind == AccessRecord::WriteBack) {
        if (transfer.kind != AccessRecord::Read) {
            conflict.shared.set.bytes = ownBytes;  // A write-back covers its whole line.
            NoteError(transfer, CheckedRule::LineConflict, conflict);
        }
    } else if (!other.IsCachedStore() && !conflict.shared.set.Empty() && Races(other.kind, transfer.kind) &&
               Checks(CheckedRule::DataRace)) {
        races_.push_back(conflict);
    }
}

// The plain writes that have records for one byte have all written the same value. So a read that follows one of them
// gets that value, whenever the others come.
void TransferRules::JudgeRaces(Transfer& transfer, PageShadow& page, const PagePart& part) {
    PageBitmap writtenBeforeThis;
    if (transfer.kind == AccessRecord::Read) {
        shadow_.ForEachRecord(page, part.set.lines, [&](const AccessRecord& record) {
            if (record.IsPlainWrite() && history_.Precedes(record.stamp)) {
                writtenBeforeThis.Add(record.set);
            }
        });
    }
    const auto followsComparedWrites = [this](const Conflict& read) {
        PageBitmap written;
        for (const Conflict& write : races_) {
            if (write.other.IsPlainWrite() && history_.Precedes(write.other.stamp, read.other.stamp)) {
                written.Add(write.shared.set);
            }
        }
        return written.Contains(read.shared.set);
    };
    for (const Conflict& race : races_) {
        bool harmless = false;
        if (!transfer.comparesValues) {
            harmless = writtenBeforeThis.Contains(race.shared.set);
        } else if (race.other.kind == AccessRecord::Read) {
            harmless = followsComparedWrites(race);
        } else if (history_.EventOf(race.other.stamp).holdsWriteLocks) {
            equalWrites_.Save(race);
            continue;
        }
        if (!harmless) {
            NoteError(transfer, CheckedRule::DataRace, race);
        }
    }
}

/// Whether this access makes the record needless: whatever would clash with that one then clashes with this.
bool TransferRules::Replaces(const Transfer& transfer, const AccessRecord& record, bool ordered) const {
    if (transfer.kind == AccessRecord::Read || transfer.kind == AccessRecord::Atomic) {
        if (!ordered || record.kind != transfer.kind) {
            return false;
        }
        return record.IsOwn() ? record.OnPipe() == transfer.pipe : coverage_.HasSurelyEnded(record);
    }
    const bool mayBeHarmlessRace = !ordered && Checks(CheckedRule::DataRace) &&
                                   (record.IsPlainWrite() || record.kind == AccessRecord::Read) &&
                                   Races(record.kind, transfer.kind);
    return record.kind != AccessRecord::Dirty && !mayBeHarmlessRace;
}

void TransferRules::NoteError(Transfer& transfer, CheckedRule rule, const Conflict& conflict) const {
    if (!transfer.error && Checks(rule)) {
        transfer.error = {rule, conflict};
    }
}

/// Once no list is locked.
void TransferRules::Report(const Transfer& transfer) const {
    if (transfer.error) {
        ReportError(transfer, transfer.error->first, transfer.error->second);
    }
    if (transfer.unfinished) {
        coverage_.Report({gRecord->at}, transfer.Verb(), transfer.unfinished->shared, transfer.unfinished->other);
    }
    if (transfer.crowdedLine && Checks(CheckedRule::SameAddress) &&
        !CountAgain(CheckedRule::SameAddress, {gRecord->at})) {
        Flag(CheckedRule::SameAddress,
             "reads {}, as at least 3 other cores may at the same time\nthe chip serves one address to one core at "
             "a time; let each core start at another tile{}",
             DescribeBytes(*transfer.crowdedLine, kWholeLine), OriginNote(*transfer.crowdedLine));
    }
}

void TransferRules::ReportError(const Transfer& transfer, CheckedRule rule, const Conflict& conflict) const {
    if (!history_.Complete()) {
        return;
    }
    const CodeSite here{gRecord->at};
    const CodeSite& there = history_.SiteOf(conflict.other.stamp);
    const std::string other = ToString(CoreAt(conflict.other.stamp.slot));
    const size_t line = conflict.shared.FirstLine();
    const std::string bytes = DescribeBytes(line, conflict.shared.set.bytes);
    const bool otherReads = conflict.other.kind == AccessRecord::Read;
    if (rule == CheckedRule::UncleanedWrite) {
        FlagBetween(rule, here, there,
                    "{} {} past the cache, and {} stored them ({}) without a clean\nthat is {}\nafter the store, "
                    "call DataCacheCleanAndInvalid on it; a barrier does not write the cache back{}",
                    transfer.Verb(), transfer.role, other, kThere, bytes, OriginNote(line));
    } else if (rule == CheckedRule::LineConflict) {
        FlagBetween(rule, here, there,
                    "{} {}, which can be lost: {} writes the same 64-byte line back from its cache ({}), and "
                    "nothing orders the two\ngive scalar stores a line of their own, or synchronise the cores{}",
                    transfer.Verb(), bytes, other, kThere, OriginNote(line));
    } else if (otherReads || transfer.kind == AccessRecord::Read) {
        FlagBetween(rule, here, there,
                    "{} {} while {} may be {} them ({})\nthis is {}; the buffer can be overwritten before it is read, "
                    "or read before it is written\norder the two with a flag, a barrier or a message, in both "
                    "directions if the buffer is reused\nif this is a flag that cores poll, write at most 64 bytes of "
                    "it{}",
                    transfer.Verb(), bytes, other, otherReads ? "reading" : "writing", kThere, transfer.role,
                    OriginNote(line));
    } else {
        FlagBetween(rule, here, there,
                    "{} {} while {} may be writing them ({})\nthis is {}; either write can win\norder the two with a "
                    "flag, a barrier or a message, or add atomically{}",
                    transfer.Verb(), bytes, other, kThere, transfer.role, OriginNote(line));
    }
}

/// After a read that is small enough to be a poll: orders this core after the writes that it may have seen.
void TransferRules::JoinPolledWrites(const Footprint& operand) {
    ListPageParts(operand, parts_);
    polled_.clear();
    OrderGmAccesses();
    for (const PagePart& part : parts_) {
        if (!PageShadow::At(gGm.map, part.page).MayHaveChanged()) {
            continue;
        }
        const std::lock_guard guard(shadow_.LockOf(part.page));
        shadow_.ForEachRecord(Shadow::Open(part.page), part.set.lines, [&](const AccessRecord& record) {
            // A large write that did not race with the read changed nothing, and so told this core nothing.
            const bool isSilent = record.kind == AccessRecord::Write && Checks(CheckedRule::DataRace);
            if (record.ChangedGm() && !isSilent && record.set.Meets(part.set) && !history_.Precedes(record.stamp)) {
                polled_.push_back(record.stamp);
            }
        });
    }
    for (const Stamp stamp : polled_) {
        history_.Join(stamp);
    }
}

}  // namespace cubegroup::detail
