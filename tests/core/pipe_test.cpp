#include "support/catch.h"
#include "support/twins.h"

namespace cubegroup::test {
namespace {

using AscendC::TPosition;

void LayOutBuffers(CoreResult* results) {
    AscendC::TPipe pipe;
    AscendC::TQue<TPosition::VECIN, 2> queue;
    AscendC::TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(queue, 2, 100);
    pipe.InitBuffer(buffer, 64);
    const auto first = queue.AllocTensor<uint8_t>();
    const auto second = queue.AllocTensor<uint8_t>();
    first.SetValue(0, 1);
    second.SetValue(0, 2);
    queue.EnQue(second);
    queue.EnQue(first);
    AscendC::LocalMemAllocator allocator;
    allocator.Alloc<half, 17>();
    results[CoreOrdinal()] = {
        {static_cast<int64_t>(second.GetPhyAddr() - first.GetPhyAddr()),
         static_cast<int64_t>(buffer.Get<uint8_t>().GetPhyAddr() - first.GetPhyAddr()), buffer.Get<float>().GetSize(),
         queue.DeQue<uint8_t>().GetValue(0), queue.DeQue<uint8_t>().GetValue(0),
         static_cast<int64_t>(allocator.Alloc<uint8_t>(8).GetPhyAddr() - first.GetPhyAddr()), GetTPipePtr() == &pipe}};
}

TEST_CASE("local buffers are rounded to 32 bytes and laid out in order, and a queue is first in, first out", "[core]") {
    Device device = MakeDevice(1, 1);
    const auto results = device.Allocate<CoreResult>(2);
    device.Launch(LayOutBuffers, results.data());
    CHECK(std::vector(results[1].values, results[1].values + 7) == std::vector<int64_t>{128, 256, 16, 2, 1, 64, 1});
}

void BuffersPastTheUb(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(queue, 2, (faulty ? 97 : 96) * 1024);  // reported
}

TEST_CASE("buffer-overflow", "[core]") {
    CheckTwins(BuffersPastTheUb, {"buffer-overflow", {"198656 bytes of UB, which holds 196608"}});
    CHECK_NOTHROW(MakeDevice(1, 1, {.arch = Arch::Ascend950}).Launch(BuffersPastTheUb, nullptr, true));
}

void TensorNeverFreed(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 2, 64);
    for (int tile = 0; tile < 3; ++tile) {
        const auto tensor = queue.AllocTensor<float>();  // reported
        if (!faulty) {
            queue.FreeTensor(tensor);
        }
    }
}
void DequeueBeforeEnqueue(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TQue<TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 64);
    const auto tensor = queue.AllocTensor<float>();
    if (!faulty) {
        queue.EnQue(tensor);
    }
    queue.FreeTensor(queue.DeQue<float>());  // reported
}

TEST_CASE("invalid-tensor-queue", "[core]") {
    CheckTwins(TensorNeverFreed, {"invalid-tensor-queue", {"all 2 of the queue's buffers taken"}});
    CheckTwins(DequeueBeforeEnqueue, {"invalid-tensor-queue", {"DeQue on an empty queue"}});
}

void BufferInGm(GM_ADDR /*gm*/, bool faulty) {
    const AscendC::LocalTensor<float> tensor(faulty ? TPosition::CO2 : TPosition::VECCALC, 0, 8);  // reported
}

TEST_CASE("unsupported", "[core]") {
    CheckTwins(BufferInGm, {"unsupported", {"a position that is in GM"}});
}

/// A token goes round more cores than the host has CPUs, each polling for its turn.
void PassTokenByPolling(int32_t* token, bool pastTheCache) {
    const int cores = LaunchedAics() + LaunchedAivs();
    const AscendC::GlobalTensor<int32_t> tensor = TensorAt<int32_t>(token);
    for (int turn = CoreOrdinal(); turn < 20 * cores; turn += cores) {
        if (pastTheCache) {
            while (AscendC::ReadGmByPassDCache(token) != turn) {
            }
            AscendC::WriteGmByPassDCache(token, turn + 1);
        } else {
            do {
                CleanLine(token);
            } while (tensor.GetValue(0) != turn);
            tensor.SetValue(0, turn + 1);
            CleanLine(token);
        }
    }
}

TEST_CASE("cores that poll see each other's stores", "[core]") {
    Device device = MakeDevice(4, 12);
    const auto token = device.Allocate<int32_t>(1);
    device.Launch(PassTokenByPolling, token.data(), GENERATE(false, true));
    CHECK(token[0] == 320);
}

}  // namespace
}  // namespace cubegroup::test
