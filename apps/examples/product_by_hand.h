// C = A * B with LoadData, Mmad and Fixpipe. It runs on an AIC. A and B are half, C is float, and all are row-major.
//
// Each of the four pipes works on its own step at the same time: MTE2 fills one half of L1 while MTE1 reads the other,
// and MTE1 fills one half of L0A and L0B while M multiplies the other. M and FIX hand L0C over by unit flags.
#pragma once

#include "kernel_operator.h"

namespace example {

class ProductByHand {
public:
    static constexpr uint32_t kBlockM = 128;
    static constexpr uint32_t kBlockN = 256;
    static constexpr uint32_t kBlockK = 64;

    struct Shape {
        uint32_t m;
        uint32_t n;
        uint32_t k;
    };

    __aicore__ ProductByHand(AscendC::GlobalTensor<half> a, AscendC::GlobalTensor<half> b,
                             AscendC::GlobalTensor<float> c, Shape shape)
        : a_(a), b_(b), c_(c), shape_(shape) {}

    /// When it returns, FIX may still be writing C.
    __aicore__ void Run() {
        // Both halves start free.
        for (const event_t side : {EVENT_ID0, EVENT_ID1}) {
            AscendC::SetFlag<AscendC::HardEvent::MTE1_MTE2>(side);
            AscendC::SetFlag<AscendC::HardEvent::M_MTE1>(side);
        }
        for (uint32_t row = 0; row < shape_.m; row += kBlockM) {
            for (uint32_t column = 0; column < shape_.n; column += kBlockN) {
                MultiplyBlock(row, column);
            }
        }
        for (const event_t side : {EVENT_ID0, EVENT_ID1}) {
            AscendC::WaitFlag<AscendC::HardEvent::MTE1_MTE2>(side);
            AscendC::WaitFlag<AscendC::HardEvent::M_MTE1>(side);
        }
    }

private:
    static constexpr uint32_t kSide = 16;  // Of a fractal.
    static constexpr uint32_t kFractal = kSide * kSide;
    static constexpr uint32_t kElementsOfA = kBlockM * kBlockK;
    static constexpr uint32_t kElementsOfB = kBlockK * kBlockN;

    /// The sizes of one step, which are less than a block's at the edges.
    struct Step {
        uint16_t m;
        uint16_t n;
        uint16_t k;
    };

    __aicore__ static uint16_t Clipped(uint32_t size, uint32_t most) {
        return static_cast<uint16_t>(size < most ? size : most);
    }
    __aicore__ static uint8_t Fractals(uint32_t size) { return static_cast<uint8_t>((size + kSide - 1) / kSide); }
    __aicore__ event_t Event() const { return side_ == 0 ? EVENT_ID0 : EVENT_ID1; }

    __aicore__ void MultiplyBlock(uint32_t row, uint32_t column) {
        Step step{Clipped(shape_.m - row, kBlockM), Clipped(shape_.n - column, kBlockN), 0};
        for (uint32_t first = 0; first < shape_.k; first += kBlockK, side_ = 1 - side_) {
            step.k = Clipped(shape_.k - first, kBlockK);
            CopyIn(a_[row * shape_.k + first], b_[first * shape_.n + column], step);
            Load(step);
            Multiply(step, first == 0, first + kBlockK >= shape_.k);
        }
        AscendC::FixpipeParamsV220 params(step.n, step.m, static_cast<uint16_t>(Fractals(step.m) * kSide), shape_.n,
                                          false);
        params.unitFlag = 3;
        AscendC::Fixpipe(c_[row * shape_.n + column], sums_, params);
    }

    /// GM to L1, as NZ.
    __aicore__ void CopyIn(const AscendC::GlobalTensor<half>& a, const AscendC::GlobalTensor<half>& b, Step step) {
        AscendC::WaitFlag<AscendC::HardEvent::MTE1_MTE2>(Event());
        AscendC::DataCopy(a1_[side_ * kElementsOfA], a,
                          AscendC::Nd2NzParams(1, step.m, step.k, 0, static_cast<uint16_t>(shape_.k), kBlockM, 1, 0));
        AscendC::DataCopy(b1_[side_ * kElementsOfB], b,
                          AscendC::Nd2NzParams(1, step.k, step.n, 0, static_cast<uint16_t>(shape_.n), kBlockK, 1, 0));
        AscendC::SetFlag<AscendC::HardEvent::MTE2_MTE1>(Event());
    }

    /// L1 to L0A and L0B, a row of fractals at a time. Each fractal of B is transposed.
    __aicore__ void Load(Step step) {
        AscendC::WaitFlag<AscendC::HardEvent::MTE2_MTE1>(Event());
        AscendC::WaitFlag<AscendC::HardEvent::M_MTE1>(Event());
        for (uint16_t down = 0; down < Fractals(step.m); ++down) {
            AscendC::LoadData(a2_[side_ * kElementsOfA + down * kFractal * Fractals(step.k)], a1_[side_ * kElementsOfA],
                              AscendC::LoadData2DParams(down, Fractals(step.k), kBlockM / kSide, 0, 0, false, 0));
        }
        for (uint16_t down = 0; down < Fractals(step.k); ++down) {
            AscendC::LoadData(b2_[side_ * kElementsOfB + down * kFractal * Fractals(step.n)], b1_[side_ * kElementsOfB],
                              AscendC::LoadData2DParams(down, Fractals(step.n), kBlockK / kSide, 0, 0, true, 0));
        }
        AscendC::SetFlag<AscendC::HardEvent::MTE1_MTE2>(Event());
        AscendC::SetFlag<AscendC::HardEvent::MTE1_M>(Event());
    }

    __aicore__ void Multiply(Step step, bool isFirst, bool isLast) {
        // With an m of 1, Mmad would take A as one plain row.
        const AscendC::MmadParams params(static_cast<uint16_t>(Fractals(step.m) * kSide), step.n, step.k,
                                         isLast ? 3 : 2, false, isFirst);
        AscendC::WaitFlag<AscendC::HardEvent::MTE1_M>(Event());
        AscendC::Mmad(sums_, a2_[side_ * kElementsOfA], b2_[side_ * kElementsOfB], params);
        if (Fractals(step.m) * Fractals(step.n) < 10) {
            AscendC::PipeBarrier<PIPE_M>();
        }
        AscendC::SetFlag<AscendC::HardEvent::M_MTE1>(Event());
    }

    AscendC::GlobalTensor<half> a_;
    AscendC::GlobalTensor<half> b_;
    AscendC::GlobalTensor<float> c_;
    Shape shape_;
    uint32_t side_ = 0;  ///< Which half of each buffer the next step uses.

    AscendC::LocalTensor<half> a1_{AscendC::TPosition::A1, 0, 2 * kElementsOfA};
    AscendC::LocalTensor<half> b1_{AscendC::TPosition::B1, 2 * kElementsOfA * sizeof(half), 2 * kElementsOfB};
    AscendC::LocalTensor<half> a2_{AscendC::TPosition::A2, 0, 2 * kElementsOfA};
    AscendC::LocalTensor<half> b2_{AscendC::TPosition::B2, 0, 2 * kElementsOfB};
    AscendC::LocalTensor<float> sums_{AscendC::TPosition::CO1, 0, kBlockM* kBlockN};
};

}  // namespace example
