// The kernel's work in each of the projects.
#pragma once

#include "kernel_operator.h"

constexpr uint32_t kCount = 64;

/// With FORGET_FLAG it has a mistake that only a checked build finds.
__aicore__ inline void Triple(GM_ADDR values) {
    AscendC::GlobalTensor<float> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(values), kCount);
    AscendC::LocalTensor<float> local(AscendC::TPosition::VECCALC, 0, kCount);
    AscendC::DataCopy(local, global, kCount);
#ifndef FORGET_FLAG
    AscendC::PipeBarrier<PIPE_ALL>();
#endif
    AscendC::Muls(local, local, 3.0F, kCount);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(global, local, kCount);
}
