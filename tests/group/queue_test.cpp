#include <unistd.h>

#include "support/catch.h"
#include "support/groups.h"

namespace cubegroup::test {
namespace {

uint64_t Scrambled(uint64_t queue, uint64_t number) {
    return (queue << 32 | number) * 0x9e3779b97f4a7c15;
}

struct alignas(64) Tally {
    uint64_t wrong;
    uint32_t next[kMaxAiv];
};

template <class Matmul, class Message>
struct Tallying {
    static void Init(Tallying& self, Matmul& /*mm*/, GM_ADDR tallies) {
        self.tally = reinterpret_cast<Tally*>(tallies) + AscendC::GetBlockIdx();
    }
    void Call(Matmul& /*mm*/, Message* message, Handle& handle) {
        const uint8_t queue = message->head.aivID;
        const uint64_t word = Scrambled(queue, tally->next[queue]);
        const bool right = message->value == tally->next[queue]++ && message->aAddr == word &&
                           message->cAddr == word + 1 && message->bGap == ~word;
        tally->wrong += right ? 0 : 1;
        handle.FreeMessage(message);
    }
    Tally* tally;
};

void Flood(GM_ADDR messages, GM_ADDR tallies, uint32_t each) {
    AscendC::KfcWorkspace workspace(messages);
    Handle handle = AscendC::CreateCubeResGroup<0, int, Tallying, CubeMsgBody>(workspace, 0, 4, 10, tallies);
    handle.AssignQueue(Self());
    for (uint32_t number = 0; ASCEND_IS_AIV && number < each; ++number) {
        CubeMsgBody body{};
        body.head = {CubeMsgState::VALID, Self()};
        body.value = number;
        body.aAddr = Scrambled(Self(), number);
        body.cAddr = body.aAddr + 1;
        body.bGap = ~body.aAddr;
        handle.PostMessage(handle.AllocMessage(), body);
    }
    Quit(handle);
}

TEST_CASE("of a million messages none is lost, doubled or torn", "[group][long]") {
    // Unpinned, a server and its clients really run at the same time.
    Device device = MakeDevice(2, 10, {.pin = GENERATE(true, false)});
    const auto messages = device.Allocate<uint8_t>(GroupAreaBytes(2, 10));
    const auto tallies = device.Allocate<Tally>(2);
    CHECK(device.Launch(Flood, messages.gm(), tallies.gm(), 100'000U).validMessages == 1'000'000);
    for (size_t queue = 0; queue < 10; ++queue) {
        CHECK(tallies[queue / 5].next[queue] == 100'000);
    }
    CHECK(tallies[0].wrong + tallies[1].wrong == 0);
}

TEST_CASE("a launch leaves QUIT entries in the vendor's layout, and nothing else", "[group]") {
    Device device = MakeDevice(2, 5);
    const auto area = device.Allocate<CubeMsgBody>(2 * 4 * 3);
    device.Launch(
        [](GM_ADDR messages) {
            Handle handle = MakeGroup(messages);
            handle.AssignQueue(Self());
            for (int post = 0; post < Self(); ++post) {
                Post(handle);
            }
            Quit(handle);
        },
        area.gm());
    int quits = 0;
    for (const CubeMsgBody& entry : area) {
        quits += entry.head.msgState == CubeMsgState::FREE ? 0 : 1;
    }
    CHECK(quits == 5);
    for (size_t queue = 0; queue < 5; ++queue) {
        const AscendC::CubeGroupMsgHead head = area[queue / 3 * 12 + queue % 4 * 3 + queue % 3].head;
        CHECK(head.msgState == CubeMsgState::QUIT);
        CHECK(head.aivID == queue % 3);
    }
}

TEST_CASE("a server does not look past a late client", "[group]") {
    Device device = MakeDevice(1, 2);
    const auto gm = device.Allocate<uint8_t>(kTwinBytes);
    const auto seen = device.Allocate<CoreResult>(1);
    device.Launch(
        [](GM_ADDR messages, CoreResult* result) {
            Handle handle = MakeGroup(messages);
            AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE> barrier(messages + 4096, 1, 1);
            handle.AssignQueue(Self());
            if (ASCEND_IS_AIV && Self() == 1) {
                const uint16_t offset = Post(handle);
                usleep(20'000);
                result->values[0] = handle.Wait<false>(offset) ? 1 : -1;
                barrier.Arrive(0);
                result->values[1] = handle.Wait(offset) ? 1 : -1;
            } else {
                barrier.Wait(0);
            }
            Quit(handle);
        },
        gm.gm(), seen.data());
    CHECK(seen[0].values[0] == -1);
    CHECK(seen[0].values[1] == 1);
}

TEST_CASE("a handle made by its constructor posts to the group, and every core's cursor moves on", "[group]") {
    Device device = MakeDevice(3, 3);
    const auto gm = device.Allocate<uint8_t>(kTwinBytes);
    const auto cursors = device.Allocate<CoreResult>(6);
    const LaunchSummary summary = device.Launch(
        [](GM_ADDR messages, CoreResult* results) {
            AscendC::KfcWorkspace workspace(messages);
            GroupPlan plan;
            AscendC::CreateCubeResGroup<0, int, PlannedCallback, CubeMsgBody>(workspace, 2, 4, 3,
                                                                              reinterpret_cast<uint8_t*>(&plan));
            results[CoreOrdinal()].values[0] = workspace.GetKfcWorkspace() - messages;
            Handle handle;
            handle = Handle(messages, 2, 4, 3, 0);
            handle.AssignQueue(Self());
            results[CoreOrdinal()].values[1] = handle.Wait(Post(handle)) ? 1 : 0;
            if ASCEND_IS_AIV {
                handle.FreeMessage(nullptr);  // A server's calls do nothing on an AIV.
                handle.SetSkipMsg(200);
            }
            Quit(handle);
        },
        gm.gm(), cursors.data());
    CHECK(summary.validMessages == 3);
    for (const CoreResult& result : cursors) {
        CHECK(result.values[0] == 2 * 4 * 2 * 64);
        CHECK(result.values[1] == 1);
    }
}

/// AIVs below `arrivers` publish the round, and the last `waiters` add up what they see.
void PassRounds(GM_ADDR workspace, CoreResult* cells, uint32_t arrivers, uint32_t waiters) {
    AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE> barrier(workspace, arrivers, waiters);
    const uint32_t firstWaiter = static_cast<uint32_t>(LaunchedAivs()) - waiters;
    for (size_t round = 0; ASCEND_IS_AIV && round < 30; ++round) {
        CoreResult* row = cells + round * arrivers;
        if (Self() < arrivers) {
            row[Self()].values[0] = static_cast<int64_t>(round);
            CleanLine(row + Self());
            barrier.Arrive(Self());
        }
        if (Self() >= firstWaiter) {
            barrier.Wait(Self() - firstWaiter);
            for (size_t other = 0; other < arrivers; ++other) {
                cells[30 * arrivers + Self()].values[0] += row[other].values[0];
            }
            cells[30 * arrivers + Self()].values[1] = static_cast<int64_t>(barrier.GetWorkspaceLen());
        }
    }
}

TEST_CASE("a GroupBarrier's waiters see every arriver's round", "[group]") {
    Device device = MakeDevice(1, 6);
    for (const auto& [arrivers, waiters] : {std::pair{1U, 5U}, {4U, 2U}, {6U, 6U}, {5U, 3U}}) {
        const size_t bytes = size_t{512} * std::max(arrivers, waiters);
        const auto workspace = device.Allocate<uint8_t>(bytes);
        const auto cells = device.Allocate<CoreResult>(30 * arrivers + 6);
        device.Launch(PassRounds, workspace.gm(), cells.data(), arrivers, waiters);
        for (size_t aiv = 6 - waiters; aiv < 6; ++aiv) {
            CHECK(cells[30 * arrivers + aiv].values[0] == 29 * 30 / 2 * arrivers);
            CHECK(cells[30 * arrivers + aiv].values[1] == static_cast<int64_t>(bytes));
        }
    }
}

}  // namespace
}  // namespace cubegroup::test
