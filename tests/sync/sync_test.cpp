#include <unistd.h>

#include "support/catch.h"
#include "support/groups.h"

namespace cubegroup::test {
namespace {

using AscendC::CrossCoreSetFlag;
using AscendC::CrossCoreWaitFlag;

enum class Meeting : uint8_t { AllOfAKind, WithinABlock, AicAndItsAivs, EveryAiv, EveryCore, ThroughGm };

void Meet(Meeting how, int32_t* workspace) {
    switch (how) {
        case Meeting::AllOfAKind: CrossCoreSetFlag<0, PIPE_MTE3>(1); return CrossCoreWaitFlag(1);
        case Meeting::WithinABlock:
            if ASCEND_IS_AIV {
                CrossCoreSetFlag<1, PIPE_MTE3>(2);
                CrossCoreWaitFlag(2);
            }
            return;
        case Meeting::AicAndItsAivs: CrossCoreSetFlag<2, PIPE_MTE3>(3); return CrossCoreWaitFlag(3);
        case Meeting::EveryAiv: return AscendC::SyncAll();
        case Meeting::EveryCore: return AscendC::SyncAll<false>();
        case Meeting::ThroughGm:
            return AscendC::SyncAll(TensorAt<int32_t>(workspace), {AscendC::TPosition::VECIN, 0, 64});
    }
}

/// Cores 0 to 2 are AICs, and 3 to 8 their AIVs.
bool WaitsFor(Meeting how, int self, int other) {
    const auto blockOf = [](int core) { return core < 3 ? core : (core - 3) / 2; };
    switch (how) {
        case Meeting::AllOfAKind: return (self < 3) == (other < 3);
        case Meeting::WithinABlock: return self >= 3 && other >= 3 && blockOf(self) == blockOf(other);
        case Meeting::AicAndItsAivs: return (self < 3) != (other < 3) && blockOf(self) == blockOf(other);
        case Meeting::EveryCore: return true;
        default: return self >= 3 && other >= 3;
    }
}

void MeetRoundAfterRound(Meeting how, CoreResult* cells, CoreResult* missed, int32_t* workspace) {
    const int self = CoreOrdinal();
    for (int round = 0; round < 40; ++round, cells += 9) {
        if (round % 9 == self) {
            usleep(300);
        }
        cells[self].values[0] = 1;
        CleanLine(cells + self);
        Meet(how, workspace);
        for (int other = 0; other < 9; ++other) {
            missed[self].values[0] += WaitsFor(how, self, other) && cells[other].values[0] != 1 ? 1 : 0;
        }
        ++missed[self].values[1];
    }
}

TEST_CASE("after each kind of meeting, a core sees what those that it waited for wrote", "[sync]") {
    Device device = MakeDevice(3, 6);
    for (int how = 0; how <= static_cast<int>(Meeting::ThroughGm); ++how) {
        const auto cells = device.Allocate<CoreResult>(40 * 9);
        const auto missed = device.Allocate<CoreResult>(9);
        const auto workspace = device.Allocate<int32_t>(6 * 8);
        device.Launch(MeetRoundAfterRound, static_cast<Meeting>(how), cells.data(), missed.data(), workspace.data());
        for (const CoreResult& result : missed) {
            CHECK(std::pair(result.values[0], result.values[1]) == std::pair<int64_t, int64_t>(0, 40));
        }
    }
}

/// A number goes down a chain of AIVs, and each adds its index.
void PassDownTheChain(int32_t* signals, CoreResult* values, bool faulty) {
    const AscendC::LocalTensor<int32_t> ub(AscendC::TPosition::VECIN, 0, 8);
    const int self = Self();
    for (int round = 0; ASCEND_IS_AIV && round < 5; ++round, values += 4) {
        if (self > 0) {
            AscendC::IBWait<false>(TensorAt<int32_t>(signals), ub, self - 1, faulty && self == 3 ? 0 : 1);  // reported
        }
        values[self].values[0] = self > 0 ? values[self - 1].values[0] + self : round;
        CleanLine(values + self);
        if (self < 3 && !(faulty && self == 2 && round > 0)) {
            AscendC::IBSet<false>(TensorAt<int32_t>(signals), ub, self, 1);
        }
    }
}

TEST_CASE("IBSet and IBWait order a chain of AIVs", "[sync]") {
    Device device = MakeDevice(2, 4);
    const auto signals = device.Allocate<int32_t>(8 * 8);
    const auto values = device.Allocate<CoreResult>(20);
    device.Launch(PassDownTheChain, signals.data(), values.data(), false);
    CHECK(values[19].values[0] == 4 + 1 + 2 + 3);
}

void SixteenSetsBeforeAWait(GM_ADDR /*gm*/, bool faulty) {
    const int sets = faulty ? 16 : 15;
    for (int set = 0; ASCEND_IS_AIC && set < sets; ++set) {
        CrossCoreSetFlag<2, PIPE_FIX>(4);  // reported
    }
    AscendC::SyncAll<false>();
    for (int wait = 0; ASCEND_IS_AIV && wait < sets; ++wait) {
        CrossCoreWaitFlag(4);
    }
}

TEST_CASE("flag-overflow", "[sync]") {
    CheckTwins(SixteenSetsBeforeAWait, {"flag-overflow", {"flag 4 for the 16th time", "counts to 15"}});
}

/// The AIC waits for "free" after every second "ready", and the AIVs give it after every `batch`.
void BatchesAtDifferentRates(GM_ADDR /*gm*/, bool faulty) {
    const int batch = faulty ? 3 : 2;
    for (int tile = 1; tile <= 6; ++tile) {
        if ASCEND_IS_AIC {
            CrossCoreSetFlag<2, PIPE_FIX>(0);
        }
        if (ASCEND_IS_AIV || tile % 2 == 0) {
            CrossCoreWaitFlag(ASCEND_IS_AIV ? 0 : 1);  // reported
        }
        if (ASCEND_IS_AIV && tile % batch == 0) {
            CrossCoreSetFlag<2, PIPE_MTE3>(1);
        }
    }
}
void OneAivSkipsSyncAll(GM_ADDR /*gm*/, bool faulty) {
    if (!faulty || Self() != 3) {
        AscendC::SyncAll();  // reported
    }
}
void SignalOnAnotherEvent(GM_ADDR gm, bool faulty) {
    PassDownTheChain(reinterpret_cast<int32_t*>(gm), reinterpret_cast<CoreResult*>(gm + 4096), faulty);
}
void PipeFlagNeverSet(GM_ADDR /*gm*/, bool faulty) {
    AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(EVENT_ID0);
    AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(faulty ? EVENT_ID1 : EVENT_ID0);  // reported
}

TEST_CASE("the deadlock proof names flags and barriers", "[sync]") {
    CheckTwins(BatchesAtDifferentRates,
               {"deadlock",
                {"AIC 0 waits for set number 1 of cross-core flag 1", "which AIV 0-1 have set 0 times",
                 "AIV 0 waits for set number 3 of cross-core flag 0", "which AIC 0 has set 2 times"}});
    CheckTwins(OneAivSkipsSyncAll, {"deadlock", {"SyncAll number 1", "AIV 3 has returned"}});
    CheckTwins(SignalOnAnotherEvent, {"deadlock", {"AIV 3 waits in IBWait with blockIdx 2"}});
}

TEST_CASE("a pipeline flag that is never set is a deadlock", "[sync][plain]") {
    CheckTwins(PipeFlagNeverSet, {"deadlock", {"flag 1 of MTE2_V, which it does not set"}});
}

void ModeOneOnAnAic(GM_ADDR /*gm*/, bool faulty) {
    if (faulty || ASCEND_IS_AIV) {
        CrossCoreSetFlag<1, PIPE_MTE3>(0);  // reported
        CrossCoreWaitFlag(0);
    }
}

TEST_CASE("invalid-sync", "[sync]") {
    CheckTwins(ModeOneOnAnAic, {"invalid-sync", {"mode 1 is for AIVs"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(faulty ? 8 : 7);  // reported
            AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(7);
        },
        {"invalid-sync", {"flag 8"}});
}

TEST_CASE("an id from a variable that was never set works by its low bits, with a warning", "[sync][plain]") {
    Device device = MakeDevice(1, 1);
    const auto result = device.Launch([] {
        AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(0x7ffd1235);
        AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(5);
    });
    REQUIRE(result.warnings.size() == 1);
    CHECK(result.warnings[0].rule == "flag-order");
}

}  // namespace
}  // namespace cubegroup::test
