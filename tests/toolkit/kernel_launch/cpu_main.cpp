#include <algorithm>

#include "tikicpulib.h"

extern "C" __global__ __aicore__ void triple(GM_ADDR values, GM_ADDR workspace);

int main() {
    auto* values = static_cast<float*>(AscendC::GmAlloc(64 * sizeof(float)));
    std::fill_n(values, 64, 2.0F);
    AscendC::SetKernelMode(KernelMode::AIV_MODE);
    ICPU_RUN_KF(triple, 1, reinterpret_cast<uint8_t*>(values), nullptr);
    std::printf("result %g\n", values[63]);
}
