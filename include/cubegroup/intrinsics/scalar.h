// The compiler's intrinsics for the scalar unit: bits, system registers, caches and cross-core flags.
#pragma once

#include "cubegroup/core/cache.h"
#include "cubegroup/core/control.h"
#include "cubegroup/core/execution.h"
#include "cubegroup/core/scalar.h"
#include "cubegroup/core/utilities.h"
#include "cubegroup/intrinsics/forms.h"
#include "cubegroup/sync/sync.h"

namespace cubegroup::detail {

/// The address of a byte of UB.
uint64_t UbAddress(uint64_t offset, SourceLine at);

/// A number that no other core has. Those of the AICs come first.
int64_t PhysicalCoreId(SourceLine at);

/// Faults with `unsupported`: the call gives `what`, which a host has nothing for.
[[noreturn]] void RefuseSystemRegister(const char* call, const char* what, SourceLine at);

}  // namespace cubegroup::detail

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

/// Clear or set one bit. Only the low six bits of its place count.
constexpr uint64_t sbitset0(uint64_t bits, int64_t place) {
    return bits & ~(uint64_t{1} << (place & 63));
}
constexpr uint64_t sbitset1(uint64_t bits, int64_t place) {
    return bits | uint64_t{1} << (place & 63);
}

/// The place of the lowest 0 or 1, or -1; the number of zeroes or ones; and CountBitsCntSameAsSignBit.
constexpr int64_t sff0(uint64_t bits) {
    return AscendC::GetSFFValue<0>(bits);
}
constexpr int64_t sff1(uint64_t bits) {
    return AscendC::GetSFFValue<1>(bits);
}
constexpr int64_t bcnt0(uint64_t bits) {
    return AscendC::GetBitCount<0>(bits);
}
constexpr int64_t bcnt1(uint64_t bits) {
    return AscendC::GetBitCount<1>(bits);
}
constexpr int64_t sflbits(int64_t value) {
    return AscendC::CountBitsCntSameAsSignBit(value);
}

#define CUBEGROUP_SCALAR_CAST_INTRINSIC(name, To, mode)                   \
    inline To name(float value) {                                         \
        return AscendC::Cast<float, To, AscendC::RoundMode::mode>(value); \
    }

CUBEGROUP_SCALAR_CAST_INTRINSIC(conv_f322s32r, int32_t, CAST_RINT)
CUBEGROUP_SCALAR_CAST_INTRINSIC(conv_f322s32a, int32_t, CAST_ROUND)
CUBEGROUP_SCALAR_CAST_INTRINSIC(conv_f322s32f, int32_t, CAST_FLOOR)
CUBEGROUP_SCALAR_CAST_INTRINSIC(conv_f322s32c, int32_t, CAST_CEIL)
CUBEGROUP_SCALAR_CAST_INTRINSIC(conv_f322f16o, half, CAST_ODD)

#undef CUBEGROUP_SCALAR_CAST_INTRINSIC

/// Kernels cast the result to a pointer into UB. So it is the address of that byte of UB, and not the number itself.
inline uint64_t get_imm(uint64_t offset, CUBEGROUP_HERE) {
    return cubegroup::detail::UbAddress(offset, at);
}

inline int64_t get_ctrl(CUBEGROUP_HERE) {
    return static_cast<int64_t>(cubegroup::detail::ReadControlWord(at));
}
inline void set_ctrl(uint64_t bits, CUBEGROUP_HERE) {
    cubegroup::detail::WriteControlWord(bits, at);
}
inline int64_t get_coreid(CUBEGROUP_HERE) {
    return cubegroup::detail::PhysicalCoreId(at);
}
inline int64_t get_sys_cnt() {
    return AscendC::GetSystemCycle();
}
inline int64_t get_pc() {
    return AscendC::GetProgramCounter();
}
inline int64_t get_para_base(CUBEGROUP_HERE) {
    cubegroup::detail::RefuseSystemRegister("get_para_base", "the chip's block of a kernel's arguments", at);
}

/// One integer of GM, `offset` bytes past the pointer, and past the data cache.
template <class T>
std::remove_cv_t<T> ld_dev(T* address, int16_t offset, CUBEGROUP_HERE) {
    return AscendC::ReadGmByPassDCache(reinterpret_cast<T*>(reinterpret_cast<intptr_t>(address) + offset), at);
}
template <class T>
void st_dev(std::type_identity_t<T> value, T* address, int16_t offset, CUBEGROUP_HERE) {
    AscendC::WriteGmByPassDCache(reinterpret_cast<T*>(reinterpret_cast<intptr_t>(address) + offset), value, at);
}

/// They have the values of AscendC::CacheLine, DcciDst and MemDsbT.
enum cache_line_t : uint8_t { SINGLE_CACHE_LINE = 0, ENTIRE_DATA_CACHE };
enum dcci_dst_t : uint8_t { CACHELINE_ALL = 0, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : uint8_t { DSB_ALL = 0, DSB_DDR, DSB_UB, DSB_SEQ };

/// DataCacheCleanAndInvalid.
inline void dcci(const volatile void* address, uint64_t extent, uint64_t memory = CACHELINE_ALL, CUBEGROUP_HERE) {
    cubegroup::detail::CleanCache(const_cast<const void*>(address),
                                  extent == ENTIRE_DATA_CACHE && memory != CACHELINE_UB, at);
}

/// DataSyncBarrier.
inline void dsb(mem_dsb_t /*memory*/, CUBEGROUP_HERE) {
    cubegroup::detail::FenceMemory(at);
}

/// Brings the line that is `offset` bytes past the pointer into the data cache.
inline void dc_preload(const volatile void* address, int64_t offset, CUBEGROUP_HERE) {
    cubegroup::detail::PreloadCache(const_cast<const void*>(address), offset, at);
}

/// A host has no such instruction cache, so a preload has ended at once. As templates, they give way to a user's own.
template <class... None>
void preload(const void* /*code*/, int64_t /*length*/, None... /*none*/) {}
template <class... None>
void icache_preload(int64_t /*length*/, None... /*none*/) {}
inline int64_t get_icache_prl_st() {
    return 0;
}
#ifndef PRELOAD
#define PRELOAD(length) ::preload(nullptr, length)
#endif

/// CrossCoreSetFlag. `message` has the mode in bits 4 and 5, and the id in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, CUBEGROUP_HERE) {
    cubegroup::detail::SendCrossCoreMessage(pipe, message, at);
}

/// CrossCoreWaitFlag.
inline void wait_flag_dev(int64_t id, CUBEGROUP_HERE) {
    cubegroup::detail::WaitCrossCoreFlag(0, static_cast<uint16_t>(id), at);
}
inline void wait_flag_dev(pipe_t /*pipe*/, int64_t id, CUBEGROUP_HERE) {
    wait_flag_dev(id, at);
}

inline void set_ffts_base_addr(uint64_t address, CUBEGROUP_HERE) {
    cubegroup::detail::SetSyncBaseAddress(address, at);
}
inline int64_t get_ffts_base_addr(CUBEGROUP_HERE) {
    return static_cast<int64_t>(cubegroup::detail::SyncBaseAddress(at));
}

// NOLINTEND(readability-identifier-naming)
