// A core's side of tracing and statistics.
#pragma once

#include "trace/trace_data.h"

namespace cubegroup::detail {

class Recorder final : public WaitTimer {
public:
    /// Without `traces`, it keeps only the times for statistics.
    Recorder(TraceData& data, int slot, bool traces);

    void BeginLaunch(uint32_t launch) { launch_ = launch; }

    /// Spans nest. One begins at the core's current call.
    void Begin(Span span);
    void End();
    /// A span with no length.
    void Mark(const Span& span) {
        Begin(span);
        End();
    }

    void BeginWait(const WaitReason& reason) override;
    void EndWait() override { End(); }

private:
    void Count(const Span& span);

    TraceData& data_;
    CoreTrace& own_;
    CoreId core_;
    bool traces_;
    uint32_t launch_ = 0;
    uint32_t openCount_ = 0;
};

/// In a core's process; null unless a trace or statistics are wanted.
extern Recorder* gRecorder;

/// A span for the length of a scope, if there is a recorder.
class ScopedSpan {
public:
    ScopedSpan(Span::Kind kind, int variant, std::array<int32_t, 3> numbers) {
        if (gRecorder != nullptr) [[unlikely]] {
            gRecorder->Begin({.kind = kind, .variant = static_cast<uint8_t>(variant), .numbers = numbers});
        }
    }
    ~ScopedSpan() {
        if (gRecorder != nullptr) [[unlikely]] {
            gRecorder->End();
        }
    }
    ScopedSpan(const ScopedSpan&) = delete;
    ScopedSpan& operator=(const ScopedSpan&) = delete;
};

}  // namespace cubegroup::detail
