// `pipe-race` between cores. The clocks say that another core *issued* an access before this core's. The access has
// also *ended* only if a signal by which this core knows of it covers its pipe.
#pragma once

#include "check/shadow.h"

namespace cubegroup::detail {

/// Each record that it is given happens before this core's next access.
class SignalCoverage {
public:
    explicit SignalCoverage(History& history) : history_(history) {}

    void BeginLaunch() { known_ = {}; }

    /// Whether it is another core's access that no signal covers. False if the rule is off.
    bool MayStillRun(const AccessRecord& record);
    /// A quick test for another core's access, which looks only at the latest signal.
    bool HasSurelyEnded(const AccessRecord& record) const;

    /// For a record that MayStillRun. No list may be locked.
    void Report(const CodeSite& here, const char* verb, const PagePart& shared, const AccessRecord& record) const;

private:
    /// What searches have shown about one pipe of another core. The numbers are those of its events.
    struct Known {
        uint32_t endedUpTo;
        uint32_t runningFrom;
        uint32_t runningAsOf;  ///< The latest event that was known when `runningFrom` was found.
    };

    bool Covers(Stamp signal, const AccessRecord& record) const;
    void NoteEndedBy(Stamp signal, Pipe pipe);
    /// The first signal after the access, of those that this core may have learnt of.
    Stamp FirstSignalAfter(Stamp access) const;

    History& history_;
    std::array<PerPipe<Known>, kCoreSlots> known_{};
};

}  // namespace cubegroup::detail
