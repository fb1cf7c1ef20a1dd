#include "check/kernel_tools.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

void ReadTwice(GM_ADDR gm, bool faulty) {
    const GlobalTensor<int32_t> value = TensorAt<int32_t>(gm);
    const int32_t before = IsAiv(1) ? value.GetValue(0) : 0;
    SyncAll();
    if (IsAiv(0)) {
        value.SetValue(0, 7);
        CleanLine(gm);
    }
    SyncAll();
    if (IsAiv(1)) {
        if (!faulty) {
            CleanLine(gm);
        }
        *Words(gm, 1) = 100 + before + value.GetValue(0);  // reported
    }
}

TEST_CASE("a cached value that another core has replaced is a stale read", "[check]") {
    CheckTwins(ReadTwice, {"stale-read",
                           {"AIV 1 reads bytes 0 to 3 of a GM allocation of 65536", "AIV 0 wrote them (",
                            "cache holds 0 (0x0), and GM holds 7", "DataCacheCleanAndInvalid"}});
    Device device = MakeDevice(1, 2);
    const auto gm = device.Allocate<uint8_t>(kTwinBytes);
    const Report report = FaultOf([&] { device.Launch(ReadTwice, gm.gm(), true); });
    REQUIRE(report.related.size() == 1);
    CHECK_THAT(SourceAt(report.related[0]), Says("SetValue(0, 7)"));
}

TEST_CASE("with the rule off, a missing clean yields the stale value", "[check]") {
    Device device = MakeDevice(1, 2, {.disabledRules = "Stale-Read, data-race"});
    for (const bool faulty : {true, false}) {
        const auto gm = device.Allocate<uint8_t>(kTwinBytes);
        device.Launch(ReadTwice, gm.gm(), faulty);
        CHECK(*Words(gm.gm(), 1) == (faulty ? 100 : 107));
    }
    CHECK_THROWS_WITH(MakeDevice(1, 1, {.disabledRules = "deadlock"}), Says("'deadlock' is not a rule that can be"));
}

TEST_CASE("a line that was cached beside the data is stale on any schedule", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            const int32_t neighbour = IsAiv(1) ? Words(gm)[8] : 0;
            if (IsAiv(0)) {
                *Words(gm) = 7;
                CleanLine(gm);
            }
            SyncAll();
            CleanLine(faulty ? gm + 64 : gm);
            if (IsAiv(1)) {
                *Words(gm, 1) = neighbour + *Words(gm);  // reported
            }
        },
        {"stale-read"});
}

TEST_CASE("a PipeBarrier in place of a clean leaves the store in the cache", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if (IsAiv(0)) {
                *Words(gm) += 5;
                if (faulty) {
                    PipeBarrier<PIPE_ALL>();
                } else {
                    CleanLine(gm);
                }
            }
            if ASCEND_IS_AIV {
                CrossCoreSetFlag<2, PIPE_MTE3>(3);
            } else {
                CrossCoreWaitFlag(3);
                CleanLine(gm);
                *Words(gm, 1) = *Words(gm);  // reported
            }
        },
        {"uncleaned-write", {"AIC 0 reads", "AIV 0 stored (", "cache_test.cpp"}, 1, 2});
}

TEST_CASE("a clean after the signal is too late, even if it wins the race", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if (IsAiv(0)) {
                *Words(gm) = 5;
                CleanLine(faulty ? gm + 64 : gm);
            }
            SyncAll();
            CleanLine(gm);
            if (IsAiv(1)) {
                DataCopy(Ub(), TensorAt<int32_t>(gm), 8);  // reported
            }
        },
        {"uncleaned-write", {"past the cache"}});
}

TEST_CASE("a core's own copy does not see its cache, and its write-back undoes its copy", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if (IsAiv(0)) {
                *Words(gm) = 5;
                CleanLine(faulty ? gm + 64 : gm);
                DataCopy(Ub(), TensorAt<int32_t>(gm), 8);  // reported
            }
        },
        {"uncleaned-write"});
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if (IsAiv(0)) {
                *Words(gm) = 5;  // reported
                CleanLine(faulty ? gm + 64 : gm);
                DataCopy(TensorAt<int32_t>(gm + 32), Ub(), 8);
            }
        },
        {"line-conflict", {"bytes 32 to 63 of a GM allocation of 65536 can be lost"}});
}

