// Signals between cores: which pipes they cover, and how far a sender can get ahead.
#include <sched.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "check/kernel_tools.h"
#include "check/unseen_counter.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

GlobalTensor<int32_t> DataIn(GM_ADDR gm) {
    return TensorAt<int32_t>(gm + 8192);
}

LocalTensor<int32_t> L1Words() {
    return {TPosition::A1, 0, 1024};
}

void RaiseByStore(GM_ADDR gm, size_t line) {
    *Words(gm, line) = 1;
    CleanLine(Words(gm, line));
}

void AwaitRaised(GM_ADDR gm, size_t line) {
    while (ReadGmByPassDCache(Words(gm, line)) == 0) {
    }
}

void CopyAndSetFlag(GM_ADDR gm, bool faulty) {
    if ASCEND_IS_AIC {
        CrossCoreWaitFlag(3);
        DataCopy(L1Words(), DataIn(gm), 1024);  // reported
        return;
    }
    DataCopy(DataIn(gm), OwnValues(), 1024);  // the copy
    if (faulty) {
        CrossCoreSetFlag<2, PIPE_V>(3);  // the signal
    } else {
        CrossCoreSetFlag<2, PIPE_MTE3>(3);
    }
}

TEST_CASE("a flag that is set on another pipe than the copy's is a warning that gives three lines", "[check]") {
    CheckTwins(CopyAndSetFlag, {"pipe-race",
                                {"AIC 0 reads bytes 8192 to", "the MTE3 of AIV 0 may still be writing",
                                 "HardEvent::MTE3_V", "on PIPE_MTE3"},
                                1,
                                1,
                                true});
    Device device = MakeDevice(1, 1);
    const auto gm = device.Allocate<uint8_t>(kTwinBytes);  // the allocation
    const std::vector<Report> warnings = device.Launch(CopyAndSetFlag, gm.gm(), true).warnings;
    REQUIRE(warnings.size() == 1);
    const Report& report = warnings[0];
    const auto sourceIn = [&report](const std::string& note) {
        const int line = std::stoi(note.substr(note.find("signal_test.cpp:") + std::strlen("signal_test.cpp:")));
        return SourceAt({report.location.file, line});
    };
    CHECK_THAT(SourceAt(report.related.at(0)), Says("// the copy"));
    CHECK_THAT(sourceIn(report.notes.front()), Says("// the signal"));
    CHECK_THAT(sourceIn(report.notes.back()), Says("// the allocation"));
}

/// AIV 0 copies out and raises a flag by a store. AIV 1 passes that on, and AIV 2 `use`s the data.
template <auto use>
void RelayScalarFlag(GM_ADDR gm, bool faulty) {
    if (IsAiv(0)) {
        DataCopy(DataIn(gm), OwnValues(), 1024);
        if (!faulty) {
            Order<HardEvent::MTE3_S>();
        }
        RaiseByStore(gm, 0);
    } else if (IsAiv(1)) {
        AwaitRaised(gm, 0);
        RaiseByStore(gm, 1);
    } else if (IsAiv(2)) {
        AwaitRaised(gm, 1);
        use(gm);
    }
}

void UseByCopyIn(GM_ADDR gm) {
    DataCopy(Ub(), DataIn(gm)[1016], 8);  // reported
}

void UseByCopyOut(GM_ADDR gm) {
    DataCopy(DataIn(gm), OwnValues(), 512);  // reported
}

void UseByLoad(GM_ADDR gm) {
    const int32_t neighbour = DataIn(gm).GetValue(1024);
    ascendc_assert(DataIn(gm).GetValue(5) != neighbour);  // reported
}

void UseByStore(GM_ADDR gm) {
    DataIn(gm).SetValue(5, 1);  // reported
}

TEST_CASE("a kernel's own flag covers no copy, whoever passes it on and however the data is used", "[check]") {
    for (const TwinKernel kernel : {RelayScalarFlag<UseByCopyIn>, RelayScalarFlag<UseByCopyOut>,
                                    RelayScalarFlag<UseByLoad>, RelayScalarFlag<UseByStore>}) {
        CheckTwins(kernel, {"pipe-race", {"is sent by S", "HardEvent::MTE3_S", "signal_test.cpp"}, 1, 3, true});
    }
}

