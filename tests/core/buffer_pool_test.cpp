#include <numeric>
#include <tuple>

#include "support/catch.h"
#include "support/twins.h"

namespace cubegroup::test {
namespace {

using AscendC::TPosition;
using InQueue = AscendC::TQue<TPosition::VECIN, 2>;

template <class T>
int64_t AddressInUb(const AscendC::LocalTensor<T>& tensor) {
    const uint8_t* start = AscendC::TPipe::GetBaseAddr(static_cast<int8_t>(TPosition::VECCALC));
    return static_cast<int64_t>(tensor.GetPhyAddr() - reinterpret_cast<uintptr_t>(start));
}

/// The values that `kernel` returns on an AIV.
std::vector<int64_t> ValuesOnAiv(CoreResult (*kernel)(), size_t count) {
    Device device = MakeDevice(1, 1);
    const auto result = device.Allocate<CoreResult>(1);
    device.Launch(
        +[](CoreResult (*body)(), CoreResult* out) {
            if ASCEND_IS_AIV {
                *out = body();
            }
        },
        kernel, result.data());
    return {result[0].values, result[0].values + count};
}

CoreResult DividePools() {
    AscendC::TPipe pipe;
    AscendC::TBuf<> before;
    AscendC::TBuf<> after;
    AscendC::TBuf<> inTwin;
    AscendC::TBuf<> again;
    InQueue queue;
    AscendC::TBufPool<TPosition::VECCALC> whole;
    AscendC::TBufPool<TPosition::VECCALC> part;
    AscendC::TBufPool<TPosition::VECCALC> twin;
    pipe.InitBuffer(before, 64);
    pipe.InitBufPool(whole, 1000);
    pipe.InitBuffer(after, 32);
    whole.InitBuffer(queue, 2, 100);
    whole.InitBufPool(part, 512);
    whole.InitBufPool(twin, 256, part);
    twin.InitBuffer(inTwin, 32);
    const int64_t first = AddressInUb(queue.AllocTensor<float>());
    const int64_t second = AddressInUb(queue.AllocTensor<float>());
    whole.Reset();
    whole.InitBuffer(again, 32);
    AscendC::LocalTensor<float> spare;
    AscendC::PopStackBuffer<float, TPosition::LCM>(spare);
    return {{first, second, AddressInUb(inTwin.Get<float>()), AddressInUb(after.Get<float>()),
             AddressInUb(again.Get<float>()), AddressInUb(spare), spare.GetLength()}};
}

TEST_CASE("a pool divides its room in order, another may share it, and the stack buffer is the rest", "[core]") {
    CHECK(ValuesOnAiv(DividePools, 7) == std::vector<int64_t>{64, 192, 320, 1088, 64, 1120, 192 * 1024 - 1120});
}

/// Places a queue's buffers from the last to the first.
class BackwardPool {
public:
    BackwardPool() { Init(); }
    BackwardPool(const BackwardPool&) = delete;
    BackwardPool& operator=(const BackwardPool&) = delete;

    void InitBuffer(InQueue& queue, uint8_t count, uint32_t bytes) {
        queue.InitStartBufHandle(GetBufHandle(GetCurBufSize()), count, bytes);
        SetCurAddr(GetCurAddr() + count * bytes);
        for (uint8_t index = 0; index < count; ++index) {
            queue.InitBufHandle(this, index, GetBufHandle(index), GetCurAddr() - (index + 1U) * bytes, bytes);
        }
        SetCurBufSize(count);
    }

