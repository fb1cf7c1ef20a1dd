// How the group's calls show in a trace and in a seeded schedule.
#include "group/group_data.h"
#include "trace/recorder.h"

namespace cubegroup::detail {
namespace {

Span MessageSpan(Span::Kind kind, const GroupData& group, int queue, uint32_t turn, AscendC::CubeMsgState state) {
    Span span{.kind = kind,
              .variant = state == AscendC::CubeMsgState::QUIT
                             ? Span::Quit
                             : (state == AscendC::CubeMsgState::FAKE ? Span::Fake : Span::Valid),
              .message = {group.AicOf(queue), group.request.id, queue, turn}};
    for (uint32_t row = 0; row < kQueueDepth; ++row) {
        const AscendC::CubeMsgState held = StateOf(group.Entry(queue, row));
        const bool waits = held == AscendC::CubeMsgState::VALID || held == AscendC::CubeMsgState::FAKE;
        span.depth =
            static_cast<uint8_t>(span.depth + ((row == turn % kQueueDepth ? kind == Span::Post : waits) ? 1 : 0));
    }
    return span;
}

}  // namespace

void WatchPost(const GroupData& group, int queue, uint32_t turn, AscendC::CubeMsgState state) {
    gWaiter.Step();
    if (gRecorder != nullptr) {
        gRecorder->Mark(MessageSpan(Span::Post, group, queue, turn, state));
    }
}

void WatchFree(const GroupData& group, int queue, uint32_t turn, bool merged) {
    gWaiter.Step();
    if (gRecorder != nullptr) {
        Span span = MessageSpan(Span::Free, group, queue, turn, AscendC::CubeMsgState::FREE);
        span.merged = merged;
        gRecorder->Mark(span);
    }
}

void WatchCallback(const GroupData& group, int queue, uint32_t turn) {
    if (gRecorder != nullptr) {
        gRecorder->Begin(MessageSpan(Span::Callback, group, queue, turn, AscendC::CubeMsgState::VALID));
    }
}

void WatchCallbackEnd() {
    if (gRecorder != nullptr) {
        gRecorder->End();
    }
}

}  // namespace cubegroup::detail
