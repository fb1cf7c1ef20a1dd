// Mistakes in posting, freeing and merging messages.
#include "support/catch.h"
#include "support/groups.h"

namespace cubegroup::test {
namespace {

void FreeUnlessFaulty(CubeMsgBody* message, Handle& handle, bool faulty) {
    if (!faulty) {
        handle.FreeMessage(message);
    }
}

void ClientWaitsOnUnfreed(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm, {.serve = FreeUnlessFaulty, .faulty = faulty});
    handle.AssignQueue(Self());
    handle.Wait(Post(handle));  // reported
    Quit(handle);
}
void ServerLapsUnfreed(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm, {.serve = FreeUnlessFaulty, .faulty = faulty});  // reported
    handle.AssignQueue(Self());
    for (int post = 0; post < 6; ++post) {
        Post(handle);
    }
    Quit(handle);
}

TEST_CASE("message-not-freed", "[group]") {
    CheckTwins(ClientWaitsOnUnfreed, {"message-not-freed", {"handled but never freed"}});
    CheckTwins(ServerLapsUnfreed, {"message-not-freed", {"comes round to entry 0"}});
}

/// Even AIVs post a message that merges one more queue, and odd ones post `odd`.
void MergePairs(GM_ADDR gm, Serve serve, bool faulty, CubeMsgState odd) {
    Handle handle = MakeGroup(gm, {.serve = serve, .faulty = faulty});
    handle.AssignQueue(Self());
    if (Self() % 2 == 0) {
        handle.Wait(Post(handle, 1));
    } else if (odd != CubeMsgState::QUIT) {
        handle.Wait(odd == CubeMsgState::FAKE ? PostFake(handle) : Post(handle));
    }
    Quit(handle);
}

void FreePair(CubeMsgBody* message, Handle& handle, bool forgetSkip) {
    handle.FreeMessage(message);
    handle.FreeMessage(message + 1, CubeMsgState::FAKE);  // reported
    if (!forgetSkip) {
        handle.SetSkipMsg(1);
    }
}

void SkipLeavesTheRow(GM_ADDR gm, bool faulty) {
    const Serve serve = [](CubeMsgBody* message, Handle& handle, bool tooFar) {
        handle.SetSkipMsg(tooFar ? 2 : 1);  // reported
        handle.FreeMessage(message);
        handle.FreeMessage(message + 1, CubeMsgState::FAKE);
    };
    MergePairs(gm, serve, faulty, CubeMsgState::FAKE);
}
void MergedEntryIsValid(GM_ADDR gm, bool faulty) {
    MergePairs(gm, FreePair, false, faulty ? CubeMsgState::VALID : CubeMsgState::FAKE);
}
void MergedEntryIsQuit(GM_ADDR gm, bool faulty) {
    MergePairs(gm, FreePair, false, faulty ? CubeMsgState::QUIT : CubeMsgState::FAKE);
}
void ForgottenSkip(GM_ADDR gm, bool faulty) {
    MergePairs(gm, FreePair, faulty, CubeMsgState::FAKE);
}
void SkippedEntryIsValid(GM_ADDR gm, bool faulty) {
    const Serve serve = [](CubeMsgBody* message, Handle& handle, bool skip) {
        const bool leads = message->skipCnt > 0;
        handle.FreeMessage(message);
        handle.SetSkipMsg(skip && leads ? 1 : 0);  // reported
    };
    MergePairs(gm, serve, faulty, CubeMsgState::VALID);
}

TEST_CASE("merge-mismatch", "[group]") {
    CheckTwins(SkipLeavesTheRow, {"merge-mismatch", {"skips 2 entries", "cannot leave the row"}});
    CheckTwins(MergedEntryIsValid, {"merge-mismatch", {"to be FAKE, but it is VALID", "posted it at"}});
    CheckTwins(MergedEntryIsQuit, {"merge-mismatch", {"to be FAKE, but it is QUIT"}});
    CheckTwins(ForgottenSkip, {"merge-mismatch", {"needs SetSkipMsg(1)"}});
    CheckTwins(SkippedEntryIsValid, {"merge-mismatch", {"which is VALID, not FAKE"}});
}

Handle BoundHandle(GM_ADDR gm) {
    Handle handle = MakeGroup(gm);
    handle.AssignQueue(Self());
    return handle;
}

CubeMsgBody BodyWithState(CubeMsgState state) {
    CubeMsgBody body{};
    body.head.msgState = state;
    return body;
}

void PostWithStateFree(GM_ADDR gm, bool faulty) {
    Handle handle = BoundHandle(gm);
    const CubeMsgBody body = BodyWithState(faulty ? CubeMsgState::FREE : CubeMsgState::VALID);
    handle.PostMessage(handle.AllocMessage(), body);  // reported
    Quit(handle);
}
void PostTwiceToOneEntry(GM_ADDR gm, bool faulty) {
    Handle handle = BoundHandle(gm);
    CubeMsgBody* entry = handle.AllocMessage();
    handle.Wait(handle.PostMessage(entry, BodyWithState(CubeMsgState::VALID)));
    handle.SetQuit(faulty ? entry : handle.AllocMessage());  // reported
}
void PostAfterQuit(GM_ADDR gm, bool faulty) {
    Handle handle = BoundHandle(gm);
    Quit(handle);
    if (faulty) {
        Post(handle);  // reported
    }
}
void PostInAnotherMode(GM_ADDR gm, bool faulty) {
    Handle handle = BoundHandle(gm);
    CubeMsgBody* entry = faulty ? handle.AllocMessage<AscendC::PipeMode::MTE3_MODE>() : handle.AllocMessage();
    handle.PostFakeMsg(entry);  // reported
    Quit(handle);
}
void PostThroughACopy(GM_ADDR gm, bool faulty) {
    Handle handle = BoundHandle(gm);
    Handle copy = handle;
    Post(faulty ? copy : handle);
    Quit(handle);  // reported
}
void FreeTwice(GM_ADDR gm, bool faulty) {
    const Serve serve = [](CubeMsgBody* message, Handle& handle, bool twice) {
        for (int time = 0; time < (twice ? 2 : 1); ++time) {
            handle.FreeMessage(message);  // reported
        }
    };
    MergePairs(gm, serve, faulty, CubeMsgState::VALID);
}

TEST_CASE("invalid-message", "[group]") {
    CheckTwins(PostWithStateFree, {"invalid-message", {"whose state is FREE"}});
    CheckTwins(PostTwiceToOneEntry, {"invalid-message", {"has not allocated"}});
    CheckTwins(PostAfterQuit, {"invalid-message", {"after SetQuit"}});
    CheckTwins(PostInAnotherMode, {"invalid-message", {"allocated in MTE3_MODE"}});
    CheckTwins(PostThroughACopy, {"invalid-message", {"pass it by reference"}});
    CheckTwins(FreeTwice, {"invalid-message", {"twice"}});
}

}  // namespace
}  // namespace cubegroup::test
