#include <set>

#include "check/kernel_tools.h"
#include "cubegroup/cubegroup.h"
#include "cubegroup/matmul/registration.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(Loose)
TILING_DATA_FIELD_DEF(uint8_t, first);
TILING_DATA_FIELD_DEF(uint64_t, wide);
TILING_DATA_FIELD_DEF(uint8_t, last);
END_TILING_DATA_DEF;
}  // namespace optiling

namespace cubegroup::test {
namespace {

using namespace AscendC;

TEST_CASE("misaligned lengths and addresses", "[check]") {
    CheckTwins([](GM_ADDR gm, bool faulty) { DataCopy(Ub<float>(), TensorAt<float>(gm), faulty ? 4 : 8); },  // reported
               {"misaligned", {"16 bytes, which round down to 0"}});
    CheckTwins(
        [](GM_ADDR gm, bool faulty) { DataCopy(Ub()[faulty ? 2 : 8], TensorAt<int32_t>(gm + 4), 8); },  // reported
        {"misaligned", {"8 bytes past a multiple of 32 in UB"}});
    CheckTwins([](GM_ADDR, bool faulty) { Abs(Ub(), Ub(4096)[faulty ? 1 : 8], 8); },  // reported
               {"misaligned", {"a vector source"}});
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            DataCopy(LocalTensor<half>(TPosition::A2, faulty ? 256 : 512, 256), TensorAt<half>(gm), 256);  // reported
        },
        {"misaligned", {"multiple of 512 in L0A"}});
}

TEST_CASE("counts and gaps beyond a copy's fields", "[check]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            const LocalTensor<uint8_t> all(TPosition::VECCALC, 0, 4096 * 32);
            const DataCopyExtParams rows(faulty ? 4096 : 4095, 1, 0, 0, 0);
            DataCopyPad(all, TensorAt<uint8_t>(gm), rows, {});  // reported
        },
        {"copy-limit", {"block count of 4096"}});
    CheckTwins([](GM_ADDR, bool faulty) { const DataCopyParams rows(2, 1, faulty ? 65536 : 65535, 0); },  // reported
               {"copy-limit", {"65536", "would use 0"}});
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            const DataCopyExtParams row(1, faulty ? 1 << 21 : 32, 0, 0, 0);
            DataCopyPad(Ub<uint8_t>(), TensorAt<uint8_t>(gm), row, {});  // reported
        },
        {"copy-limit", {"length of 2097152"}});
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            const Nd2NzParams strips(1, 16, 16, 0, 16, faulty ? 16385 : 16384, 1, 0);
            DataCopy(LocalTensor<half>(TPosition::A1, 0, 256), TensorAt<half>(gm), strips);  // reported
        },
        {"copy-limit", {"stride of 16385"}});
}

TEST_CASE("operands overlap wholly or not at all, unless the second source accumulates", "[check]") {
    CheckTwins([](GM_ADDR, bool faulty) { Adds(Ub(), Ub()[faulty ? 8 : 0], 1, 64); },  // reported
               {"operand-overlap", {"overlap in part"}});
    CheckTwins([](GM_ADDR, bool faulty) { Adds(Ub()[faulty ? 64 : 0], Ub()[faulty ? 0 : 64], 1, 128); },  // reported
               {"operand-overlap", {"repeat 1 reads what repeat 0 writes"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            Cast(Ub<half>(), Ub<float>(), RoundMode::CAST_NONE, 512);
            Cast(Ub<float>(), Ub<half>()[512], RoundMode::CAST_NONE, 512);
            Add(Ub(), Ub(4096), Ub(), 64, 4, {1, 1, 1, 0, 8, 0});
            if (faulty) {
                Add(Ub(), Ub(), Ub(4096), 64, 4, {1, 1, 1, 0, 0, 8});  // reported
            }
        },
        {"operand-overlap"});
}

TEST_CASE("flags that are left set", "[check]") {
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            SetFlag<HardEvent::MTE2_S>(EVENT_ID1);  // reported
            if (!faulty) {
                WaitFlag<HardEvent::MTE2_S>(EVENT_ID1);
            }
        },
        {"flag-unpaired", {"flag 1 of MTE2_S and never waits"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            if ASCEND_IS_AIC {
                CrossCoreSetFlag<2, PIPE_FIX>(4);  // reported
            } else if (!faulty || GetBlockIdx() != 3) {
                CrossCoreWaitFlag(4);
            }
        },
        {"flag-unpaired", {"AIC 1 leaves cross-core flag 4 set", "waits of AIV 3 only 0"}});
}

