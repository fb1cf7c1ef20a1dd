#include "cubegroup/c_api/vector_compute.h"
#include "cubegroup/core/ub_pointer.h"
#include "rules/findings_of.h"

namespace cubegroup::test {
namespace {

using InputQueue = AscendC::TQue<AscendC::TPosition::VECIN, 2>;

void AivCopiesToL0c(GM_ADDR gm, bool faulty) {
    const AscendC::LocalTensor<int32_t> target(faulty ? AscendC::TPosition::CO1 : AscendC::TPosition::VECIN, 0, 64);
    AscendC::DataCopy(target, TensorAt<int32_t>(gm), 64);  // reported
}
void ScalarInL1(GM_ADDR /*gm*/, bool faulty) {
    const AscendC::LocalTensor<int32_t> target(faulty ? AscendC::TPosition::A1 : AscendC::TPosition::VECIN, 0, 64);
    target.SetValue(0, 1);  // reported
}
void AbsentEvent(GM_ADDR /*gm*/, bool faulty) {
    if (faulty) {
        AscendC::SetFlag<AscendC::HardEvent::FIX_V>(0);  // reported
    }
}
void ScalarBarrier(GM_ADDR /*gm*/, bool faulty) {
    pipe_barrier(faulty ? PIPE_S : PIPE_V);  // reported
}
void AtomicOfUnsigned(GM_ADDR /*gm*/, bool faulty) {
    faulty ? AscendC::SetAtomicAdd<uint32_t>() : AscendC::SetAtomicAdd<int32_t>();  // reported
}
void RowOfPartElements(GM_ADDR gm, bool faulty) {
    const AscendC::DataCopyExtParams row{1, faulty ? 6U : 8U, 0, 0, 0};
    AscendC::DataCopyPad(TensorAt<int32_t>(gm), UbHolding(1), row);  // reported
}
void SecondPipe(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe first;
    if (!faulty) {
        first.Destroy();
    }
    const AscendC::TPipe second;  // reported
}
void EmptyBuffer(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TBuf<> buffer;
    pipe.InitBuffer(buffer, faulty ? 0 : 1);  // reported
}
void InPlaceAtDepth(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    InputQueue queue;
    pipe.InitBuffer(queue, 2, 32);
    auto tensor = queue.AllocTensor<float>();
    if (faulty) {
        queue.AllocTensor(tensor);  // reported
    }
}
void FreesTemporary(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    InputQueue queue;
    pipe.InitBuffer(queue, 1, 32);
    auto tensor = queue.AllocTensor<float>();
    faulty ? queue.FreeTensor(tensor[0]) : queue.FreeTensor(tensor);  // reported
}
void CastsGlobalTensor(GM_ADDR gm, bool faulty) {
    if (faulty) {
        TensorAt<int32_t>(gm).ReinterpretCast<float>();  // reported
    }
}
void BarrierWithoutPipe(GM_ADDR gm, bool faulty) {
    AscendC::TPipe pipe;
    if (faulty) {
        pipe.Destroy();
    }
    const AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE> barrier(gm, 1, 1);  // reported
}

TEST_CASE("not-on-chip within a core", "[rules]") {
    CheckWarnings({
        {AivCopiesToL0c, "not-on-chip", {"from GM to L0C", "an AIV has no such copy"}},
        {ScalarInL1, "not-on-chip", {"scalar access to L1"}},
        {AbsentEvent, "not-on-chip", {"HardEvent::FIX_V, which arch 2201 lacks"}},
        {ScalarBarrier, "not-on-chip", {"PIPE_S"}},
        {AtomicOfUnsigned, "not-on-chip", {"atomic mode for uint32_t"}},
        {RowOfPartElements, "not-on-chip", {"rows of 6 bytes"}},
        {SecondPipe, "not-on-chip", {"makes a TPipe while another"}},
        {EmptyBuffer, "not-on-chip", {"0 bytes"}},
        {InPlaceAtDepth, "not-on-chip", {"in place on a queue of depth 2"}},
        {FreesTemporary, "not-on-chip", {"FreeTensor a constant or a temporary"}},
        {CastsGlobalTensor, "not-on-chip", {"GlobalTensor::ReinterpretCast"}},
        {BarrierWithoutPipe, "not-on-chip", {"with no TPipe"}},
    });
}

struct VectorMessage {
    AscendC::CubeGroupMsgHead head{AscendC::CubeMsgState::VALID, 0};
    std::array<uint8_t, 62> unused{};
};

template <class Matmul, class Message>
struct VectorCallback {
    template <class... Unused>
    static void Init(Unused&&... /*unused*/) {}
    static void Call(Matmul& /*matmul*/, Message* message, AscendC::CubeResGroupHandle<Message>& handle) {
        AscendC::Duplicate(Ub(), 1, 64);  // reported
        handle.FreeMessage(message);
    }
};

void VectorWorkInCallback(GM_ADDR gm, bool faulty) {
    AscendC::KfcWorkspace workspace(gm);
    auto handle = AscendC::CreateCubeResGroup<0, int, VectorCallback, VectorMessage>(workspace, 0, 2, 1, nullptr);
    AscendC::Duplicate(Ub(), 1, 64);  // Shared code, which an AIC passes over.
    if (IsAiv(0)) {
        handle.AssignQueue(0);
        if (VectorMessage message; faulty) {
            handle.PostMessage(handle.AllocMessage(), message);
        }
        handle.SetQuit(handle.AllocMessage());
    }
}

TEST_CASE("vector work in a callback is not-on-chip, and in shared code it is not", "[rules]") {
    CheckTwins(VectorWorkInCallback, {"not-on-chip", {"calls Duplicate in a callback"}, 1, 2, true});
}

void NineBuffersAtOnePosition(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    std::array<InputQueue, 9> queues;
    for (InputQueue& queue : queues) {
        pipe.InitBuffer(queue, 1, 32);
        auto tensor = queue.AllocTensor<float>();
        queue.FreeTensor(tensor);  // reported
        if (!faulty) {
            queue.FreeAllEvent();
        }
    }
}
void BarrierInFullUb(GM_ADDR gm, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TBuf<> all;
    const AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE> barrier(gm, 1, 1);
    pipe.InitBuffer(all, ASC_UB_SIZE - (faulty ? 1568 : 1600));  // reported
}
void ArraysBeyondUb(GM_ADDR /*gm*/, bool faulty) {
    static const std::array<char, 2> kDeclarations{};
    auto* first = static_cast<float*>(detail::PlaceUbArray(kDeclarations.data(), 128 << 10, detail::CallSite{}));
    const size_t bytes = faulty ? 128 << 10 : 32 << 10;
    auto* second = static_cast<float*>(detail::PlaceUbArray(&kDeclarations[1], bytes, detail::CallSite{}));  // reported
    asc_duplicate_sync(first, 1.0F, 32 << 10);
    asc_duplicate_sync(second, 2.0F, static_cast<uint32_t>(bytes / 4));
    ascendc_assert(first[0] == 1 && second[0] == 2);
}
void CopyPastGlobalSize(GM_ADDR gm, bool faulty) {
    AscendC::GlobalTensor<int32_t> slice;
    slice.SetGlobalBuffer(Words(gm), faulty ? 68 : 72);
    AscendC::DataCopy(slice[64], UbHolding(1), 8);  // reported
}
void ReadPastGlobalSize(GM_ADDR gm, bool faulty) {
    AscendC::GlobalTensor<int32_t> slice;
    slice.SetGlobalBuffer(Words(gm), 65);
    AscendC::DataCopy(Ub(), slice, faulty ? 80 : 72);  // reported
}
void CopyPastLocalSize(GM_ADDR gm, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TBuf<> buffer;
    pipe.InitBuffer(buffer, 1024);
    AscendC::DataCopy(buffer.Get<int32_t>(faulty ? 56 : 57), TensorAt<int32_t>(gm), 64);  // reported
}
void RawCallPastBuffer(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    InputQueue queue;
    pipe.InitBuffer(queue, 2, 256);
    asc_duplicate(RawPointer(queue.AllocTensor<float>()), 1.0F, faulty ? 65 : 64);  // reported
}
void RawStorePastBuffers(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TBuf<> buffer;
    pipe.InitBuffer(buffer, 256);
    RawPointer(buffer.Get<float>())[faulty ? 64 : 63] = 1;  // reported
}
void RawStorePastStore(GM_ADDR /*gm*/, bool faulty) {
    // UB ends on a page, so a store past that is a fault in every build.
    const AscendC::LocalTensor<uint8_t> store(faulty ? AscendC::TPosition::C2 : AscendC::TPosition::VECCALC, 0, 32);
    RawPointer(store)[1024] = 1;  // reported
}
void AllocatorAfterRaggedTensor(GM_ADDR /*gm*/, bool faulty) {
    AscendC::LocalMemAllocator allocator;
    allocator.Alloc<float>(faulty ? 7 : 8);
    allocator.Alloc<float>(8);  // reported
}
void EnqueuedTwice(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    InputQueue queue;
    pipe.InitBuffer(queue, 2, 32);
    const auto first = queue.AllocTensor<float>();
    queue.EnQue(first);
    queue.EnQue(faulty ? first : queue.AllocTensor<float>());  // reported
    queue.DeQue<float>();
    queue.DeQue<float>();
}
void FreedWhileEnqueued(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    InputQueue queue;
    pipe.InitBuffer(queue, 1, 32);
    auto tensor = queue.AllocTensor<float>();
    queue.EnQue(tensor);
    if (faulty) {
        queue.FreeTensor(tensor);  // reported
    }
    queue.DeQue<float>();
}
void SizeNeverGiven(GM_ADDR gm, bool faulty) {
    AscendC::GlobalTensor<int32_t> tensor;
    faulty ? tensor.SetGlobalBuffer(Words(gm)) : tensor.SetGlobalBuffer(Words(gm), 0);
    ascendc_assert(tensor.GetSize() == 0);  // reported
}
void LengthCutByAssignment(GM_ADDR /*gm*/, bool faulty) {
    AscendC::DataCopyParams params;
    params.blockLen = faulty ? 65536U : 65535U;  // reported
}

TEST_CASE("limits of the chip that a kernel can pass and still run here", "[rules]") {
    CheckWarnings({
        {NineBuffersAtOnePosition, "buffer-overflow", {"ninth event id of V_MTE2"}},
        {BarrierInFullUb, "buffer-overflow", {"leaves 1568 bytes", "a GroupBarrier (", "top 1600"}},
        {ArraysBeyondUb, "buffer-overflow", {"arrays take 131072"}},
        {CopyPastGlobalSize, "out-of-bounds", {"16 bytes past the size that SetGlobalBuffer"}},
        {ReadPastGlobalSize, "out-of-bounds", {"60 bytes past the size that SetGlobalBuffer"}},
        {CopyPastLocalSize, "out-of-bounds", {"32 bytes past the size that its LocalTensor has"}},
        {RawCallPastBuffer, "out-of-bounds", {"bytes 0 to 259 of a local buffer of 256"}},
        {RawStorePastBuffers, "out-of-bounds", {"in no buffer"}},
        {RawStorePastStore, "out-of-bounds", {"byte 1024 of the BiasTable"}},
        {AllocatorAfterRaggedTensor, "misaligned", {"begins at byte 28"}},
        {EnqueuedTwice, "invalid-tensor-queue", {"enqueued already"}},
        {FreedWhileEnqueued, "invalid-tensor-queue", {"still enqueued"}},
        {SizeNeverGiven, "invalid-operand", {"given no size"}},
        {LengthCutByAssignment, "truncated-argument", {"65536"}},
    });
}

}  // namespace
}  // namespace cubegroup::test
