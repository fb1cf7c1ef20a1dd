// What the profile says of one launch. The summary and the file are two forms of this.
#pragma once

#include <string>
#include <vector>

#include "profile/replay.h"

namespace cubegroup::detail {

/// "vector", "mte2": the names in the vendor's profiler.
const char* ProfileNameOf(Pipe pipe);

struct PipeCounts {
    uint64_t instructions = 0;
    uint64_t bytes = 0;
    Ticks busy = 0;
};

struct CoreCountsAndTimes {
    CoreId id;
    Ticks end = 0;
    PerPipe<PipeCounts> pipes{};
    PerStore<uint32_t> peakBytes{};
    uint64_t repeats = 0;
    uint64_t lanes = 0;
    uint64_t lanesUsed = 0;
    uint64_t conflictingRepeats = 0;
    uint64_t multiplyAdds = 0;
    uint64_t paddedMultiplyAdds = 0;
};

struct QueueProfile {
    QueueName name;
    int aiv = 0;
    uint64_t messages = 0;
    uint64_t fakeMessages = 0;
    Ticks starved = 0;  ///< Its AIC waited for it.
    Ticks heldUp = 0;   ///< Of that, while another queue had a message ready.
};

/// An AIC of a group.
struct ServerProfile {
    int aic = 0;
    int group = 0;
    uint64_t messages = 0;
    Ticks working = 0;
    Ticks starved = 0;
    Ticks heldUp = 0;
    int mostAwaitedQueue = 0;
    Ticks end = 0;
};

/// The part of the critical path that one call took on one pipe.
struct PathLine {
    std::string call;
    std::string file;
    int line = 0;
    Pipe pipe = Pipe::S;
    Ticks time = 0;

    /// "kernel.cpp:41"; empty if the line is unknown.
    std::string Place() const;
};

struct ProfileAdvice {
    const char* name;
    Ticks saving = 0;  ///< At most.
    std::string place;
    std::string text;
};

struct LaunchProfile {
    uint32_t number = 0;
    std::string kernel;
    const ChipDescription* chip = nullptr;
    ChipTiming timing;

    Ticks launchTime = 0;  ///< Before the cores start.
    Ticks estimate = 0;
    Pipe bound = Pipe::S;  ///< The pipe with the most time on the critical path.
    std::vector<CoreCountsAndTimes> cores;
    std::vector<QueueProfile> queues;
    std::vector<ServerProfile> servers;
    GmTraffic gm;
    std::vector<PathLine> criticalPath;  ///< Longest first.
    std::vector<ProfileAdvice> advice;   ///< Best first.
    std::vector<std::string> notes;      ///< Reasons to trust the estimate less.
};

/// Fills in all but the launch's number, its kernel and the notes.
LaunchProfile Analyse(const Replayed& replayed, const ChipDescription& chip, const ChipTiming& timing);

/// `profile` has all else that Analyse gives.
std::vector<ProfileAdvice> Advise(const LaunchProfile& profile, const Replayed& replayed);

/// Lines for a terminal.
std::string Summarise(const LaunchProfile& profile);

/// One element of the file's `launches`.
std::string ToJson(const LaunchProfile& profile);

}  // namespace cubegroup::detail
