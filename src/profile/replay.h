// Plays the cores' recordings again, in the chip's time.
//
// Each pipe has a clock and a queue. S hands every event to its pipe, and a pipe works through its queue until it must
// wait for a flag, another core, or GM. Copies to and from GM are served across all cores in the order of their
// start. Nothing here reads the host's time, so the same recordings always give the same result.
#pragma once

#include <vector>

#include "profile/cost.h"
#include "profile/gm_model.h"
#include "profile/recording.h"

namespace cubegroup::detail {

/// A stretch of time that one operation took, or that S spent on issuing calls from that one on.
struct Activity {
    Ticks start = 0;
    Ticks length = 0;
    uint32_t operation = 0;
    uint16_t core = 0;  ///< Its place in the launch.
    bool isIssue = false;
};

/// An activity that the launch's end had to wait for.
struct PathStep : Activity {
    CopyTime copy{};  ///< If it is a copy to or from GM.
};

/// A server comes to an entry of a queue.
struct EntryVisit {
    QueueName queue;
    Ticks arrived;
    Ticks posted;   ///< When the server could first have seen the message.
    bool isServed;  ///< It gets a callback, unlike a QUIT or a merged entry.
};

struct ReplayedCore {
    CoreId id;
    OperationTable operations;     ///< With those of its Matmul objects.
    std::vector<Cost> costs;       ///< For each operation.
    std::vector<uint64_t> counts;  ///< For each, how often it ran.
    uint64_t localElements = 0;
    PerStore<uint32_t> peakBytes{};
    PerPipe<Ticks> busy{};
    Ticks end = 0;
    std::vector<EntryVisit> visits;
};

struct Replayed {
    Ticks start = 0;  ///< Of the cores. The time before it is that of the launch itself.
    Ticks end = 0;
    std::vector<ReplayedCore> cores;
    std::vector<PathStep> criticalPath;  ///< From the end backwards.
    std::vector<Activity> timeline;      ///< Work, and the waits of S for other cores.
    uint64_t missingFromTimeline = 0;
    GmTraffic gm;
    bool skippedWaits = false;  ///< Some wait had nothing in the recordings to end it.
};

Replayed Replay(std::vector<CoreRecording> recordings, const ChipTiming& timing, size_t mostInTimeline);

}  // namespace cubegroup::detail
