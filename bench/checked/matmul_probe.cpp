// A group's matmul, which the benchmark builds both plain and checked.
// usage: PROGRAM M N K SECONDS. Prints the median seconds of a launch, and the bytes of memory that all its processes
// use.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <vector>

#include "../process_usage.h"
#include "cubegroup/cubegroup.h"

namespace {

using cubegroup::CubeMsgBody;

constexpr int kAics = 2;
constexpr int kAivs = 4;
constexpr int kTileRows = 128;

template <class T>
using Matrix = AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, T>;

template <class T>
AscendC::GlobalTensor<T> TensorAt(uint64_t address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(address));
    return tensor;
}

template <class Matmul, class Message>
struct MultiplyTile {
    static void Init(MultiplyTile& /*self*/, Matmul& mm, GM_ADDR tiling) {
        mm.Init(reinterpret_cast<TCubeTiling*>(tiling));
    }
    static void Call(Matmul& mm, Message* message, AscendC::CubeResGroupHandle<Message>& handle) {
        mm.SetTensorA(TensorAt<half>(message->aAddr));
        mm.SetTensorB(TensorAt<half>(message->bAddr));
        mm.IterateAll(TensorAt<float>(message->cAddr));
        AscendC::SetFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);
        AscendC::WaitFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);
        handle.FreeMessage(message);
    }
};

void PostTiles(half* a, half* b, float* c, TCubeTiling* tiling, GM_ADDR workspace, int64_t rows) {
    AscendC::KfcWorkspace messages(workspace);
    auto handle =
        AscendC::CreateCubeResGroup<0, AscendC::MatmulImpl<Matrix<half>, Matrix<half>, Matrix<float>>, MultiplyTile,
                                    CubeMsgBody>(messages, 0, 2 * kAics, kAivs, reinterpret_cast<uint8_t*>(tiling));
    if ASCEND_IS_AIV {
        const auto self = static_cast<uint8_t>(AscendC::GetBlockIdx());
        handle.AssignQueue(self);
        for (int64_t row = self * kTileRows; row < rows; row += kAivs * kTileRows) {
            CubeMsgBody body{};
            body.head = {AscendC::CubeMsgState::VALID, self};
            body.aAddr = reinterpret_cast<uint64_t>(a + row * tiling->Ka);
            body.bAddr = reinterpret_cast<uint64_t>(b);
            body.cAddr = reinterpret_cast<uint64_t>(c + row * tiling->N);
            handle.PostMessage(handle.AllocMessage(), body);
        }
        handle.SetQuit(handle.AllocMessage());
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 5) {
        return 2;
    }
    const int m = std::stoi(argv[1]);
    const int n = std::stoi(argv[2]);
    const int k = std::stoi(argv[3]);
    cubegroup::Device device({.aic = kAics, .aiv = kAivs});
    const auto a = device.Allocate<half>(static_cast<size_t>(m) * static_cast<size_t>(k));
    const auto b = device.Allocate<half>(static_cast<size_t>(k) * static_cast<size_t>(n));
    const auto c = device.Allocate<float>(static_cast<size_t>(m) * static_cast<size_t>(n));
    const auto tiling = device.Allocate<TCubeTiling>(1);
    auto workspace = device.Allocate<uint8_t>(cubegroup::GroupAreaBytes(kAics, kAivs));
    std::fill(a.begin(), a.end(), half(1));
    std::fill(b.begin(), b.end(), half(1));
    tiling[0] = cubegroup::PlanTiling({.shape = {kTileRows, n, k}});

    std::vector<double> times;
    while (times.size() < 5 || std::accumulate(times.begin(), times.end(), 0.0) < std::stod(argv[4])) {
        workspace.Zero();
        const auto start = std::chrono::steady_clock::now();
        device.Launch(PostTiles, a.data(), b.data(), c.data(), tiling.data(), workspace.gm(), m);
        times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    std::printf("%g %g\n", times[times.size() / 2], static_cast<double>(cubegroup::bench::MemoryWithCores(getpid())));
    return std::all_of(c.begin(), c.end(), [k](float sum) { return sum == static_cast<float>(k); }) ? 0 : 1;
}
