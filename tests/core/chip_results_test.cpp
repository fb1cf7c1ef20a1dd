// Results that the chip's registers and the vendor's documented values decide.
#include <cmath>
#include <numeric>

#include "cubegroup/c_api/data_move.h"
#include "support/catch.h"
#include "support/twins.h"

namespace cubegroup::test {
namespace {

using Floats = AscendC::GlobalTensor<float>;
using LocalFloats = AscendC::LocalTensor<float>;

void Drain() {
    AscendC::PipeBarrier<PIPE_ALL>();
}

struct ResultCase {
    const char* what;
    /// `gm` counts from 1, and `ub` holds -1. What is left in `ub` is the result.
    void (*run)(Floats gm, LocalFloats ub);
    std::vector<float> expected;
    Arch arch = Arch::Ascend910B;
};

float* PointerTo(const LocalFloats& tensor) {
    return reinterpret_cast<float*>(tensor.GetPhyAddr());
}

void PadThreeFloats(Floats gm, LocalFloats ub, const AscendC::DataCopyPadExtParams<float>& padding) {
    AscendC::DataCopyPad(ub, gm, AscendC::DataCopyExtParams{1, 12, 0, 0, 0}, padding);
    Drain();
}

/// Writes -1 to GM under whatever atomic mode is on, and reads it back.
void StoreAndReload(Floats gm, LocalFloats ub) {
    AscendC::DataCopy(gm, ub, 8);
    Drain();
    AscendC::DataCopy(ub, gm, 8);
}

const std::vector<ResultCase> kResultCases{
    {"with no padding on either side, the filler is the first element",
     [](Floats gm, LocalFloats ub) {
         PadThreeFloats(gm, ub, {true, 0, 0, 9});
     },
     {1, 2, 3, 1, 1, 1, 1, 1, -1}},
    {"with some, the value fills the block",
     [](Floats gm, LocalFloats ub) {
         PadThreeFloats(gm, ub, {true, 1, 1, 9});
     },
     {9, 1, 2, 3, 9, 9, 9, 9, -1}},
    {"isPad replaces SetPadValue's value, and InitSocState keeps it",
     [](Floats gm, LocalFloats ub) {
         AscendC::SetPadValue(5.0F);
         PadThreeFloats(gm, ub[8], {true, 0, 1, 9});
         AscendC::InitSocState();
         PadThreeFloats(gm, ub, {false, 0, 1, 0});
     },
     {1, 2, 3, 9}},
    {"a new TPipe ends the atomic mode",
     [](Floats gm, LocalFloats ub) {
         AscendC::SetAtomicAdd<float>();
         const AscendC::TPipe pipe;
         StoreAndReload(gm, ub);
     },
     {-1, -1}},
    {"Reset ends the atomic mode and restores the mask",
     [](Floats gm, LocalFloats ub) {
         AscendC::TPipe pipe;
         AscendC::SetAtomicAdd<float>();
         AscendC::SetVectorMask<float>(1);
         pipe.Reset();
         StoreAndReload(gm, ub);
         Drain();
         AscendC::Muls<float, false>(ub, ub, 2.0F, AscendC::MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
     },
     {-2, -2}},
    {"a GroupBarrier ends the atomic mode",
     [](Floats gm, LocalFloats ub) {
         AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE> barrier(reinterpret_cast<GM_ADDR>(gm.GetPhyAddr(512)), 1,
                                                                     1);
         AscendC::SetAtomicAdd<float>();
         barrier.Arrive(0);
         StoreAndReload(gm, ub);
     },
     {-1, -1}},
    {"a fill is a copy, under the atomic mode",
     [](Floats gm, LocalFloats ub) {
         AscendC::SetAtomicAdd<float>();
         AscendC::Fill(gm, 2, 10.0F);
         Drain();
         AscendC::DataCopy(ub, gm, 8);
     },
     {11, 12, 3}},
    {"a fill overwrites UB that no buffer holds",
     [](Floats gm, LocalFloats /*ub*/) {
         const AscendC::TPipe pipe;
         AscendC::Fill(gm, 2, 10.0F);
     },
     {10, 10, -1}},
    {"an in-place DeQue takes its own tensor, and a tag goes with its buffer",
     [](Floats /*gm*/, LocalFloats ub) {
         AscendC::TPipe pipe;
         AscendC::TQue<AscendC::TPosition::VECIN, 0> queue;
         pipe.InitBuffer(queue, 2, 32);
         std::array<LocalFloats, 2> tensors;
         for (int tag = 0; LocalFloats & tensor : tensors) {
             queue.AllocTensor(tensor);
             tensor.SetUserTag(++tag);
             queue.EnQue(tensor);
         }
         queue.DeQue(tensors[1]);
         queue.DeQue(tensors[0]);
         ub.SetValue(0, tensors[0].GetUserTag());
         ub.SetValue(1, tensors[1].GetUserTag());
     },
     {1, 2}},
    {"an enqueued buffer holds an event id; a view keeps its size; an allocator does not round",
     [](Floats gm, LocalFloats ub) {
         AscendC::TPipe pipe;
         AscendC::TQue<AscendC::TPosition::VECOUT, 1> queue;
         pipe.InitBuffer(queue, 1, 32);
         queue.EnQue(queue.AllocTensor<float>());
         ub.SetValue(0, pipe.FetchEventID(AscendC::HardEvent::V_MTE3));
         queue.DeQue<float>();
         ub.SetValue(1, pipe.FetchEventID(AscendC::HardEvent::V_MTE3));
         gm.SetGlobalBuffer(gm.GetPhyAddr(), 40);
         ub.SetValue(2, gm[8].GetSize());
         AscendC::LocalMemAllocator allocator;
         allocator.Alloc<half>(5);
         ub.SetValue(3, allocator.GetCurAddr());
     },
     {1, 0, 40, 10}},
    {"a flag from a pipe to itself needs no pair, and a queue from CO1 to CO2 is in L0C",
     [](Floats /*gm*/, LocalFloats ub) {
         AscendC::WaitFlag<AscendC::HardEvent::V_V>(0);
         AscendC::SetFlag<AscendC::HardEvent::V_V>(1);
         AscendC::TPipe pipe;
         AscendC::TQueBind<AscendC::TPosition::CO1, AscendC::TPosition::CO2, 1> queue;
         pipe.InitBuffer(queue, 1, 1024);
         ub.SetValue(0, queue.AllocTensor<float>().GetPosition());
     },
     {static_cast<float>(AscendC::TPosition::CO1)}},
    {"DataCopyPad to L1 lays its rows out, and then reads them as ND",
     [](Floats gm, LocalFloats ub) {
         const LocalFloats l1(AscendC::TPosition::TSCM, 0, 16);
         AscendC::DataCopy(ub[64], gm, 16);
         Drain();
         AscendC::DataCopyPad(l1, ub[64], AscendC::DataCopyExtParams{2, 8, 0, 4, 0}, {1, 2, 2, 0, 3, 2, 1, 0});
         Drain();
         AscendC::DataCopy(ub, l1, 16);
     },
     {1, 2, 0, 0, 0, 0, 0, 0, 9, 10, 0}},
    {"2201's long padded C copy",
     [](Floats gm, LocalFloats ub) {
         asc_set_copy_pad_val(7.0F);
         asc_copy_gm2ub_align(PointerTo(ub), gm.GetPhyAddr(), 2, 8, 1, 0, 4, 0);
     },
     {7, 1, 2, 7, 7, 7, 7, 7, 7, 4, 5}},
    {"3510's long C copies count bytes from head to head, and give GM's stride first",
     [](Floats gm, LocalFloats ub) {
         asc_copy_gm2ub(PointerTo(ub[64]), gm.GetPhyAddr(), 2, 32, 128, 64);
         Drain();
         asc_copy_ub2gm(gm.GetPhyAddr(), PointerTo(ub[64]), 2, 8, 12, 64);
         Drain();
         AscendC::DataCopy(ub, gm, 8);
     },
     {1, 2, 3, 33, 34, 6},
     Arch::Ascend950},
    {"3510's long padded C copy",
     [](Floats gm, LocalFloats ub) {
         asc_set_copy_pad_val(7.0F);
         asc_copy_gm2ub_align(PointerTo(ub), gm.GetPhyAddr(), 2, 8, 0, 0, true,
                              asc_load_l2_cache_mode::NORMAL_FIRST_VICTIM, 16, 32);
     },
     {1, 2, 7, 7, 7, 7, 7, 7, 5, 6},
     Arch::Ascend950},
};

void RunResultCase(float* gm, void (*run)(Floats, LocalFloats)) {
    if ASCEND_IS_AIV {
        const LocalFloats ub(AscendC::TPosition::VECIN, 0, 256);
        AscendC::Duplicate(ub, -1.0F, 256);
        Drain();
        run(TensorAt<float>(gm), ub);
        Drain();
        AscendC::SetAtomicNone();
        AscendC::DataCopy(TensorAt<float>(gm + 256), ub, 64);
    }
}

TEST_CASE("copies, queues and registers give the chip's results", "[core]") {
    for (const auto& [what, run, expected, arch] : kResultCases) {
        INFO(what);
        Device device = MakeDevice(1, 1, {.arch = arch});
        const auto gm = device.Allocate<float>(1024);
        std::iota(gm.begin(), gm.begin() + 256, 1.0F);
        device.Launch(RunResultCase, gm.data(), run);
        CHECK(std::vector(gm.begin() + 256, gm.begin() + 256 + std::ssize(expected)) == expected);
    }
}

template <class T>
void CombineAtomically(T* gm) {
    if ASCEND_IS_AIV {
        const AscendC::LocalTensor<T> ub(AscendC::TPosition::VECIN, 0, 64);
        AscendC::DataCopy(ub, TensorAt<T>(gm), 64);
        Drain();
        AscendC::SetAtomicAdd<T>();
        AscendC::DataCopy(TensorAt<T>(gm + 64), ub, 64);
        AscendC::SetAtomicMax<T>();
        AscendC::DataCopy(TensorAt<T>(gm + 128), ub, 64);
        AscendC::SetAtomicMin<T>();
        AscendC::DataCopy(TensorAt<T>(gm + 192), ub, 64);
    }
}

TEMPLATE_TEST_CASE("atomic copies give the vendor's table of special values", "[core]", half, float) {
    // In the order of max and min. A NaN, which is last, wins both.
    const std::array<float, 7> values{-INFINITY, -65504, -0.0F, 0, 65504, INFINITY, NAN};
    Device device = MakeDevice(1, 1);
    const auto gm = device.Allocate<TestType>(256);
    for (size_t pair = 0; pair < 49; ++pair) {
        gm[pair] = values[pair / 7];
        gm[64 + pair] = gm[128 + pair] = gm[192 + pair] = values[pair % 7];
    }
    device.Launch(CombineAtomically<TestType>, gm.data());
    const auto same = [](float got, float wanted) {
        return std::isnan(wanted) ? std::isnan(got) : got == wanted && std::signbit(got) == std::signbit(wanted);
    };
    for (size_t pair = 0; pair < 49; ++pair) {
        const size_t low = std::min(pair / 7, pair % 7);
        const size_t high = std::max(pair / 7, pair % 7);
        INFO(values[pair / 7] << " into " << values[pair % 7]);
        CHECK(same(gm[64 + pair], TestType(values[low] + values[high])));
        CHECK(same(gm[128 + pair], values[high]));
        CHECK(same(gm[192 + pair], values[high == 6 ? high : low]));
    }
}

void LoopWithFlags(bool primed) {
    using enum AscendC::HardEvent;
    if (primed) {
        AscendC::SetFlag<V_MTE2>(0);
    }
    for (int tile = 0; tile < 3; ++tile) {
        AscendC::WaitFlag<V_MTE2>(0);  // reported
        AscendC::SetFlag<MTE2_V>(0);
        AscendC::WaitFlag<MTE2_V>(0);
        AscendC::SetFlag<V_MTE2>(0);
    }
    if (primed) {
        AscendC::WaitFlag<V_MTE2>(0);
    }
}

TEST_CASE("a loop whose flags were not primed is a warning in every build", "[core]") {
    Device device = MakeDevice(1, 2);
    CHECK(device.Launch(LoopWithFlags, true).warnings.empty());
    const std::vector<Report> found = device.Launch(LoopWithFlags, false).warnings;
    REQUIRE(found.size() == 1);
    CHECK(found[0].rule == "flag-order");
    CHECK(found[0].cores.size() == 2);
    CHECK_THAT(SourceAt(found[0].location), Says("// reported"));
    CHECK_THAT(found[0].message, Says("flag 0 of V_MTE2, and on the chip would stop here"));
}

}  // namespace
}  // namespace cubegroup::test
