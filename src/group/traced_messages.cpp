// How the group's calls show in a trace and in a seeded schedule.
#include "group/group_data.h"
#include "trace/recorder.h"

namespace cubegroup::detail {
namespace {

Span::Posted PostedOf(AscendC::CubeMsgState state) {
    if (state == AscendC::CubeMsgState::QUIT) {
        return Span::Quit;
    }
    return state == AscendC::CubeMsgState::FAKE ? Span::Fake : Span::Valid;
}

bool AwaitsServer(const uint8_t* entry) {
    const AscendC::CubeMsgState state = StateOf(entry);
    return state == AscendC::CubeMsgState::VALID || state == AscendC::CubeMsgState::FAKE;
}

Span MessageSpan(Span::Kind kind, const GroupData& group, int queue, uint32_t turn, AscendC::CubeMsgState state) {
    Span span{.kind = kind, .variant = PostedOf(state), .message = {group.AicOf(queue), group.request.id, queue, turn}};
    for (uint32_t row = 0; row < kQueueDepth; ++row) {
        // The span's own entry is about to change.
        const bool isQueued = row == turn % kQueueDepth ? kind == Span::Post : AwaitsServer(group.Entry(queue, row));
        if (isQueued) {
            ++span.depth;
        }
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
