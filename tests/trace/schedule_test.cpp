#include <set>

#include "support/catch.h"
#include "support/groups.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

/// Each AIV logs itself before each post, with plain stores: one core runs at a time.
void LogOrder(GM_ADDR workspace, uint8_t* log) {
    Handle handle = MakeGroup(workspace);
    if ASCEND_IS_AIV {
        handle.AssignQueue(Self());
        for (int post = 0; post < 6; ++post) {
            CleanLine(log);
            log[++log[0]] = static_cast<uint8_t>('a' + Self());
            CleanLine(log);
            handle.Wait(Post(handle));
        }
        Quit(handle);
    }
}

TEST_CASE("a seed gives one interleaving, on any launch of any Device, and seeds differ", "[trace]") {
    std::set<std::string> orders;
    for (uint64_t seed = 1; seed <= 8; ++seed) {
        std::set<std::string> ofSeed;
        for (int run = 0; run < 2; ++run) {
            Device device = MakeDevice(2, 4, {.scheduleSeed = seed, .disabledRules = "line-conflict"});
            for (int launch = 0; launch < 2; ++launch) {
                const auto workspace = device.Allocate<uint8_t>(GroupAreaBytes(2, 4));
                const auto log = device.Allocate<uint8_t>(64);
                CHECK(device.Launch(LogOrder, workspace.gm(), log.data()).validMessages == 24);
                ofSeed.emplace(log.begin(), log.end());
            }
        }
        CHECK(ofSeed.size() == 1);
        orders.merge(ofSeed);
    }
    CHECK(orders.size() >= 6);
}

/// A turn goes round the AIVs from the last to the first. Each polls for it in its own way.
void PassTurnRound(int32_t* turn) {
    if ASCEND_IS_AIC {
        return;
    }
    const auto own = static_cast<int32_t>(2 - GetBlockIdx());
    const LocalTensor<int32_t> ub(TPosition::VECCALC, 0, 8);
    for (int32_t seen = -1; seen != own;) {
        CleanLine(turn);
        if (own == 1) {
            DataCopy(ub, TensorAt<int32_t>(turn), 8);
        }
        seen = own == 1 ? ub.GetValue(0) : *turn;
    }
    WriteGmByPassDCache(turn, own + 1);
}

TEST_CASE("a seeded schedule is fair to cores that poll", "[trace]") {
    for (uint64_t seed = 1; seed <= 10; ++seed) {
        Device device = MakeDevice(1, 3, {.scheduleSeed = seed});
        const auto turn = device.Allocate<int32_t>(16);
        device.Launch(PassTurnRound, turn.data());
        CHECK(turn[0] == 3);
    }
}

}  // namespace
}  // namespace cubegroup::test
