#include "trace/recorder.h"

#include <string_view>

#include "report/core_record.h"

namespace cubegroup::detail {

Recorder* gRecorder = nullptr;

Recorder::Recorder(TraceData& data, int slot, bool traces)
    : data_(data), own_(data.cores.at(static_cast<size_t>(slot))), core_(CoreAt(slot)), traces_(traces) {}

void Recorder::Begin(Span span) {
    span.launch = launch_;
    if (const SourceLine at = gRecord->at; traces_ && at.file != nullptr) {
        std::string_view name = at.file;
        name.remove_prefix(name.rfind('/') + 1);
        name.substr(name.size() - std::min(name.size(), span.file.size() - 1)).copy(span.file.data(), span.file.size());
        span.line = at.line;
    }
    span.begin = TraceClock();
    own_.open.at(openCount_) = span;
    own_.openCount.store(++openCount_, std::memory_order_release);
}

void Recorder::BeginWait(const WaitReason& reason) {
    gRecord->at = reason.at;
    Begin({.kind = Span::Wait, .variant = static_cast<uint8_t>(reason.kind), .numbers = {reason.index, reason.detail}});
}

void Recorder::End() {
    Span& span = own_.open.at(--openCount_);
    span.end = TraceClock();
    own_.openCount.store(openCount_, std::memory_order_release);
    Count(span);
    if (traces_ && !own_.ended.Push(span)) {
        own_.dropped.fetch_add(1, std::memory_order_relaxed);
    }
}

// In the cores and not from the rings, so that a dropped span changes no statistic.
void Recorder::Count(const Span& span) {
    const MessageId& message = span.message;
    const auto timesOf = [this](int32_t aic, int32_t queue) -> QueueTimes& {
        return data_.aics.at(static_cast<size_t>(aic)).queues.at(static_cast<size_t>(queue));
    };
    if (span.kind == Span::Post) {
        timesOf(message.aic, message.queue).postedAt[message.turn % 4] = span.begin;
    }
    if (core_.kind != CoreKind::Aic) {
        return;
    }
    AicTimes& aic = data_.aics.at(static_cast<size_t>(core_.index));
    const int64_t length = span.end - span.begin;
    if (span.kind == Span::Kernel) {
        aic.busy += length;
    } else if (span.kind == Span::Wait) {
        aic.busy -= length;
    }
    const auto waitKind = static_cast<WaitKind>(span.variant);
    if (span.kind == Span::Wait && (waitKind == WaitKind::ServerEntry || waitKind == WaitKind::MergedEntry)) {
        timesOf(core_.index, span.numbers[0]).awaited += length;
    } else if (span.kind == Span::Free) {
        QueueTimes& queue = timesOf(message.aic, message.queue);
        queue.latency.Add(static_cast<uint64_t>(std::max<int64_t>(span.begin - queue.postedAt[message.turn % 4], 0)));
    }
    if (span.kind == Span::Free || span.kind == Span::Callback) {
        timesOf(message.aic, message.queue).group = message.group;
        aic.queueEnd = std::max(aic.queueEnd, message.queue + 1);
        aic.queueStartFromEnd = std::max(aic.queueStartFromEnd, kMaxAiv - message.queue);
    }
}

}  // namespace cubegroup::detail