    EXTERN_IMPL_BUFPOOL(BackwardPool, TPosition::VECCALC, 4);
};

CoreResult PlaceBuffersByHand() {
    AscendC::TPipe pipe;
    AscendC::TBuf<> before;
    BackwardPool pool;
    InQueue pooled;
    InQueue fixed;
    pipe.InitBuffer(before, 32);
    pipe.InitBufPool(pool, 256);
    pool.InitBuffer(pooled, 2, 64);
    pipe.InitBuffer(fixed, std::tuple(4096, 64), std::tuple(1024, 128));
    const int64_t first = AddressInUb(pooled.AllocTensor<float>());
    const int64_t second = AddressInUb(pooled.AllocTensor<float>());
    const int64_t third = AddressInUb(fixed.AllocTensor<float>());
    fixed.EnQue(fixed.AllocTensor<float>());
    AscendC::TBufHandle handle = fixed.DeQue();
    const AscendC::LocalTensor<float> last(fixed.GetBufferAddr(handle));
    fixed.FreeBuffer(handle);
    return {{first, second, third, AddressInUb(last), last.GetSize(), pool.GetCurBufSize()}};
}

TEST_CASE("a kernel may place a queue's buffers itself", "[core]") {
    CHECK(ValuesOnAiv(PlaceBuffersByHand, 6) == std::vector<int64_t>{96, 32, 4096, 1024, 32, 2});
}

/// Each stage has its own queue in one pool's room. There are more stages than event ids.
void CopyInStages(GM_ADDR gm) {
    AscendC::TPipe pipe;
    AscendC::TBufPool<TPosition::VECCALC> pool;
    pipe.InitBufPool(pool, 32);
    const auto values = TensorAt<int32_t>(gm);
    for (uint32_t stage = 0; stage < 12 && ASCEND_IS_AIV; ++stage) {
        AscendC::TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
        pool.InitBuffer(queue, 1, 32);
        auto tensor = queue.AllocTensor<int32_t>();
        AscendC::DataCopy(tensor, values[stage * 8], 8);
        queue.EnQue(tensor);
        AscendC::DataCopy(values[96 + stage * 8], queue.DeQue<int32_t>(), 8);
        queue.FreeTensor(tensor);
        pool.Reset();
    }
}

void SpillAndRestore(GM_ADDR gm) {
    AscendC::TPipe pipe;
    const auto values = TensorAt<int32_t>(gm);
    const AscendC::LocalTensor<int32_t> tensor(TPosition::VECCALC, 0, 96);
    pipe.InitSpmBuffer(values[192], 1024);
    AscendC::DataCopy(tensor, values, 96);
    pipe.WriteSpmBuffer(tensor, {2, 6, 0, 1}, 64);
    AscendC::Duplicate(tensor, -1, 96);
    pipe.ReadSpmBuffer(tensor, 48, 64);
    pipe.ReadSpmBuffer(tensor[48], {1, 6, 0, 0}, 64 + 7 * 32);
    AscendC::DataCopy(values[96], tensor, 96);
}

TEST_CASE("a pool's Reset and the SPM buffer's calls need no flags", "[core]") {
    Device device = MakeDevice(1, 1);
    for (auto* kernel : {CopyInStages, SpillAndRestore}) {
        const auto values = device.Allocate<int32_t>(512);
        std::iota(values.begin(), values.end(), 1);
        CHECK(device.Launch(kernel, values.gm()).warnings.empty());
        CHECK(std::vector(&values[96], &values[192]) == std::vector(values.data(), &values[96]));
    }
}

void PastThePool(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TBufPool<TPosition::VECCALC> pool;
    InQueue queue;
    pipe.InitBufPool(pool, 128);
    pool.InitBuffer(queue, 2, faulty ? 65 : 64);  // reported
}
void TooManyInThePool(GM_ADDR /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TBufPool<TPosition::VECCALC> pool;
    InQueue queue;
    pipe.InitBufPool(pool, 1024);
    pool.InitBuffer(queue, faulty ? 5 : 4, 32);  // reported
}
void PastTheSpmBuffer(GM_ADDR gm, bool faulty) {
    AscendC::TPipe pipe;
    const AscendC::LocalTensor<float> tensor(TPosition::VECCALC, 0, 16);
    pipe.InitSpmBuffer(TensorAt<float>(gm), 64);
    pipe.ReadSpmBuffer(tensor, 16, faulty ? 32 : 0);  // reported
}

TEST_CASE("a pool and an SPM buffer have limits", "[core]") {
    CheckTwins(PastThePool, {"buffer-overflow", {"192 bytes from byte 0 of a pool of 128"}});
    CheckTwins(TooManyInThePool, {"buffer-overflow", {"needs 5 buffers, and the pool has 4"}});
    CheckTwins(PastTheSpmBuffer, {"out-of-bounds", {"64 bytes from byte 32 of an SPM buffer of 64"}});
}

}  // namespace
}  // namespace cubegroup::test
