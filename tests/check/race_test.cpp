#include "check/kernel_tools.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

TEST_CASE("two buffers that are refilled with no answer race or overflow their flag", "[check]") {
    const auto kernel = [](GM_ADDR gm, bool faulty, int rounds) {
        for (int round = 0; round < rounds; ++round) {
            const GlobalTensor<int32_t> buffer = TensorAt<int32_t>(gm + round % 2 * 4096);
            const LocalTensor<int32_t> l1(TPosition::A1, 0, 1024);
            if ASCEND_IS_AIC {
                if (!faulty && round >= 2) {
                    CrossCoreWaitFlag(1);
                }
                DataCopy(buffer, l1, 1024);  // reported
                CrossCoreSetFlag<2, PIPE_MTE3>(0);
            } else {
                CrossCoreWaitFlag(0);
                DataCopy(Ub(), buffer, 1024);  // reported
                if (!faulty && round < rounds - 2) {
                    CrossCoreSetFlag<2, PIPE_MTE2>(1);
                }
            }
        }
    };
    using Kernel = decltype(kernel);
    CheckTwins([](GM_ADDR gm, bool faulty) { Kernel{}(gm, faulty, 8); },
               {"data-race", {"overwritten before it is read", "race_test.cpp", "of a GM allocation of 65536"}, 1, 2});

    Device device = MakeDevice(1, 2);
    const auto gm = device.Allocate<uint8_t>(kTwinBytes);
    const std::string rule = FaultOf([&] { device.Launch(kernel, gm.gm(), true, 16); }).rule;
    CHECK((rule == "data-race" || rule == "flag-overflow"));
    CHECK_NOTHROW(device.Launch(kernel, gm.gm(), false, 100));
}

TEST_CASE("plain writes of the same bytes race, and atomic or neighbouring ones do not", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if (!faulty) {
                SetAtomicAdd<int32_t>();
            }
            DataCopy(TensorAt<int32_t>(gm), OwnValues(), 64);  // reported
        },
        {"data-race", {"either write can win"}});
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            const auto values = OwnValues().ReinterpretCast<uint8_t>();
            const DataCopyExtParams rows{20, faulty ? 5U : 4U, 0, faulty ? 11U : 12U, 0};
            DataCopyPad(TensorAt<uint8_t>(gm + 4 * GetBlockIdx()), values, rows);  // reported
        },
        {"data-race"});
}

TEST_CASE("cores that write equal values do not race, and one different byte makes them", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if ASCEND_IS_AIV {
                const LocalTensor<int32_t> values = UbHolding(7);
                values.SetValue(1000, faulty && IsAiv(2) ? 8 : 7);
                DataCopy(TensorAt<int32_t>(gm + 4064), values, 1024);  // reported
            }
        },
        {"data-race", {"either write can win"}, 1, 4, true});
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            GlobalTensor<int32_t> flags = TensorAt<int32_t>(gm);
            InitOutput<int32_t>(flags, 8, faulty && IsAiv(1) ? 1 : 0);  // reported
        },
        {"data-race", {"either write can win"}, 1, 4, true});
}

TEST_CASE("a core that has written the common values may read them while others still write", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if ASCEND_IS_AIV {
                const GlobalTensor<int32_t> table = TensorAt<int32_t>(gm);
                DataCopy(table, UbHolding(7), faulty && IsAiv(1) ? 1016 : 1024);  // reported
                Order<HardEvent::MTE3_MTE2>();
                DataCopy(Ub(4096), table, 1024);  // reported
            }
        },
        {"data-race", {"read before it is written"}, 1, 4, true});
}

TEST_CASE("a copy and a write-back of one line conflict in either order", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            if (IsAiv(0)) {
                *Words(gm) = 1;  // reported
            } else if (IsAiv(1)) {
                DataCopy(TensorAt<int32_t>(gm + (faulty ? 32 : 64)), Ub(), 8);  // reported
            }
        },
        {"line-conflict", {"can be lost"}});
}

/// AIV 0 writes 4 KB and `signal`s; AIV 1 `await`s, unless it is faulty, and reads them.
template <auto signal, auto await>
void HandOverBy(GM_ADDR gm, bool faulty) {
    const GlobalTensor<int32_t> data = TensorAt<int32_t>(gm + 8192);
    if (IsAiv(0)) {
        DataCopy(data, OwnValues(), 1024);  // reported
        signal(gm);
    } else if (IsAiv(1)) {
        if (!faulty) {
            await(gm);
        }
        DataCopy(Ub(4096), data, 1024);  // reported
    }
}

void SignalByCopy(GM_ADDR gm) {
    DataCopy(TensorAt<int32_t>(gm), Ub(), 8);
}

void SignalByAtomicAdd(GM_ADDR gm) {
    SetAtomicAdd<int32_t>();
    SignalByCopy(gm);
}

void SignalByStore(GM_ADDR gm) {
    Order<HardEvent::MTE3_S>();
    *Words(gm) = 1;
    CleanLine(gm);
}

void PollByCopy(GM_ADDR gm) {
    do {
        DataCopy(Ub(), TensorAt<int32_t>(gm), 8);
    } while (Ub().GetValue(0) == 0);
}

void PollByLoad(GM_ADDR gm) {
    while (*Words(gm) == 0) {
        CleanLine(gm);
    }
}

void PollPastCache(GM_ADDR gm) {
    while (ReadGmByPassDCache(Words(gm)) == 0) {
    }
}

template <bool kArrives>
void MeetAtBarrier(GM_ADDR gm) {
    TPipe pipe;
    GroupBarrier<PipeMode::MTE3_MODE> barrier(gm, 1, 1);
    if (kArrives) {
        barrier.Arrive(0);
    } else {
        barrier.Wait(0);
    }
}

template <bool kSets>
void PassSignal(GM_ADDR gm) {
    if (kSets) {
        IBSet(TensorAt<int32_t>(gm), Ub(), 0, 0);
    } else {
        IBWait(TensorAt<int32_t>(gm), Ub(), 0, 0);
    }
}

TEST_CASE("each way to signal carries the order", "[check]") {
    for (const TwinKernel kernel :
         {HandOverBy<SignalByCopy, PollByCopy>, HandOverBy<SignalByCopy, PollByLoad>,
          HandOverBy<SignalByAtomicAdd, PollPastCache>, HandOverBy<SignalByStore, PollByCopy>,
          HandOverBy<SignalByStore, PollByLoad>, HandOverBy<MeetAtBarrier<true>, MeetAtBarrier<false>>,
          HandOverBy<PassSignal<true>, PassSignal<false>>}) {
        CheckTwins(kernel, {"data-race", {}, 1, 2, true});
    }
}

}  // namespace
}  // namespace cubegroup::test