TEST_CASE("cross-core flags that are aliased, reserved or set by too few", "[check]") {
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            for (const int id : {0, faulty ? 16 : 1}) {
                CrossCoreSetFlag<0, PIPE_MTE3>(static_cast<uint16_t>(id));  // reported
                CrossCoreWaitFlag(static_cast<uint16_t>(id));
            }
        },
        {"flag-unpaired", {"flags 16 and 0", "are one flag"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            CrossCoreSetFlag<0, PIPE_MTE3>(faulty ? 12 : 10);  // reported
            CrossCoreWaitFlag(faulty ? 12 : 10);
            SyncAll();
        },
        {"flag-unpaired", {"SyncAll uses too"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            if ASCEND_IS_AIV {
                if (!faulty || GetBlockIdx() != 1) {
                    CrossCoreSetFlag<2, PIPE_MTE3>(4);  // reported
                }
            } else if (!faulty || GetBlockIdx() != 0) {
                CrossCoreWaitFlag(4);
            }
        },
        {"flag-unpaired", {"AIV 0 leaves cross-core flag 4 set", "another sender's 0"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            using Float = MatmulType<TPosition::GM, CubeFormat::ND, float>;
            const TCubeTiling tiling = PlanTiling({.shape = {16, 16, 16}, .target = {.input = ElementType::Float}});
            TPipe pipe;
            Matmul<Float, Float, Float> mm;
            CUBEGROUP_REGISTER_MATMUL(false, &pipe, GetSysWorkSpacePtr(), mm, &tiling);
            CrossCoreSetFlag<0, PIPE_MTE3>(faulty ? 1 : 2);  // reported
            CrossCoreWaitFlag(faulty ? 1 : 2);
        },
        {"flag-unpaired", {"which its matmul uses too"}});
}

/// Each slow habit, or its cure.
void Habits(GM_ADDR gm, bool slow) {
    if ASCEND_IS_AIC {
        using Float = MatmulType<TPosition::GM, CubeFormat::ND, float>;
        const TCubeTiling tiling = PlanTiling({.shape = {16, 16, 16}, .target = {.input = ElementType::Float}});
        MatmulImpl<Float, Float, Float> mm;
        mm.Init(&tiling);
        mm.SetTensorA(TensorAt<float>(gm + (1 << 18)));
        mm.SetTensorB(TensorAt<float>(gm + (1 << 18)));
        if (slow) {
            mm.IterateAll(TensorAt<float>(gm + (1 << 19)));
            GET_TILING_DATA_WITH_STRUCT(optiling::Loose, loose, gm);
        }
        return;
    }
    const LocalTensor<float> x(TPosition::VECCALC, 0, 4096);
    for (int step = 0; step < 3; ++step) {
        DataCopy(x, TensorAt<float>(gm + (slow ? 32 : 16384 * GetBlockIdx())), slow ? 256 : 4096);
        PipeBarrier<PIPE_ALL>();
    }
    Add(Ub<float>(slow ? 32768 : 65536), x, Ub<float>(slow ? 16384 : 16640), 1024);
    if (slow) {
        WholeReduceSum(Ub<half>(65536), Ub<half>(), 128, 1, 1, 1, 8);
    } else {
        WholeReduceSum(Ub<float>(65536), x, 64, 1, 1, 1, 8);
    }
    for (size_t line = 0; line < (slow ? 513 : 512); ++line) {
        [[maybe_unused]] const int32_t word = *Words(gm, line);
    }
}

TEST_CASE("advice is given when asked for, folded by line, and never fails a launch", "[check]") {
    Device device = MakeDevice(1, 4, {.advise = true, .fatalWarnings = true});
    const auto gm = device.Allocate<uint8_t>(1 << 20);
    std::set<std::string> rules;
    for (const Report& report : device.Launch(Habits, gm.gm(), true).warnings) {
        CHECK(report.severity == Severity::Advice);
        CHECK_THAT(report.location.file, Says("constraints_test.cpp"));
        CHECK(rules.insert(report.rule).second);
        CHECK((report.rule != "small-transfer" || report.notes.back() == "12 times in this launch, on AIV 0-3"));
    }
    CHECK(rules == std::set<std::string>{"bank-conflict", "dcache-capacity", "float-cube", "gm-alignment",
                                         "half-reduce", "same-address", "small-transfer", "tiling-padding"});
    CHECK(device.Launch(Habits, gm.gm(), false).warnings.empty());

    Device quiet = MakeDevice(1, 4);
    const auto other = quiet.Allocate<uint8_t>(1 << 20);
    CHECK(quiet.Launch(Habits, other.gm(), true).warnings.empty());
}

TEST_CASE("a launch too long to remember says that checking is incomplete", "[check]") {
    Device device = MakeDevice(1, 1);
    const auto gm = device.Allocate<uint8_t>(64);
    const auto readOften = [](GM_ADDR start, int reads, int lines) {
        for (int done = 0; done < reads && IsAiv(0); ++done) {
            ReadGmByPassDCache(start, {{}, __FILE__, 1 + done % lines});
        }
    };
    // Source lines run out much sooner than events.
    const std::vector<Report> warnings =
        device.Launch(readOften, gm.gm(), Runs(1 << 18, 1 << 24), Runs(1 << 18, 1)).warnings;
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].rule == "check-incomplete");
    CHECK(device.Launch(readOften, gm.gm(), 100, 1).warnings.empty());
}

}  // namespace
}  // namespace cubegroup::test
