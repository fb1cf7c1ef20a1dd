// The warnings on high-level calls. Each kernel is faulty or correct by its argument.
#ifdef CUBEGROUP_CHECKED

#include "maths/maths_tools.h"
#include "rules/findings_of.h"

namespace cubegroup::test {
namespace {

/// The n-th 4 KB of UB, zeroed.
template <class T = float>
Local<T> Zeros(uint32_t number) {
    const Local<int16_t> words(AscendC::TPosition::VECCALC, number * 4096, 2048);
    AscendC::Duplicate<int16_t>(words, 0, 2048);
    return words.ReinterpretCast<T>();
}

uint32_t LeastScratchOfErf() {
    uint32_t most = 0;
    uint32_t least = 0;
    AscendC::GetErfMaxMinTmpSize(ge::Shape({1024}), sizeof(float), false, most, least);
    return least;
}

void LeaveSpare(AscendC::TPipe& pipe, uint32_t bytes) {
    AscendC::TBuf<AscendC::TPosition::VECCALC> rest;
    Local<uint8_t> spare;
    AscendC::PopStackBuffer<uint8_t, AscendC::TPosition::LCM>(spare);
    pipe.InitBuffer(rest, spare.GetSize() - bytes);
}

TEST_CASE("a high-level call warns of too little scratch", "[maths]") {
    using namespace AscendC;
    CheckWarnings({
        {[](GM_ADDR, bool faulty) {
             Erf(Zeros(0), Zeros(1), ScratchOf(LeastScratchOfErf() - (faulty ? 32 : 0)), 1024);  // reported
         },
         "scratch-size",
         {"Erf with 736 bytes of scratch, and it needs 768"}},
        {[](GM_ADDR, bool faulty) {
             Sigmoid(Zeros(0), Zeros(1), ScratchOf(faulty ? 32 : 64), 16);  // reported
         },
         "scratch-size",
         {"Sigmoid with 32 bytes of scratch, and it needs 64"}},
        {[](GM_ADDR, bool faulty) {
             TPipe pipe;
             LeaveSpare(pipe, LeastScratchOfErf() - (faulty ? 32 : 0));
             Erf(Zeros(0), Zeros(1), 1024);  // reported
         },
         "scratch-size",
         {"Erf with 736 bytes of UB to spare"}},
        {[](GM_ADDR, bool faulty) {
             TPipe pipe;
             LeaveSpare(pipe, faulty ? 4096 : 8192);
             Sign(Zeros(0), Zeros(1), Zeros<uint8_t>(2), 64);  // reported
         },
         "scratch-size",
         {"Sign, which works in the last 8 KB"}},
        {[](GM_ADDR, bool faulty) {
             CumSum(Zeros(0), Zeros(1), Zeros(2), ScratchOf(faulty ? 512 : 1024), {4, 8});  // reported
         },
         "scratch-size",
         {"CumSum with 512 bytes"}},
    });
}

TEST_CASE("a high-level call warns of what the chip lacks or forbids", "[maths]") {
    using namespace AscendC;
    CheckWarnings({
        {[](GM_ADDR, bool faulty) {
             Tanh(Zeros<half>(0), Zeros<half>(1), ScratchOf(), 64);
             if (faulty) {
                 Tanh(Zeros<bfloat16_t>(0), Zeros<bfloat16_t>(1), ScratchOf(), 64);  // reported
             }
         },
         "not-on-chip",
         {"Tanh on bfloat16_t, which arch 2201 lacks", "it takes half, float"}},
        {[](GM_ADDR, bool faulty) {
             AscendDequant(Zeros(0), Zeros<int32_t>(1), 1.0F, ScratchOf(), {1, 16, 16});
             if (faulty) {
                 AscendDequant(Zeros<half>(0), Zeros<int32_t>(1), 1.0F, ScratchOf(), {1, 16, 16});  // reported
             }
         },
         "not-on-chip",
         {"AscendDequant to half with a scale of float"}},
        {[](GM_ADDR, bool faulty) {
             Floor(Zeros(0), Zeros(0), 64);
             Silu(Zeros(0), Zeros(faulty ? 0 : 1), 64);  // reported
         },
         "operand-overlap",
         {"Silu with a source that overlaps a destination"}},
        {[](GM_ADDR, bool faulty) {
             Floor(Zeros(0)[faulty ? 8 : 64], Zeros(0), 64);  // reported
         },
         "operand-overlap",
         {"Floor with a source that overlaps"}},
        {[](GM_ADDR, bool faulty) {
             Sigmoid(Zeros(0), Zeros(1), Zeros<uint8_t>(faulty ? 1 : 2), 64);  // reported
         },
         "operand-overlap",
         {"Sigmoid with scratch that overlaps a source"}},
        {[](GM_ADDR, bool faulty) {
             Silu(Zeros(0)[faulty ? 1 : 8], Zeros(1), 64);  // reported
         },
         "misaligned",
         {"32"}},
        {[](GM_ADDR, bool faulty) {
             const Local<float> angles = Zeros(1);
             angles.SetValue(5, faulty ? 70000 : 65504);
             Sin(Zeros(0), angles, ScratchOf(), 64);  // reported
         },
         "invalid-operand",
         {"Sin on 70000 in element 5"}},
        {[](GM_ADDR, bool faulty) {
             CumSum(Zeros(0), Zeros(1), Zeros(2), ScratchOf(), {4, faulty ? 6U : 8U});  // reported
         },
         "invalid-operand",
         {"CumSum on rows of 24 bytes"}},
        {[](GM_ADDR, bool faulty) {
             AscendQuant(Zeros<int8_t>(0), Zeros(1), ScratchOf(), Zeros(2), 0.0F, faulty ? 16 : 32, 64);  // reported
         },
         "invalid-operand",
         {"64 elements with 16 scales"}},
    });
}

TEST_CASE("a high-level call is followed through junk and on its pipe", "[maths]") {
    using namespace AscendC;
    static constexpr detail::CallSite::Here kHere;
    CheckWarnings({
        {[](GM_ADDR gm, bool faulty) {
             const Local<float> scratch = Zeros(2);
             const Local<float> result = Zeros(0);
             Tanh(result, Zeros(1), scratch.ReinterpretCast<uint8_t>(), 64);
             Order<HardEvent::V_MTE3>();
             DataCopy(TensorAt<float>(gm), faulty ? scratch : result, 64);  // reported
         },
         "uninitialized-read",
         {"scratch that Tanh leaves unspecified"}},
        {[](GM_ADDR gm, bool faulty) {
             const Local<float> result = Zeros(0);
             Tanh(result, Zeros(1), ScratchOf(), 64);
             OrderUnless<HardEvent::V_MTE3>(faulty);
             DataCopy(TensorAt<float>(gm), result, 64);  // reported
         },
         "pipe-race",
         {"Tanh on V"}},
        // With no automatic synchronisation, only the source needs a barrier. The call has its own before the rest.
        {[](GM_ADDR, bool faulty) {
             const Local<float> source = Zeros(1);
             if (!faulty) {
                 PipeBarrier<PIPE_V>();
             }
             Tanh(Zeros(0), source, Zeros<uint8_t>(2), 64, {kHere, __FILE__, __LINE__, false});  // reported
         },
         "pipe-race",
         {"Duplicate on V"}},
    });
}

}  // namespace
}  // namespace cubegroup::test

#endif
