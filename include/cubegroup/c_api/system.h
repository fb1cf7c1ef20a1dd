// The C API's system variables.
#pragma once

#include "cubegroup/core/identity.h"
#include "cubegroup/core/local_tensor.h"
#include "cubegroup/intrinsics/scalar.h"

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

/// A number that no other core has.
inline int64_t asc_get_core_id(CUBEGROUP_HERE) {
    return get_coreid(at);
}

inline void asc_get_arch_ver(uint32_t& version) {
    AscendC::GetArchVersion(version);
}

/// The CTRL register. docs/c-api.md gives its bits.
inline int64_t asc_get_ctrl(CUBEGROUP_HERE) {
    return get_ctrl(at);
}
inline void asc_set_ctrl(uint64_t bits, CUBEGROUP_HERE) {
    set_ctrl(bits, at);
}

/// The address from aclrtGetHardwareSyncAddr. Cross-core flags work without it here.
inline void asc_set_ffts_base_addr(uint64_t address, CUBEGROUP_HERE) {
    set_ffts_base_addr(address, at);
}
inline int64_t asc_get_ffts_base_addr(CUBEGROUP_HERE) {
    return get_ffts_base_addr(at);
}

/// An address in the host's code.
inline int64_t asc_get_program_counter() {
    return get_pc();
}

#define CUBEGROUP_C_ABSENT_REGISTER(name, what)                   \
    inline int64_t name(CUBEGROUP_HERE) {                         \
        cubegroup::detail::RefuseSystemRegister(#name, what, at); \
    }

/// These end the launch with `unsupported`.
CUBEGROUP_C_ABSENT_REGISTER(asc_get_status, "the chip's record of overflows")
CUBEGROUP_C_ABSENT_REGISTER(asc_get_overflow_status, "the chip's record of overflows")
CUBEGROUP_C_ABSENT_REGISTER(asc_get_phy_stack_base, "a physical address")
CUBEGROUP_C_ABSENT_REGISTER(asc_get_sys_virtual_base, "the base of the chip's address map")
CUBEGROUP_C_ABSENT_REGISTER(asc_get_smmu_tag_version, "the version of the chip's memory management unit")

#undef CUBEGROUP_C_ABSENT_REGISTER
