#pragma once

#include "kernel_operator.h"

struct Settings {
    int32_t count;
    float start;
};

struct alignas(64) CoreNote {
    int64_t blocks;
    int64_t sub;
    int64_t ratio;
};

/// AICs take the even notes, and AIVs the odd ones.
__aicore__ inline void NoteCore(GM_ADDR out) {
    reinterpret_cast<__gm__ CoreNote*>(out)[2 * AscendC::GetBlockIdx() + (ASCEND_IS_AIV ? 1 : 0)] = {
        AscendC::GetBlockNum(), AscendC::GetSubBlockIdx(), AscendC::GetTaskRation()};
}

#ifdef CUBEGROUP_WRAPPER
template <class T>
__global__ __aicore__ void FromAHeader(__kfc_workspace__ GM_ADDR workspace) {
    AscendC::printf("%zu %d\n", sizeof(T), GetSysWorkSpacePtr() == workspace);
}

inline void LaunchFromAHeader(GM_ADDR out, void* stream) {
    FromAHeader<std::pair<int16_t, std::pair<int16_t, int16_t>>><<<1, nullptr, stream>>>(out);
}
#endif