TEST_CASE("sixteen cores that store in one line conflict, though each cleans", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if ASCEND_IS_AIV {
                int32_t* own = Words(gm) + GetBlockIdx() * (faulty ? 1 : 16);
                *own = 1;  // reported
                CleanLine(own);
            }
        },
        {"line-conflict", {"can undo what AIV", "can be lost"}, 1, 16});
}

TEST_CASE("a poll that never cleans is reported, and one that cleans last is not", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            const volatile int32_t* flag = Words(gm);
            [[maybe_unused]] const int32_t first = IsAiv(1) ? *flag : 0;
            SyncAll();
            if (IsAiv(0)) {
                *Words(gm) = 1;
                CleanLine(gm);
            }
            while (IsAiv(1) && *flag == 0) {  // reported
                if (!faulty) {
                    CleanLine(gm);
                }
            }
        },
        {"stale-poll", {"will never see what AIV 0 wrote"}});
}

TEST_CASE("a poll that tests before its first clean sees the last round's flag", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            for (int round = 0; round < 2; ++round) {
                if (IsAiv(0)) {
                    *Words(gm) = 0;
                    CleanLine(gm);
                }
                SyncAll();
                CleanLine(faulty ? gm + 64 : gm);
                while (IsAiv(1) && round == 0 && *Words(gm) != 1) {
                    CleanLine(gm);
                }
                const bool ready = IsAiv(1) && round == 1 && *Words(gm) == 1;  // reported
                if (IsAiv(0) && round == 0) {
                    *Words(gm) = 1;
                    CleanLine(gm);
                }
                ascendc_assert(!ready);
                SyncAll();
            }
        },
        {"stale-read", {"cache holds 1 (0x1), and GM holds 0", "later, "}});
}

struct TwoLines {
    CubeGroupMsgHead head;
    uint8_t rest[62];
    int32_t payload[16];
};

template <class Matmul, class Message>
struct ReadsSecondLine {
    static void Init(ReadsSecondLine& self, Matmul& /*mm*/, GM_ADDR faulty) { self.cleans = faulty == nullptr; }
    void Call(Matmul& /*mm*/, Message* message, CubeResGroupHandle<Message>& handle) {
        Dawdle();
        if (cleans) {
            CleanLine(message->payload);
        }
        const int32_t found = message->payload[0];  // reported
        handle.FreeMessage(message);
        ascendc_assert(found == expected++);
    }
    bool cleans;
    int32_t expected;
};

template <PipeMode kMode>
void PostTwoLaps(GM_ADDR gm, bool faulty) {
    KfcWorkspace workspace(gm);
    auto handle = CreateCubeResGroup<1, int, ReadsSecondLine, TwoLines>(workspace, 0, 2, 1, faulty ? gm : nullptr);
    if (IsAiv(0)) {
        handle.AssignQueue(0);
        for (int32_t turn = 0; turn < 8; ++turn) {
            handle.template PostMessage<kMode>(handle.template AllocMessage<kMode>(),
                                               TwoLines{{CubeMsgState::VALID, 0}, {}, {turn}});
        }
        handle.SetQuit(handle.AllocMessage());
    }
}

TEST_CASE("a callback that does not clean its second line is stale on the second lap", "[check]") {
    const Verdict verdict{"stale-read", {"cache holds 0 (0x0), and GM holds 4"}, 1, 1};
    CheckTwins(PostTwoLaps<PipeMode::SCALAR_MODE>, verdict);
    CheckTwins(PostTwoLaps<PipeMode::MTE3_MODE>, verdict);
}

TEST_CASE("a scalar access past its allocation or its buffer is out of bounds", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            [[maybe_unused]] const uint8_t last = gm[kTwinBytes - (faulty ? 0 : 1)];  // reported
        },
        {"out-of-bounds", {"byte 65536 of a GM allocation of 65536"}});
    CheckTwins([](GM_ADDR, bool faulty) { Ub().SetValue(faulty ? 1024 : 1023, 1); },  // reported
               {"out-of-bounds", {"byte 4096 of a local buffer of 4096"}});
}

}  // namespace
}  // namespace cubegroup::test
