// The host's side of a trace. One thread of the process empties every Device's rings into their files.
#pragma once

#include <string>
#include <vector>

#include "trace/trace_file.h"

namespace cubegroup::detail {

class Tracer {
public:
    /// Devices that name one path share the file. Throws UsageError.
    Tracer(TraceData& data, int aics, int aivs, const std::string& path);
    ~Tracer();
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;

    /// Once the cores of a failed launch are dead: ends their spans, and adds the report.
    void NoteFailure(const std::string& rule, const std::string& text);

    /// Adds a launch to the Device's second set of tracks, which are in the chip's time.
    void AddEstimate(const EstimatedTimeline& timeline);

private:
    friend class TraceThread;

    /// These need the thread's lock.
    void Drain();
    void EndOpenSpans();

    TraceData& data_;
    std::vector<int> slots_;
    TraceFile* file_ = nullptr;
    int device_ = 0;
};

}  // namespace cubegroup::detail