TEST_CASE("a flag that was copied out still covers the data after a later signal that does not", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if (IsAiv(0)) {
                DataCopy(DataIn(gm), OwnValues(), 1024);
                DataCopy(TensorAt<int32_t>(gm), Ub(), 8);
                RaiseByStore(gm, 1);
            } else if (IsAiv(1)) {
                if (!faulty) {
                    AwaitRaised(gm, 0);
                }
                AwaitRaised(gm, 1);
                DataCopy(Ub(), DataIn(gm), 1024);  // reported
            }
        },
        {"pipe-race", {}, 1, 2, true});
}

TEST_CASE("a GroupBarrier does not wait for a copy in, so the buffer cannot be refilled after it", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            TPipe pipe;
            GroupBarrier<PipeMode::MTE3_MODE> barrier(gm, 1, 1);
            if (IsAiv(0)) {
                DataCopy(Ub(), DataIn(gm), 1024);
                if (!faulty) {
                    Order<HardEvent::MTE2_MTE3>();
                }
                barrier.Arrive(0);
            } else if (IsAiv(1)) {
                barrier.Wait(0);
                // Its own read must not hide the other core's.
                DataCopy(Ub(4096), DataIn(gm), 1024);
                DataCopy(DataIn(gm), OwnValues(), 1024);  // reported
            }
        },
        {"pipe-race", {"the MTE2 of AIV 0 may still be reading", "HardEvent::MTE2_MTE3"}, 1, 2, true});
}

struct Request {
    CubeGroupMsgHead head;
    bool waitsForCopy;
    uint8_t rest[61];
};

template <class Matmul, class Message>
struct ReadsTheData {
    static void Init(ReadsTheData& self, Matmul& /*mm*/, GM_ADDR start) { self.gm = start; }
    void Call(Matmul& /*mm*/, Message* message, CubeResGroupHandle<Message>& handle) {
        Dawdle();
        DataCopy(L1Words(), DataIn(gm), 1024);  // reported
        if (message->waitsForCopy) {
            PipeBarrier<PIPE_ALL>();
        }
        handle.FreeMessage(message);
    }
    GM_ADDR gm;
};

template <PipeMode kMode>
void PostTheData(GM_ADDR gm, bool waitsBeforePost, bool waitsBeforeFree) {
    KfcWorkspace workspace(gm);
    auto handle = CreateCubeResGroup<1, int, ReadsTheData, Request>(workspace, 0, 2, 1, gm);
    if (!IsAiv(0)) {
        return;
    }
    handle.AssignQueue(0);
    for (int turn = 0; turn < 2; ++turn) {
        DataCopy(DataIn(gm), OwnValues(), 1024);  // reported
        if (waitsBeforePost) {
            Order<HardEvent::MTE3_S>();
        }
        Request request{{CubeMsgState::VALID, 0}, waitsBeforeFree, {}};
        handle.Wait(handle.template PostMessage<kMode>(handle.template AllocMessage<kMode>(), request));
    }
    handle.SetQuit(handle.AllocMessage());
}

TEST_CASE("only a post in MTE3_MODE covers a copy, and FreeMessage covers none", "[check]") {
    CheckTwins([](GM_ADDR gm, bool faulty) { PostTheData<PipeMode::SCALAR_MODE>(gm, !faulty, true); },
               {"pipe-race", {"AIC 0 reads", "HardEvent::MTE3_S"}, 1, 1, true});
    CheckTwins([](GM_ADDR gm, bool faulty) { PostTheData<PipeMode::MTE3_MODE>(gm, false, !faulty); },
               {"pipe-race", {"AIV 0 writes", "the MTE2 of AIC 0 may still be reading"}, 1, 1, true});
}

