// Mistakes in making groups and barriers and in binding queues.
#include "support/catch.h"
#include "support/groups.h"

namespace cubegroup::test {
namespace {

using Barrier = AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE>;

void BindAndQuit(Handle handle) {
    handle.AssignQueue(Self());
    Quit(handle);
}

void OddBlockSize(GM_ADDR gm, bool faulty) {
    const Handle handle(gm, 0, faulty ? 3 : 4, 4, 1);  // reported
}
void AicsOutsideTheLaunch(GM_ADDR gm, bool faulty) {
    BindAndQuit(MakeGroup(gm, {.firstAic = faulty ? 1 : 0}));  // reported
}
void AicInTwoGroups(GM_ADDR gm, bool faulty) {
    const Handle first(gm, 0, 2, 4, 1);
    const Handle second(gm + 4096, faulty ? 0 : 2, 2, 4, 2);  // reported
}
void GroupsInOneArea(GM_ADDR gm, bool faulty) {
    const Handle first(gm, 0, 2, 4, 1);
    const Handle second(gm + (faulty ? 512 : 1024), 2, 2, 4, 2);  // reported
}
void AicWithNoQueue(GM_ADDR gm, bool faulty) {
    BindAndQuit(MakeGroup(gm, {.aics = faulty ? 4 : 3}));  // reported
}
void MoreQueuesThanAivs(GM_ADDR gm, bool faulty) {
    BindAndQuit(MakeGroup(gm, {.queues = faulty ? 5 : 4}));  // reported
}
void AreaPastTheAllocation(GM_ADDR gm, bool faulty) {
    BindAndQuit(MakeGroup(gm + kTwinBytes - (faulty ? 960 : 1024)));  // reported
}

TEST_CASE("invalid-group", "[group]") {
    CheckTwins(OddBlockSize, {"invalid-group", {"blockSize 3", "even"}});
    CheckTwins(AicsOutsideTheLaunch, {"invalid-group", {"AICs 1 to 2", "has 2 AICs"}});
    CheckTwins(AicInTwoGroups, {"invalid-group", {"puts AIC 0 in group 2", "already in group 1"}});
    CheckTwins(GroupsInOneArea, {"invalid-group", {"on top of the messages of group 1"}});
    CheckTwins(AicWithNoQueue, {"invalid-group", {"9 queues for 4 AICs", "leaves AIC 3 none"}, 4, 9});
    CheckTwins(MoreQueuesThanAivs, {"invalid-group", {"5 queues", "4 AIVs"}});
    CheckTwins(AreaPastTheAllocation, {"invalid-group", {"need 1024 bytes"}});
}

TEST_CASE("workspace-not-cleared is found before any callback runs", "[group]") {
    Device device = MakeDevice(2, 4);
    const auto messages = device.Allocate<CubeMsgBody>(16);
    const auto launch = [&] {
        device.Launch(
            [](GM_ADDR gm) {
                const Serve phantom = [](CubeMsgBody*, Handle&, bool) { std::abort(); };
                BindAndQuit(MakeGroup(gm, {.serve = phantom}));  // reported
            },
            messages.gm());
    };
    launch();
    const Report second = FaultOf(launch);
    CHECK(second.rule == "workspace-not-cleared");
    CHECK_THAT(ToString(second), Says("QUIT entries"));
    CHECK_THAT(SourceAt(second.location), Says("// reported"));
    for (CubeMsgBody& entry : messages) {
        messages.Zero();
        entry.head.msgState = CubeMsgState::VALID;
        CHECK(FaultOf(launch).rule == "workspace-not-cleared");
    }
    messages.Zero();
    CHECK_NOTHROW(launch());
}

TEST_CASE("workspace-not-cleared for a barrier that the last launch used", "[group]") {
    Device device = MakeDevice(1, 2);
    const auto workspace = device.Allocate<uint8_t>(1024);
    const auto launch = [&] {
        device.Launch(
            [](GM_ADDR gm) {
                Barrier barrier(gm, 2, 2);
                barrier.Arrive(Self());
                barrier.Wait(Self());
            },
            workspace.gm());
    };
    launch();
    CHECK(FaultOf(launch).rule == "workspace-not-cleared");
    workspace.Zero();
    CHECK_NOTHROW(launch());
}

void TwoAivsOneQueue(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm);
    handle.AssignQueue(faulty && Self() == 3 ? 2 : Self());  // reported
    Quit(handle);
}
void QueuePastTheLast(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm, {.queues = 3});
    if (faulty || Self() < 3) {
        handle.AssignQueue(Self());  // reported
        Quit(handle);
    }
}
void PostBeforeAssign(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm);
    if (!faulty) {
        handle.AssignQueue(Self());
    }
    Quit(handle);  // reported
}

TEST_CASE("queue-assigned-twice, queue-out-of-range and queue-not-assigned", "[group]") {
    CheckTwins(TwoAivsOneQueue, {"queue-assigned-twice", {"binds queue 2 of group 1"}});
    CheckTwins(QueuePastTheLast, {"queue-out-of-range", {"AIV 3 binds queue 3", "0 to 2"}});
    CheckTwins(PostBeforeAssign, {"queue-not-assigned", {"AllocMessage before AssignQueue"}});
}

void NoQuit(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm);
    handle.AssignQueue(Self());  // reported
    handle.Wait(Post(handle));
    if (!faulty || Self() != 2) {
        Quit(handle);
    }
}
void QueueThatNoOneBinds(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm);  // reported
    if (!faulty || Self() != 0) {
        handle.AssignQueue(Self());
        handle.Wait(Post(handle));
        Quit(handle);
    }
}
void AllocationNeverPosted(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm);
    handle.AssignQueue(Self());
    if (faulty && Self() == 1) {
        handle.AllocMessage();  // reported
    }
    Quit(handle);
}

TEST_CASE("queue-abandoned", "[group]") {
    CheckTwins(NoQuit, {"queue-abandoned", {"AIV 2 bound queue 2", "without SetQuit"}});
    CheckTwins(QueueThatNoOneBinds, {"queue-abandoned", {"queue 0 of group 1, which no AIV bound"}});
    CheckTwins(AllocationNeverPosted, {"queue-abandoned", {"AIV 1 allocated entry 0 of queue 1"}});
}

void MisalignedBarrier(GM_ADDR gm, bool faulty) {
    const Barrier barrier(gm + (faulty ? 256 : 512), 4, 4);  // reported
}
void ArriverPastTheLast(GM_ADDR gm, bool faulty) {
    Barrier barrier(gm, faulty ? 3 : 4, 1);
    barrier.Arrive(Self());  // reported
}
void BarrierOnTheMessages(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm);
    Barrier(gm + (faulty ? 512 : 1024), 4, 1).Arrive(Self());  // reported
    BindAndQuit(handle);
}

TEST_CASE("invalid-barrier", "[group]") {
    CheckTwins(MisalignedBarrier, {"invalid-barrier", {"multiple of 512"}});
    CheckTwins(ArriverPastTheLast, {"invalid-barrier", {"Arrive(3)", "0 to 2"}});
    CheckTwins(BarrierOnTheMessages, {"invalid-barrier", {"on top of the messages of group 1"}});
}

}  // namespace
}  // namespace cubegroup::test
