// The C API's system variables.
#pragma once

#include "cubegroup/core/identity.h"
#include "cubegroup/core/local_tensor.h"
#include "cubegroup/core/utilities.h"

/// Restores the mask and the atomic mode.
inline void asc_init() {
    AscendC::InitSocState();
}

/// The block's own index, which an AIC and its AIVs share.
inline int64_t asc_get_block_idx() {
    return AscendC::GetBlockIdx() / AscendC::GetTaskRatio();
}
inline int64_t asc_get_block_num() {
    return AscendC::GetBlockNum();
}
inline int64_t asc_get_sub_block_id() {
    return AscendC::GetSubBlockIdx();
}
inline int64_t asc_get_sub_block_num() {
    return AscendC::GetSubBlockNum();
}

/// The host's clock, in the chip's ticks.
inline int64_t asc_get_system_cycle() {
    return AscendC::GetSystemCycle();
}

/// The address of a byte of UB.
inline uint64_t asc_get_phy_buf_addr(uint64_t offset, cubegroup::detail::CallSite at = {}) {
    return reinterpret_cast<uint64_t>(
        cubegroup::detail::PlaceLocalBuffer(AscendC::TPosition::VECCALC, offset, 0, at).Data());
}
