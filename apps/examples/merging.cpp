// Merging: four AIVs need four rows each, too few to fill the cube. The first asks for all sixteen, and the others post
// FAKE messages, which the callback frees once their rows are done too.
#include <cstdio>

#include "cubegroup/cubegroup.h"

using AscendC::CubeMsgState;
using AscendC::TPosition;
using cubegroup::CubeMsgBody;

constexpr int kAics = 2;
constexpr int kAivs = 8;
constexpr int kMerged = 4;  // Neighbouring queues of one AIC.
constexpr int kRows = 4;    // For each AIV.
constexpr int kSize = 32;   // N and K.

using Float = AscendC::MatmulType<TPosition::GM, CubeFormat::ND, float>;
using Matmul = AscendC::MatmulImpl<Float, Float, Float>;

__aicore__ AscendC::GlobalTensor<float> Tensor(uint64_t address) {
    AscendC::GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(address));
    return tensor;
}

template <class MatmulApi, class Message>
struct MultiplyMerged {
    __aicore__ static void Init(MultiplyMerged& /*self*/, MatmulApi& mm, GM_ADDR tiling) {
        mm.Init(reinterpret_cast<__gm__ TCubeTiling*>(tiling));
    }

    __aicore__ static void Call(MatmulApi& mm, __gm__ Message* message, AscendC::CubeResGroupHandle<Message>& handle) {
        mm.SetTensorA(Tensor(message->aAddr));
        mm.SetTensorB(Tensor(message->bAddr));
        mm.IterateAll(Tensor(message->cAddr));
        // IterateAll returns before FIX has written C, and FreeMessage waits for no pipe.
        AscendC::SetFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);
        AscendC::WaitFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);

        const uint8_t fakes = message->skipCnt;  // Read it first: a freed entry is its AIV's again.
        handle.FreeMessage(message);
        for (int next = 1; next <= fakes; ++next) {
            handle.FreeMessage(message + next, CubeMsgState::FAKE);  // The next queue's entry in this row.
        }
        handle.SetSkipMsg(fakes);
    }
};

__global__ __aicore__ void Kernel(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR tiling, GM_ADDR workspace) {
    AscendC::KfcWorkspace messages(workspace);
    auto handle =
        AscendC::CreateCubeResGroup<0, Matmul, MultiplyMerged, CubeMsgBody>(messages, 0, 2 * kAics, kAivs, tiling);

    if ASCEND_IS_AIV {
        const auto self = static_cast<uint8_t>(AscendC::GetBlockIdx());
        handle.AssignQueue(self);
        __gm__ CubeMsgBody* entry = handle.AllocMessage();
        if (self % kMerged == 0) {
            CubeMsgBody body{};
            body.head = {CubeMsgState::VALID, self};
            body.skipCnt = kMerged - 1;
            body.aAddr = reinterpret_cast<uint64_t>(a) + sizeof(float) * self * kRows * kSize;
            body.bAddr = reinterpret_cast<uint64_t>(b);
            body.cAddr = reinterpret_cast<uint64_t>(c) + sizeof(float) * self * kRows * kSize;
            handle.Wait(handle.PostMessage(entry, body));
        } else {
            handle.Wait(handle.PostFakeMsg(entry));
        }
        handle.SetQuit(handle.AllocMessage());
    }
}

int main() {
    cubegroup::Device device({.aic = kAics, .aiv = kAivs});
    auto a = device.Allocate<float>(size_t{kAivs} * kRows * kSize);
    auto b = device.Allocate<float>(size_t{kSize} * kSize);
    auto c = device.Allocate<float>(a.size());
    auto tiling = device.Allocate<TCubeTiling>(1);
    auto workspace = device.Allocate<uint8_t>(cubegroup::GroupAreaBytes(kAics, kAivs));

    // B is twice the identity, so C is 2 * A.
    for (size_t index = 0; index < a.size(); ++index) {
        a[index] = static_cast<float>(index + 1);
    }
    for (size_t index = 0; index < kSize; ++index) {
        b[index * kSize + index] = 2;
    }
    tiling[0] =
        cubegroup::PlanTiling({.shape = {kMerged * kRows, kSize, kSize}, .target = {cubegroup::ElementType::Float}});

    const cubegroup::LaunchSummary summary = device.Launch(Kernel, a.gm(), b.gm(), c.gm(), tiling.gm(), workspace.gm());

    size_t right = 0;
    for (size_t index = 0; index < c.size(); ++index) {
        right += c[index] == 2 * a[index] ? 1U : 0U;
    }
    std::printf("%lu VALID and %lu FAKE messages\n", summary.validMessages, summary.fakeMessages);
    std::printf("%zu of %zu elements are right\n", right, c.size());
    return right == c.size() ? 0 : 1;
}
