// A callback that drives the cube itself: each AIV asks for some rows of C = A * B, and an AIC multiplies them with
// LoadData, Mmad and Fixpipe. No size is a multiple of 16.
#include "cubegroup/cubegroup.h"
#include "example_host.h"
#include "product_by_hand.h"

using AscendC::TPosition;
using cubegroup::CubeMsgBody;

constexpr int kAics = 2;
constexpr int kAivs = 4;
constexpr int kRows = 145;  // For each AIV.
constexpr int kN = 300;
constexpr int kK = 200;

// A group is made with the type of a matmul object, which this callback does not use.
using Half = AscendC::MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Matmul = AscendC::MatmulImpl<Half, Half, AscendC::MatmulType<TPosition::GM, CubeFormat::ND, float>>;

template <class T>
__aicore__ AscendC::GlobalTensor<T> TensorAt(uint64_t address) {
    return example::Tensor<T>(reinterpret_cast<GM_ADDR>(address));
}

template <class MatmulApi, class Message>
struct MultiplyByHand {
    __aicore__ static void Init(MultiplyByHand& /*self*/, MatmulApi& /*mm*/, GM_ADDR /*tiling*/) {}

    __aicore__ static void Call(MatmulApi& /*mm*/, __gm__ Message* message,
                                AscendC::CubeResGroupHandle<Message>& handle) {
        example::ProductByHand(TensorAt<half>(message->aAddr), TensorAt<half>(message->bAddr),
                               TensorAt<float>(message->cAddr), {kRows, kN, kK})
            .Run();
        // FreeMessage waits for no pipe, so wait until FIX has written C.
        AscendC::SetFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);
        AscendC::WaitFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);
        handle.FreeMessage(message);
    }
};

__global__ __aicore__ void Kernel(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR workspace) {
    AscendC::KfcWorkspace messages(workspace);
    auto handle =
        AscendC::CreateCubeResGroup<0, Matmul, MultiplyByHand, CubeMsgBody>(messages, 0, 2 * kAics, kAivs, nullptr);

    if ASCEND_IS_AIV {
        const auto self = static_cast<uint8_t>(AscendC::GetBlockIdx());
        CubeMsgBody body{};
        body.head = {AscendC::CubeMsgState::VALID, self};
        body.aAddr = reinterpret_cast<uint64_t>(a) + sizeof(half) * self * kRows * kK;
        body.bAddr = reinterpret_cast<uint64_t>(b);
        body.cAddr = reinterpret_cast<uint64_t>(c) + sizeof(float) * self * kRows * kN;

        handle.AssignQueue(self);
        handle.Wait(handle.PostMessage(handle.AllocMessage(), body));
        handle.SetQuit(handle.AllocMessage());
    }
}

int main() {
    constexpr int kM = kAivs * kRows;
    const std::vector<half> left = example::Pattern<half>(kM * kK, 1);
    const std::vector<half> right = example::Pattern<half>(kK * kN, 2);

    cubegroup::Device device({.aic = kAics, .aiv = kAivs});
    auto a = device.Allocate<half>(left.size());
    auto b = device.Allocate<half>(right.size());
    auto c = device.Allocate<float>(size_t{kM} * kN);
    auto workspace = device.Allocate<uint8_t>(cubegroup::GroupAreaBytes(kAics, kAivs));
    std::copy(left.begin(), left.end(), a.begin());
    std::copy(right.begin(), right.end(), b.begin());

    device.Launch(Kernel, a.gm(), b.gm(), c.gm(), workspace.gm());

    return example::Compare({c.begin(), c.end()}, example::Multiply(left.data(), right.data(), kM, kN, kK));
}
