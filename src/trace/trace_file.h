// A file of Chrome trace JSON that is whole after each write.
#pragma once

#include <fmt/format.h>

#include <map>
#include <set>
#include <string>

#include "trace/estimated_timeline.h"
#include "trace/trace_data.h"

namespace cubegroup::detail {

/// A Device is a process in it, and a core a thread. It is for one thread at a time.
class TraceFile {
public:
    /// Empties the file. Throws UsageError.
    explicit TraceFile(const std::string& path);
    ~TraceFile();
    TraceFile(const TraceFile&) = delete;
    TraceFile& operator=(const TraceFile&) = delete;

    /// Names the tracks of a new Device, and returns its number.
    int AddDevice(int aics, int aivs);
    void AddSpan(int device, int slot, const Span& shared, bool finished);
    /// A moment on all the Device's tracks.
    void AddNote(int device, const std::string& name, const std::string& text);
    /// The estimates of a Device are another process, with a thread for each pipe.
    void AddEstimate(int device, const EstimatedTimeline& timeline);
    void AddDropped(uint64_t spans) { dropped_ += spans; }

    /// Writes what was added. A failure is said once on stderr, and later spans count as dropped.
    void Flush();
    /// Says on stderr how many spans have been dropped, if that has changed and no failed write explains it.
    void StateDrops();

private:
    void BeginEvent(char phase, int device, int slot, int64_t time);
    void AddMessageEvents(int device, int slot, const Span& span);
    void NameLane(int process, int lane, const std::string& name);
    const std::string& QuotedFile(const Span& span);

    std::string path_;
    int fd_;
    int64_t origin_ = TraceClock();
    fmt::memory_buffer pending_;
    size_t written_ = 0;  ///< Before the closing brackets.
    bool full_ = false;
    int devices_ = 0;
    uint64_t dropped_ = 0;
    uint64_t droppedInFile_ = 0;
    uint64_t droppedStated_ = 0;
    std::map<std::string, std::string, std::less<>> quotedFiles_;
    std::set<std::pair<int, int>> namedLanes_;
};

}  // namespace cubegroup::detail