TEST_CASE("SyncAll does not wait for an AIV's asynchronous matmul", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            using Float = MatmulType<TPosition::GM, CubeFormat::ND, float>;
            const TCubeTiling tiling = PlanTiling({.shape = {16, 16, 16}, .target = {.input = ElementType::Float}});
            TPipe pipe;
            Matmul<Float, Float, Float> mm;
            CUBEGROUP_REGISTER_MATMUL(false, &pipe, GetSysWorkSpacePtr(), mm, &tiling);
            if (IsAiv(0)) {
                mm.SetTensorA(TensorAt<float>(gm));
                mm.SetTensorB(TensorAt<float>(gm));
                mm.IterateAll<false>(TensorAt<float>(gm + 8192), 0, false, true);
            }
            if (IsAiv(0) && !faulty) {
                mm.WaitIterateAll();
            }
            SyncAll();
            if (IsAiv(1)) {
                DataCopy(Ub(), DataIn(gm), 256);  // reported
            }
        },
        {"pipe-race", {"the matmul of AIV 0 may still be writing", "WaitIterateAll"}, 1, 2, true});
}

TEST_CASE("an answer to a signal shows that the work which it covered has ended", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if ASCEND_IS_AIC {
                if (faulty) {
                    CrossCoreSetFlag<2, PIPE_FIX>(4);
                }
                CrossCoreWaitFlag(3);
                if (!faulty) {
                    CrossCoreSetFlag<2, PIPE_FIX>(4);
                }
                return;
            }
            DataCopy(DataIn(gm), OwnValues(), 1024);
            CrossCoreSetFlag<2, PIPE_MTE3>(3);
            CrossCoreWaitFlag(4);
            Duplicate(Ub(), 0, 1024);  // reported
        },
        {"pipe-race", {}, 1, 1, true});
}

/// The AIC sets a flag 40 times, each time after the AIVs' answer to the set that came `lead` before.
void RunAhead(int lead) {
    constexpr int kSets = 40;
    for (int set = 0; set < kSets; ++set) {
        if ASCEND_IS_AIC {
            if (set >= lead) {
                CrossCoreWaitFlag(4);
            }
            usleep(set == 15 ? 20'000 : 0);
            CrossCoreSetFlag<2, PIPE_FIX>(3);  // reported
        } else {
            CrossCoreWaitFlag(3);
            if (set < kSets - lead) {
                CrossCoreSetFlag<2, PIPE_MTE3>(4);
            }
        }
    }
}

TEST_CASE("a sender may be 15 sets ahead of a wait, and 16 is an overflow even if the receiver keeps up", "[check]") {
    CheckTwins([](GM_ADDR, bool faulty) { RunAhead(faulty ? 16 : 15); }, {"flag-overflow", {"flag 3"}, 1, 2, true});
}

/// Keeps the cores in step by means that the checker cannot see, so that no count really overflows.
void SetInStep(GM_ADDR gm, UnseenCounter::Handle waits, bool onlyOneIsAnswered) {
    for (size_t set = 0; set < 20; ++set) {
        if ASCEND_IS_AIC {
            CrossCoreWaitFlag(3);
            ++*waits.value;
            RaiseByStore(gm, set);
            continue;
        }
        while (std::cmp_less(waits.value->load(), set)) {
            sched_yield();
        }
        CrossCoreSetFlag<2, PIPE_MTE3>(3);
        if (onlyOneIsAnswered && IsAiv(0)) {
            AwaitRaised(gm, set);
        }
    }
}

TEST_CASE("a flag that could overflow is a warning in a run in which it does not", "[check]") {
    const UnseenCounter waits;
    Device device = MakeDevice(1, 2);
    for (const bool onlyOneIsAnswered : {false, true}) {
        *waits.Get() = 0;
        const auto gm = device.Allocate<uint8_t>(kTwinBytes);
        const std::vector<Report> warnings =
            device.Launch(SetInStep, gm.gm(), waits.Share(), onlyOneIsAnswered).warnings;
        REQUIRE(warnings.size() == 1);
        CHECK(warnings[0].rule == "flag-overflow");
        CHECK_THAT(warnings[0].message, Says("nothing keeps its sets within 15"));
        // The answers hold AIV 0 back, and with it the count. But AIV 1 can still get 16 sets ahead of AIV 0.
        CHECK(warnings[0].cores.size() == (onlyOneIsAnswered ? 1 : 2));
    }
}

}  // namespace
}  // namespace cubegroup::test
