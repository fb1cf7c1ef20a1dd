#include "rules/findings_of.h"

namespace cubegroup::test {
namespace {

void RawLoadOfVectorResult(GM_ADDR gm, bool faulty) {
    AscendC::Duplicate(Ub(), 1, 64);
    if (faulty) {
        Words(gm)[0] = RawPointer(Ub())[3];  // reported
    } else {
        Words(gm)[0] = Ub().GetValue(3);
    }
}
void VectorChainWithoutAutoSync(GM_ADDR /*gm*/, bool faulty) {
    AscendC::Duplicate(Ub(), 1, 64);
    AscendC::Adds(Ub(), Ub(), 1, 64, {{}, __FILE__, __LINE__, !faulty});  // reported
}
void ScalarStoreThenCopy(GM_ADDR gm, bool faulty) {
    TensorAt<int32_t>(gm).SetValue(0, 1);
    CleanLine(gm);
    OrderUnless<AscendC::HardEvent::S_MTE2>(faulty);
    AscendC::DataCopy(Ub(), TensorAt<int32_t>(gm), 8);  // reported
}
void ResetIsNoBarrier(GM_ADDR gm, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TBuf<> buffer;
    pipe.InitBuffer(buffer, 256);
    AscendC::Duplicate(buffer.Get<int32_t>(), 1, 64);
    if (faulty) {
        pipe.Reset();
    } else {
        pipe.Destroy();
        pipe.Init();
    }
    pipe.InitBuffer(buffer, 256);
    AscendC::DataCopy(buffer.Get<int32_t>(), TensorAt<int32_t>(gm), 64);  // reported
}
void AtomicAfterPlainCopy(GM_ADDR gm, bool faulty) {
    const auto ones = UbHolding(1);
    if (!faulty) {
        AscendC::SetAtomicAdd<int32_t>();
    }
    AscendC::DataCopy(TensorAt<int32_t>(gm), ones, 64);
    AscendC::SetAtomicAdd<int32_t>();
    AscendC::DataCopy(TensorAt<int32_t>(gm), ones, 64);  // reported
    AscendC::SetAtomicNone();
}
void TwoFills(GM_ADDR gm, bool faulty) {
    const AscendC::TPipe pipe;
    AscendC::Fill(TensorAt<int32_t>(gm), 64, 0);
    AscendC::Fill(TensorAt<int32_t>(gm)[64], 64, faulty ? 1 : 0);  // reported
}

TEST_CASE("pipe-race leaves out what the vendor's compiler synchronises, and no more", "[rules]") {
    CheckWarnings({
        {RawLoadOfVectorResult, "pipe-race", {"a scalar load on S", "Duplicate on V", "V_S", "raw pointers"}},
        {VectorChainWithoutAutoSync, "pipe-race", {"PipeBarrier<PIPE_V>", "--cce-auto-sync"}},
        {ScalarStoreThenCopy, "pipe-race", {"S_MTE2", "bytes 0 to 3 of a GM allocation"}},
        {ResetIsNoBarrier, "pipe-race", {"V_MTE2", "the buffer of 256 bytes in UB (", "pipe_order_test.cpp"}},
        {AtomicAfterPlainCopy, "pipe-race", {"PipeBarrier<PIPE_MTE3>"}},
        {TwoFills, "pipe-race", {"MTE3_V", "Fill on MTE3"}},
    });
}

void SetTwice(GM_ADDR /*gm*/, bool faulty) {
    AscendC::SetFlag<AscendC::HardEvent::V_MTE3>(0);
    AscendC::SetFlag<AscendC::HardEvent::V_MTE3>(faulty ? 0 : 1);  // reported
    AscendC::WaitFlag<AscendC::HardEvent::V_MTE3>(0);
    AscendC::WaitFlag<AscendC::HardEvent::V_MTE3>(faulty ? 0 : 1);
}
void FixedIdBesideQueue(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    auto tensor = queue.AllocTensor<float>();
    queue.FreeTensor(tensor);
    const int id = faulty ? 0 : pipe.FetchEventID(AscendC::HardEvent::V_MTE2);
    AscendC::SetFlag<AscendC::HardEvent::V_MTE2>(id);  // reported
    AscendC::WaitFlag<AscendC::HardEvent::V_MTE2>(id);
}
void BarrierBetweenWaitAndSet(GM_ADDR /*gm*/, bool faulty) {
    AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(0);  // reported
    if (faulty) {
        AscendC::PipeBarrier<PIPE_ALL>();
    }
    AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(0);
}
void UseWrittenBeforeItsCopy(GM_ADDR gm, bool faulty) {
    const auto data = UbHolding(1);
    AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(0);
    AscendC::Adds(Ub(4096), data, 1, 64);  // reported
    AscendC::DataCopy(faulty ? data : Ub(8192), TensorAt<int32_t>(gm), 64);
    AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(0);
}
void EnqueuedAndLeft(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    queue.EnQue(queue.AllocTensor<float>());  // reported
    if (!faulty) {
        queue.DeQue<float>();
    }
}

TEST_CASE("flag-order, and a queue's flag that is left set", "[rules]") {
    CheckWarnings({
        {SetTwice, "flag-order", {"sets flag 0 of V_MTE3 again"}},
        {FixedIdBesideQueue, "flag-order", {"sets flag 0 of V_MTE2 again", "FetchEventID"}},
        {BarrierBetweenWaitAndSet, "flag-order", {"would stop here for ever", "PipeBarrier"}},
        {UseWrittenBeforeItsCopy, "flag-order", {"program order", "DataCopy on MTE2"}},
        {EnqueuedAndLeft, "flag-unpaired", {"no DeQue follows"}},
    });
}

}  // namespace
}  // namespace cubegroup::test
