// The jobs that the benchmark builds both plain and checked.
#include "probe.h"

namespace {

using namespace cubegroup::bench;
using cubegroup::CubeMsgBody;

constexpr int kAics = 2;
constexpr int kAivs = 4;
constexpr int kTileRows = 128;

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

void AddTiles(float* x, float* y, float* z, int64_t count) {
    if ASCEND_IS_AIC {
        return;
    }
    constexpr int64_t kTile = 4096;
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 2> inX;
    AscendC::TQue<AscendC::TPosition::VECIN, 2> inY;
    AscendC::TQue<AscendC::TPosition::VECOUT, 2> out;
    pipe.InitBuffer(inX, 2, kTile * sizeof(float));
    pipe.InitBuffer(inY, 2, kTile * sizeof(float));
    pipe.InitBuffer(out, 2, kTile * sizeof(float));
    const int64_t share = cubegroup::detail::CeilDiv<int64_t>(count / kTile, kChipAivs) * kTile;
    const int64_t start = AscendC::GetBlockIdx() * share;
    for (int64_t first = start; first < std::min(start + share, count); first += kTile) {
        for (const auto& [queue, source] : {std::pair(&inX, x), std::pair(&inY, y)}) {
            const auto tile = queue->AllocTensor<float>();
            AscendC::DataCopy(tile, TensorAt(source + first), kTile);
            queue->EnQue(tile);
        }
        auto left = inX.DeQue<float>();
        auto right = inY.DeQue<float>();
        auto sum = out.AllocTensor<float>();
        AscendC::Add(sum, left, right, kTile);
        out.EnQue(sum);
        inX.FreeTensor(left);
        inY.FreeTensor(right);
        sum = out.DeQue<float>();
        AscendC::DataCopy(TensorAt(z + first), sum, kTile);
        out.FreeTensor(sum);
    }
}

/// Every AIV reads all of the weights, as in a kernel that is split by rows.
void ReadWeights(uint8_t* weights, int64_t bytes) {
    constexpr uint32_t kTile = 64 << 10;
    const AscendC::LocalTensor<uint8_t> tile(AscendC::TPosition::VECIN, 0, kTile);
    for (int64_t first = 0; ASCEND_IS_AIV && first < bytes; first += kTile) {
        AscendC::DataCopy(tile, TensorAt(weights + first), kTile);
        AscendC::PipeBarrier<PIPE_MTE2>();
    }
}

bool MeasureMatmul(double seconds, int64_t rows) {
    constexpr int kColumns = 512;
    constexpr int kDepth = 128;
    cubegroup::Device device({.aic = kAics, .aiv = kAivs});
    const auto a = Ones<half>(device, rows * kDepth);
    const auto b = Ones<half>(device, int64_t{kDepth} * kColumns);
    const auto c = Ones<float>(device, rows * kColumns);
    const auto tiling = device.Allocate<TCubeTiling>(1);
    auto workspace = device.Allocate<uint8_t>(cubegroup::GroupAreaBytes(kAics, kAivs));
    tiling[0] = cubegroup::PlanTiling({.shape = {kTileRows, kColumns, kDepth}});
    Measure(
        seconds,
        [&] { return device.Launch(PostTiles, a.data(), b.data(), c.data(), tiling.data(), workspace.gm(), rows); },
        [&] { workspace.Zero(); });
    return std::all_of(c.begin(), c.end(), [](float sum) { return sum == kDepth; });
}

bool MeasureAdd(double seconds, int64_t count) {
    cubegroup::Device device({.aic = 1, .aiv = kChipAivs});
    const auto x = Ones<float>(device, count);
    const auto y = Ones<float>(device, count);
    const auto z = Ones<float>(device, count);
    Measure(seconds, [&] { return device.Launch(AddTiles, x.data(), y.data(), z.data(), count); });
    return std::all_of(z.begin(), z.end(), [](float sum) { return sum == 2; });
}

bool MeasureWeights(double seconds, int64_t bytes) {
    cubegroup::Device device({.aic = 1, .aiv = kChipAivs});
    const auto weights = Ones<uint8_t>(device, bytes);
    Measure(seconds, [&] { return device.Launch(ReadWeights, weights.data(), bytes); });
    return true;
}

}  // namespace

int main(int argc, char** argv) {
    return RunProbeJob(argc, argv, {{"matmul", MeasureMatmul}, {"add", MeasureAdd}, {"weights", MeasureWeights}});
}
