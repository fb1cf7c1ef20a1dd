#include "check/signal_coverage.h"

#include "base/names.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// On an AIV, the pipe of the work that its AIC does for it.
bool IsRemoteMatmul(CoreId core, Pipe pipe) {
    return core.kind == CoreKind::Aiv && pipe == Pipe::Fix;
}

std::string Remedy(CoreId core, Pipe running, const HistoryData::Event& signal) {
    if (IsRemoteMatmul(core, running)) {
        return "wait for the matmul before the signal, with a synchronous call or WaitIterateAll";
    }
    const std::string flag = fmt::format("put SetFlag and WaitFlag<HardEvent::{}_{}> before the signal",
                                         NameOf(running), NameOf(signal.pipe));
    const bool namesItsPipe = signal.visibility == Visibility::Release && signal.pipe != Pipe::S;
    return namesItsPipe ? fmt::format("{}, or signal by CrossCoreSetFlag on PIPE_{}", flag, NameOf(running)) : flag;
}

}  // namespace

bool SignalCoverage::Covers(Stamp signal, const AccessRecord& record) const {
    return history_.CoverOf(signal)[record.OnPipe()] >= history_.EventOf(record.stamp).epoch;
}

bool SignalCoverage::HasSurelyEnded(const AccessRecord& record) const {
    return record.OnPipe() == Pipe::S || !Checks(CheckedRule::PipeRace) || !history_.Complete() ||
           record.stamp.number <= known_[record.stamp.slot][record.OnPipe()].endedUpTo ||
           Covers(history_.LatestOf(record.stamp.slot), record);
}

// A clock holds only the latest signal of each core, and an earlier one may cover a pipe that this one does not. So
// each signal counts that is between the access and the latest, and that any core has received.
bool SignalCoverage::MayStillRun(const AccessRecord& record) {
    if (record.IsOwn() || HasSurelyEnded(record)) {
        return false;
    }
    Known& known = known_[record.stamp.slot][record.OnPipe()];
    const Stamp latest = history_.LatestOf(record.stamp.slot);
    if (known.runningAsOf == latest.number && known.runningFrom <= record.stamp.number) {
        return true;
    }
    for (Stamp event = latest; event.number >= record.stamp.number; event = history_.Previous(event)) {
        if (history_.EventOf(event).IsSignal() && Covers(event, record)) {
            NoteEndedBy(event, record.OnPipe());
            return false;
        }
    }
    known.runningFrom = record.stamp.number;
    known.runningAsOf = latest.number;
    return true;
}

void SignalCoverage::NoteEndedBy(Stamp signal, Pipe pipe) {
    const uint32_t coveredEpoch = history_.CoverOf(signal)[pipe];
    uint32_t& endedUpTo = known_[signal.slot][pipe].endedUpTo;
    for (Stamp stamp = signal; stamp.number > endedUpTo; stamp = history_.Previous(stamp)) {
        if (const HistoryData::Event& event = history_.EventOf(stamp);
            event.pipe == pipe && event.epoch <= coveredEpoch) {
            endedUpTo = stamp.number;
        }
    }
}

Stamp SignalCoverage::FirstSignalAfter(Stamp access) const {
    Stamp first = history_.LatestOf(access.slot);
    for (Stamp event = first; event.number > access.number; event = history_.Previous(event)) {
        if (history_.EventOf(event).IsSignal()) {
            first = event;
        }
    }
    return first;
}

void SignalCoverage::Report(const CodeSite& here, const char* verb, const PagePart& shared,
                            const AccessRecord& record) const {
    if (!history_.Complete() || CountAgain(CheckedRule::PipeRace, here)) {
        return;
    }
    const CoreId core = CoreAt(record.stamp.slot);
    const Pipe pipe = record.OnPipe();
    const std::string unit = IsRemoteMatmul(core, pipe) ? "matmul" : NameOf(pipe);
    const Stamp signal = FirstSignalAfter(record.stamp);
    const HistoryData::Event& event = history_.EventOf(signal);
    FlagBetween(CheckedRule::PipeRace, here, history_.SiteOf(record.stamp),
                "{} {} while the {} of {} may still be {} them ({})\nthe signal of {} ({}) is sent by {}, and does not "
                "wait for its {}\n{}{}",
                verb, DescribeBytes(shared.FirstLine(), shared.set.bytes), unit, ToString(core),
                record.ChangedGm() ? "writing" : "reading", kThere, ToString(core), Mention(history_.SiteOf(signal)),
                NameOf(event.pipe), unit, Remedy(core, pipe, event), OriginNote(shared.page));
}

}  // namespace cubegroup::detail
