#include "kernel_operator.h"

struct Steps {
    int32_t count;
};

// It has the name of an intrinsic.
extern "C" __global__ __aicore__ void vadd(GM_ADDR total, float step, Steps steps) {
    *reinterpret_cast<__gm__ float*>(total) += step * static_cast<float>(steps.count);
}
