// The kernel of an operator project. The build supplies ScaleAddTiling and the DTYPE_ macros.
#include "kernel_operator.h"

class ScaleAddKernel {
public:
    __aicore__ ScaleAddKernel(GM_ADDR x, GM_ADDR y, GM_ADDR z) {
        x_.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x));
        y_.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y));
        z_.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Z*>(z));
        pipe_.InitBuffer(in_, 2, 2 * kStep * sizeof(DTYPE_X));
        pipe_.InitBuffer(out_, 2, kStep * sizeof(DTYPE_Z));
    }

    template <bool kScales>
    __aicore__ void Process(const ScaleAddTiling& tiling) {
        const auto first = static_cast<uint32_t>(AscendC::GetBlockIdx() * tiling.perBlock);
        for (uint32_t at = first; at < first + tiling.perBlock && at < tiling.total; at += kStep) {
            const uint32_t count = tiling.total - at < kStep ? tiling.total - at : kStep;
            const AscendC::DataCopyExtParams bytes{1, static_cast<uint32_t>(count * sizeof(DTYPE_X)), 0, 0, 0};
            auto both = in_.AllocTensor<DTYPE_X>();
            AscendC::DataCopyPad(both, x_[at], bytes, {});
            AscendC::DataCopyPad(both[kStep], y_[at], bytes, {});
            in_.EnQue(both);

            both = in_.DeQue<DTYPE_X>();
            auto sum = out_.AllocTensor<DTYPE_Z>();
            if constexpr (kScales) {
                AscendC::Muls(both, both, static_cast<DTYPE_X>(tiling.alpha), static_cast<int32_t>(count));
            }
            AscendC::Add(sum, both, both[kStep], static_cast<int32_t>(count));
            in_.FreeTensor(both);
            out_.EnQue(sum);

            sum = out_.DeQue<DTYPE_Z>();
            AscendC::DataCopyPad(z_[at], sum, bytes);
            out_.FreeTensor(sum);
        }
    }

private:
    static constexpr uint32_t kStep = 1024;

    AscendC::TPipe pipe_;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> in_;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> out_;
    AscendC::GlobalTensor<DTYPE_X> x_;
    AscendC::GlobalTensor<DTYPE_Y> y_;
    AscendC::GlobalTensor<DTYPE_Z> z_;
};

// NOLINTNEXTLINE(readability-identifier-naming): the operator's name in snake case finds its kernel
extern "C" __global__ __aicore__ void scale_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    ScaleAddKernel kernel(x, y, z);
    if (TILING_KEY_IS(1)) {
        kernel.Process<false>(data);
    } else if (TILING_KEY_IS(2)) {
        kernel.Process<true>(data);
    }
}
