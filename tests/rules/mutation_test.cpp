// Each kernel here has exactly the synchronisation that it needs. So it is silent whole, and reported with any one
// piece left out.
#include "cubegroup/c_api/data_move.h"
#include "cubegroup/c_api/sync.h"
#include "cubegroup/c_api/vector_compute.h"
#include "rules/findings_of.h"

namespace cubegroup::test {
namespace {

using AscendC::HardEvent;
using AscendC::TPosition;

/// Which piece of synchronisation a run leaves out.
struct Mutation {
    static constexpr int kNone = -1;
    int dropped;

    bool Keeps(int piece) const { return piece != dropped; }

    template <HardEvent kEvent>
    void Set(int piece, int id = 0) const {
        if (Keeps(piece)) {
            AscendC::SetFlag<kEvent>(id);
        }
    }
    template <HardEvent kEvent>
    void Wait(int piece, int id = 0) const {
        if (Keeps(piece)) {
            AscendC::WaitFlag<kEvent>(id);
        }
    }
    template <class Queue>
    AscendC::LocalTensor<float> PassThrough(int piece, Queue& queue, const AscendC::LocalTensor<float>& tensor) const {
        if (!Keeps(piece)) {
            return tensor;
        }
        queue.EnQue(tensor);
        return queue.template DeQue<float>();
    }
};

constexpr uint32_t kTile = 256;
constexpr uint32_t kTiles = 6;
constexpr uint32_t kOutput = 4096;

void DoubleBufferedByHand(GM_ADDR gm, Mutation mutation) {
    const auto data = TensorAt<float>(gm);
    for (const int side : {0, 1}) {
        mutation.Set<HardEvent::V_MTE2>(0, side);
        mutation.Set<HardEvent::MTE3_V>(1, side);
    }
    for (uint32_t tile = 0; tile < kTiles; ++tile) {
        const auto side = static_cast<int>(tile % 2);
        const auto in = Ub<float>(tile % 2 * 4096);
        const auto out = Ub<float>(8192 + tile % 2 * 4096);
        mutation.Wait<HardEvent::V_MTE2>(0, side);
        AscendC::DataCopy(in, data[tile * kTile], kTile);
        mutation.Set<HardEvent::MTE2_V>(2, side);
        mutation.Wait<HardEvent::MTE2_V>(2, side);
        mutation.Wait<HardEvent::MTE3_V>(1, side);
        AscendC::Muls(out, in, 2.0F, kTile);
        AscendC::Add(out, out, in, kTile);
        mutation.Set<HardEvent::V_MTE2>(0, side);
        mutation.Set<HardEvent::V_MTE3>(3, side);
        mutation.Wait<HardEvent::V_MTE3>(3, side);
        AscendC::DataCopy(data[kOutput + tile * kTile], out, kTile);
        mutation.Set<HardEvent::MTE3_V>(1, side);
    }
    for (const int side : {0, 1}) {
        mutation.Wait<HardEvent::V_MTE2>(0, side);
        mutation.Wait<HardEvent::MTE3_V>(1, side);
    }
}

/// Takes each tile through GM and back, between its two queues.
void TwoPassesByQueues(GM_ADDR gm, Mutation mutation) {
    const auto data = TensorAt<float>(gm);
    AscendC::TPipe pipe;
    AscendC::TQue<TPosition::VECIN, 1> inputs;
    AscendC::TQue<TPosition::VECOUT, 1> outputs;
    AscendC::TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> relay;
    pipe.InitBuffer(inputs, 2, 4 * kTile);
    pipe.InitBuffer(outputs, 2, 4 * kTile);
    pipe.InitBuffer(relay, 1, 4 * kTile);
    for (uint32_t tile = 0; tile < kTiles; ++tile) {
        auto in = inputs.AllocTensor<float>();
        AscendC::DataCopy(in, data[tile * kTile], kTile);
        in = mutation.PassThrough(0, inputs, in);
        auto out = outputs.AllocTensor<float>();
        AscendC::Exp(out, in, kTile);
        inputs.FreeTensor(in);
        out = mutation.PassThrough(1, outputs, out);
        AscendC::DataCopy(data[kOutput + tile * kTile], out, kTile);
        outputs.FreeTensor(out);
    }
    const auto id = static_cast<event_t>(pipe.FetchEventID(HardEvent::MTE3_MTE2));
    mutation.Set<HardEvent::MTE3_MTE2>(2, id);
    mutation.Wait<HardEvent::MTE3_MTE2>(2, id);
    for (uint32_t tile = kTiles; tile-- > 0;) {
        auto passing = relay.AllocTensor<float>();
        AscendC::DataCopy(passing, data[kOutput + tile * kTile], kTile);
        passing = mutation.PassThrough(3, relay, passing);
        AscendC::DataCopy(data[2 * kOutput + tile * kTile], passing, kTile);
        relay.FreeTensor(passing);
    }
}

/// The vendor's compiler adds nothing to the C API, so even V needs its barrier.
void ScaledByRawPointers(GM_ADDR gm, Mutation mutation) {
    auto* data = reinterpret_cast<float*>(gm);
    float* tile = RawPointer(Ub<float>(0));
    float* squares = RawPointer(Ub<float>(4096));
    const auto order = [mutation](int piece, pipe_t from, pipe_t to) {
        if (mutation.Keeps(piece)) {
            asc_sync_notify(from, to, EVENT_ID0);
            asc_sync_wait(from, to, EVENT_ID0);
        }
    };
    asc_copy_gm2ub(tile, data, 4 * kTile);
    if (mutation.Keeps(0)) {
        asc_sync_mte2();
    }
    asc_mul(squares, tile, tile, kTile);
    if (mutation.Keeps(1)) {
        asc_sync_pipe(PIPE_V);
    }
    asc_sqrt(tile, squares, kTile);
    order(2, PIPE_V, PIPE_S);
    tile[7] += 1;
    order(3, PIPE_S, PIPE_MTE3);
    asc_copy_ub2gm(data + kOutput, tile, 4 * kTile);
    if (mutation.Keeps(4)) {
        asc_sync_pipe(PIPE_MTE3);
    }
    asc_copy_ub2gm(data + kOutput + 8, tile, 32);
}

void InPlaceQueue(GM_ADDR gm, Mutation mutation) {
    const auto data = TensorAt<float>(gm);
    AscendC::TPipe pipe;
    AscendC::TQue<TPosition::VECIN, 0> inputs;
    AscendC::TBuf<> sums;
    pipe.InitBuffer(inputs, 2, 4 * kTile);
    pipe.InitBuffer(sums, 4 * kTile);
    AscendC::Duplicate(sums.Get<float>(), 0.0F, kTile);
    AscendC::LocalTensor<float> in;
    for (uint32_t tile = 0; tile < kTiles; ++tile) {
        inputs.AllocTensor(in);
        AscendC::DataCopy(in, data[tile * kTile], kTile);
        if (mutation.Keeps(0)) {
            inputs.EnQue(in);
            inputs.DeQue(in);
        }
        AscendC::Add(sums.Get<float>(), sums.Get<float>(), in, kTile);
        inputs.FreeTensor(in);
    }
    mutation.Set<HardEvent::V_MTE3>(1);
    mutation.Wait<HardEvent::V_MTE3>(1);
    AscendC::DataCopy(data[kOutput], sums.Get<float>(), kTile);
}

TEST_CASE("a kernel is silent whole, and has a pipe-race without any one of its flags", "[rules]") {
    struct Kernel {
        void (*run)(GM_ADDR, Mutation);
        std::vector<std::string> remedies;  ///< For each piece.
    };
    const std::vector<Kernel> kernels{
        {DoubleBufferedByHand, {"V_MTE2", "MTE3_V", "MTE2_V", "V_MTE3"}},
        {TwoPassesByQueues, {"MTE2_V", "V_MTE3", "MTE3_MTE2", "MTE2_MTE3"}},
        {ScaledByRawPointers, {"MTE2_V", "PipeBarrier<PIPE_V>", "V_S", "S_MTE3", "PipeBarrier<PIPE_MTE3>"}},
        {InPlaceQueue, {"MTE2_V", "V_MTE3"}},
    };
    Device device = MakeDevice(1, 1);
    for (const auto& [run, remedies] : kernels) {
        CHECK(TextOf(FindingsOf(device, run, Mutation{Mutation::kNone})).empty());
        for (size_t piece = 0; piece < remedies.size(); ++piece) {
            const std::string text = TextOf(FindingsOf(device, run, Mutation{static_cast<int>(piece)}));
            CHECK_THAT(text, Says("[pipe-race]") && Says(remedies[piece]));
        }
    }
}

}  // namespace
}  // namespace cubegroup::test
