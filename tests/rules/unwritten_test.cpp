#include "rules/findings_of.h"

namespace cubegroup::test {
namespace {

template <class T>
void CopyOutBytes(GM_ADDR gm, const AscendC::LocalTensor<T>& from, uint32_t bytes, detail::CallSite at = {}) {
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(TensorAt<T>(gm), from, AscendC::DataCopyExtParams{1, bytes, 0, 0, 0}, at);
}

/// 50 floats are written, and the rest of their repeat is not.
AscendC::LocalTensor<float> RaggedRow() {
    AscendC::Duplicate(Ub<float>(), 2.0F, 50);
    return Ub<float>();
}

void PaddingThroughLanes(GM_ADDR gm, bool faulty) {
    AscendC::Exp(Ub<float>(4096), RaggedRow(), 64);
    AscendC::Cast(Ub<half>(8192), Ub<float>(4096), AscendC::RoundMode::CAST_RINT, 64);
    CopyOutBytes(gm, Ub<half>(8192), faulty ? 102 : 100);  // reported
}
void PaddingInReduction(GM_ADDR /*gm*/, bool faulty) {
    AscendC::WholeReduceSum(Ub<float>(4096), RaggedRow(), faulty ? 51 : 50, 1, 1, 1, 8);  // reported
}
void ExtraRowInReduction(GM_ADDR gm, bool faulty) {
    AscendC::WholeReduceSum(Ub<float>(4096), RaggedRow(), 10, 8, 1, 1, 2);  // Rows of 16, so three are written.
    CopyOutBytes(gm, Ub<float>(4096), faulty ? 16 : 12);                    // reported
}
void ExtraBlockInReduction(GM_ADDR gm, bool faulty) {
    AscendC::BlockReduceMax(Ub<float>(4096), RaggedRow(), 1, 64, 1, 1, 8);
    CopyOutBytes(gm, Ub<float>(4096), faulty ? 28 : 24);  // reported
}
void PaddingInScalar(GM_ADDR gm, bool faulty) {
    AscendC::DataCopy(Ub<float>(4096), RaggedRow(), 64);
    *reinterpret_cast<float*>(gm) = Ub<float>(4096).GetValue(faulty ? 50 : 49);  // reported
}
void AccumulatorNeverCleared(GM_ADDR gm, bool faulty) {
    if (!faulty) {
        AscendC::Duplicate(Ub<float>(4096), 0.0F, 48);
    }
    AscendC::Axpy(Ub<float>(4096), RaggedRow(), 2.0F, 48);
    CopyOutBytes(gm, Ub<float>(4096), 4 * 48);  // reported
}
void PaddingThroughMaskBits(GM_ADDR gm, bool faulty) {
    AscendC::Compares(Ub<uint8_t>(4096), RaggedRow(), 0.0F, AscendC::CMPMODE::GT, 64);
    AscendC::Duplicate(Ub<float>(8192), 1.0F, 64);
    AscendC::Select(Ub<float>(8192), Ub<uint8_t>(4096), Ub<float>(8192), 0.0F,
                    AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    CopyOutBytes(gm, Ub<float>(8192), faulty ? 204 : 200);  // reported
}
void PaddingSelectedAway(GM_ADDR gm, bool faulty) {
    Ub<uint64_t>(4096).SetValue(0, (uint64_t{1} << (faulty ? 51 : 50)) - 1);
    AscendC::Select(Ub<float>(8192), Ub<uint8_t>(4096), RaggedRow(), 0.0F, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE,
                    64);
    CopyOutBytes(gm, Ub<float>(8192), 256);  // reported
}
void PaddingBroadcast(GM_ADDR gm, bool faulty) {
    AscendC::Brcb(Ub<float>(4096), RaggedRow(), 7, {1, 8});
    CopyOutBytes(gm, Ub<float>(4096), 32 * (faulty ? 51 : 50));  // reported
}
void UnspecifiedPadding(GM_ADDR gm, bool faulty) {
    AscendC::DataCopyPad(Ub<float>(), TensorAt<float>(gm), AscendC::DataCopyExtParams{1, 20, 0, 0, 0},
                         {!faulty, 0, 3, 0});
    CopyOutBytes(gm, Ub<float>(), 32);  // reported
}
void StridedGaps(GM_ADDR gm, bool faulty) {
    AscendC::Duplicate(Ub<float>(), 1.0F, 64, 1, 2, 16);
    AscendC::Abs(Ub<float>(4096), Ub<float>(), 64, 1, {1, static_cast<uint16_t>(faulty ? 1 : 2), 8, 16});
    CopyOutBytes(gm, Ub<float>(4096), 256);  // reported
}

TEST_CASE("unwritten local memory is reported where it has an effect, and padding that has none is not", "[rules]") {
    CheckWarnings({
        {PaddingThroughLanes,
         "uninitialized-read",
         {"bytes 100 to 101 of a GM", "bytes 200 to 255 of UB", "by way of"}},
        {PaddingInReduction, "uninitialized-read", {"bytes 200 to 203 of UB, which no one has written"}},
        {ExtraRowInReduction, "uninitialized-read", {"bytes 12 to 15 of a GM", "bytes 200 to 231 of UB"}},
        {ExtraBlockInReduction, "uninitialized-read", {"bytes 24 to 27 of a GM", "bytes 200 to 255 of UB"}},
        {PaddingInScalar, "uninitialized-read", {"loads values that no one has written"}},
        {AccumulatorNeverCleared, "uninitialized-read", {"bytes 4096 to 4287 of UB"}},
        {PaddingThroughMaskBits, "uninitialized-read", {"bytes 200 to 203 of a GM"}},
        {PaddingSelectedAway, "uninitialized-read", {"bytes 200 to 203 of a GM"}},
        {PaddingBroadcast, "uninitialized-read", {"bytes 1600 to 1631 of a GM"}},
        {UnspecifiedPadding, "uninitialized-read", {"that DataCopyPad leaves unspecified"}},
        {StridedGaps, "uninitialized-read", {"bytes 32 to 63 of a GM"}},
    });
}

TEST_CASE("what one launch leaves in UB is unwritten in the next", "[rules]") {
    Device device = MakeDevice(1, 1);
    const auto copyOut = +[](GM_ADDR gm, bool fills) { CopyOutBytes(gm, fills ? UbHolding(1) : Ub(), 64); };
    CHECK(TextOf(FindingsOf(device, copyOut, true)).empty());
    CHECK_THAT(TextOf(FindingsOf(device, copyOut, false)), Says("[uninitialized-read]"));
}

}  // namespace
}  // namespace cubegroup::test
