// How the group's calls show in a trace, in a profile and in a seeded schedule.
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

void ProfileMessage(Operation::Kind kind, const char* call, const GroupData& group, int queue, uint32_t turn,
                    Pipe pipe = Pipe::S) {
    if (gProfile != nullptr) {
        const QueueName name{static_cast<int16_t>(group.request.id), static_cast<int16_t>(queue),
                             static_cast<int16_t>(group.AicOf(queue))};
        gProfile->NoteMessage(kind, call, name, turn, pipe);
    }
}

}  // namespace

void ProfileFreeEntry(const QueueCursor& cursor, uint32_t row) {
    // The last turn that was handed out in that row, if any was.
    if (cursor.allocated > row) {
        const uint32_t turn = cursor.allocated - 1 - (cursor.allocated - 1 - row) % kQueueDepth;
        ProfileMessage(Operation::Kind::AwaitFree, "wait for a free entry", *cursor.group, cursor.queue, turn);
    }
}

void WatchQuit(const GroupData& group, int queue, uint32_t turn) {
    ProfileMessage(Operation::Kind::AwaitUnserved, "wait for a QUIT", group, queue, turn);
}

void WatchPost(const GroupData& group, int queue, uint32_t turn, AscendC::CubeMsgState state, AscendC::PipeMode mode) {
    gWaiter.Step();
    if (state == AscendC::CubeMsgState::QUIT) {
        ProfileMessage(Operation::Kind::PostQuit, "SetQuit", group, queue, turn);
    } else if (state == AscendC::CubeMsgState::FAKE) {
        ProfileMessage(Operation::Kind::PostFake, "PostFakeMsg", group, queue, turn);
    } else {
        ProfileMessage(Operation::Kind::Post, "PostMessage", group, queue, turn,
                       mode == AscendC::PipeMode::MTE3_MODE ? Pipe::Mte3 : Pipe::S);
    }
    if (gRecorder != nullptr) {
        gRecorder->Mark(MessageSpan(Span::Post, group, queue, turn, state));
    }
}

void WatchFree(const GroupData& group, int queue, uint32_t turn, bool merged) {
    gWaiter.Step();
    if (merged) {
        ProfileMessage(Operation::Kind::AwaitUnserved, "wait for a FAKE", group, queue, turn);
    }
    ProfileMessage(Operation::Kind::Free, "FreeMessage", group, queue, turn);
    if (gRecorder != nullptr) {
        Span span = MessageSpan(Span::Free, group, queue, turn, AscendC::CubeMsgState::FREE);
        span.merged = merged;
        gRecorder->Mark(span);
    }
}

void WatchCallback(const GroupData& group, int queue, uint32_t turn) {
    ProfileMessage(Operation::Kind::AwaitPost, "wait for a message", group, queue, turn);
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
