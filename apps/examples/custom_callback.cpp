// A callback of your own: each AIV asks for 16 rows of C = A * B, and an AIC multiplies them.
#include <cstdio>

#include "cubegroup/cubegroup.h"

using AscendC::CubeMsgState;
using AscendC::TPosition;
using cubegroup::CubeMsgBody;

constexpr int kAics = 2;
constexpr int kAivs = 10;
constexpr int kRows = 16;  // For each AIV.
constexpr int kN = 64;
constexpr int kK = 32;

using Half = AscendC::MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Float = AscendC::MatmulType<TPosition::GM, CubeFormat::ND, float>;
using Matmul = AscendC::MatmulImpl<Half, Half, Float>;

template <class T>
__aicore__ AscendC::GlobalTensor<T> Tensor(uint64_t address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

// Runs on the AICs: Init once, and Call for each message.
template <class MatmulApi, class Message>
struct MultiplyRows {
    __aicore__ static void Init(MultiplyRows& /*self*/, MatmulApi& mm, GM_ADDR tiling) {
        mm.Init(reinterpret_cast<__gm__ TCubeTiling*>(tiling));
    }

    __aicore__ static void Call(MatmulApi& mm, __gm__ Message* message, AscendC::CubeResGroupHandle<Message>& handle) {
        mm.SetTensorA(Tensor<half>(message->aAddr));
        mm.SetTensorB(Tensor<half>(message->bAddr));
        mm.IterateAll(Tensor<float>(message->cAddr));
        // IterateAll returns before FIX has written C, and FreeMessage waits for no pipe.
        AscendC::SetFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);
        AscendC::WaitFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);
        handle.FreeMessage(message);
    }
};

__global__ __aicore__ void Kernel(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR tiling, GM_ADDR workspace) {
    AscendC::KfcWorkspace messages(workspace);
    // The AICs serve inside this call, until every queue has quit.
    auto handle =
        AscendC::CreateCubeResGroup<0, Matmul, MultiplyRows, CubeMsgBody>(messages, 0, 2 * kAics, kAivs, tiling);

    if ASCEND_IS_AIV {
        const auto self = static_cast<uint8_t>(AscendC::GetBlockIdx());
        CubeMsgBody body{};
        body.head = {CubeMsgState::VALID, self};
        body.aAddr = reinterpret_cast<uint64_t>(a) + sizeof(half) * self * kRows * kK;
        body.bAddr = reinterpret_cast<uint64_t>(b);
        body.cAddr = reinterpret_cast<uint64_t>(c) + sizeof(float) * self * kRows * kN;

        handle.AssignQueue(self);
        handle.Wait(handle.PostMessage(handle.AllocMessage(), body));
        handle.SetQuit(handle.AllocMessage());
    }
}

int main() {
    cubegroup::Device device({.aic = kAics, .aiv = kAivs});
    auto a = device.Allocate<half>(size_t{kAivs} * kRows * kK);
    auto b = device.Allocate<half>(size_t{kK} * kN);
    auto c = device.Allocate<float>(size_t{kAivs} * kRows * kN);
    auto tiling = device.Allocate<TCubeTiling>(1);
    auto workspace = device.Allocate<uint8_t>(cubegroup::GroupAreaBytes(kAics, kAivs));

    // Row i of A holds i, and column j of B holds j, so C[i][j] is i * j * K.
    for (size_t index = 0; index < a.size(); ++index) {
        a[index] = index / kK;
    }
    for (size_t index = 0; index < b.size(); ++index) {
        b[index] = index % kN;
    }
    tiling[0] = cubegroup::PlanTiling({.shape = {kRows, kN, kK}});

    device.Launch(Kernel, a.gm(), b.gm(), c.gm(), tiling.gm(), workspace.gm());

    size_t right = 0;
    for (size_t index = 0; index < c.size(); ++index) {
        const size_t expected = index / kN * (index % kN) * kK;
        right += c[index] == static_cast<float>(expected) ? 1U : 0U;
    }
    std::printf("%zu of %zu elements are right\n", right, c.size());
    return right == c.size() ? 0 : 1;
}
