// Names that the vendor does not document, and that production kernels use all the same.
#pragma once

#include <cstdint>

#include "cubegroup/core/control.h"
#include "cubegroup/core/events.h"
#include "cubegroup/core/identity.h"
#include "cubegroup/core/kernel_type.h"
#include "cubegroup/core/utilities.h"
#include "cubegroup/sync/sync.h"
#include "cubegroup/vector/gather.h"
#include "cubegroup/vector/mask.h"

namespace AscendC {

inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr int32_t B8_BYTE_SIZE = 1;
inline constexpr int32_t B16_BYTE_SIZE = 2;
inline constexpr int32_t B32_BYTE_SIZE = 4;
inline constexpr int32_t B64_BYTE_SIZE = 8;
inline constexpr int32_t ONE_BLK_HALF_NUM = 16;
inline constexpr int32_t ONE_BLK_FLOAT_NUM = 8;
inline constexpr int32_t BRCB_BROADCAST_NUMBER = 8;
inline constexpr int32_t INT4_BIT_NUM = 4;
inline constexpr int32_t INT4_TWO = 2;
inline constexpr int32_t K_MAX_DIM = cubegroup::detail::kMaxShapeDims;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
inline constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr uint32_t F32_INF = 0x7f800000;
inline constexpr uint32_t F32_NEG_INF = 0xff800000;
inline constexpr TEventID INVALID_TEVENTID = -1;
inline constexpr uint32_t RESERVED_WORKSPACE = cubegroup::detail::kSystemWorkspaceBytes;
/// Where the part of UB begins that some calls keep for themselves.
constexpr uint32_t TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;

/// The cross-core flags that SyncAll uses on the chip.
inline constexpr uint16_t SYNC_AIC_FLAG = 11;
inline constexpr uint16_t SYNC_AIV_FLAG = 12;
inline constexpr uint16_t SYNC_AIC_AIV_FLAG = 13;
inline constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

template <class T>
struct SizeOfBits : std::integral_constant<uint32_t, cubegroup::detail::kElementBits<T>> {};

using TrueType = std::true_type;
using FalseType = std::false_type;

struct AscendCUtils {
    /// The first `len` lanes, whatever the type.
    template <class T, bool isSetMask = true>
    static void SetMask(int32_t len, cubegroup::detail::CallSite at = {}) {
        if constexpr (isSetMask) {
            SetVectorMask<T>(len, at);
        }
    }
    template <class T, bool isSetMask = true>
    static void SetMask(uint64_t maskHigh, uint64_t maskLow, cubegroup::detail::CallSite at = {}) {
        if constexpr (isSetMask) {
            SetVectorMask<T>(maskHigh, maskLow, at);
        }
    }
    static void ResetMask(cubegroup::detail::CallSite at = {}) { AscendC::ResetMask(at); }
    /// 1 lets 16-bit floats overflow to infinity, and 0 saturates them.
    static void SetOverflow(uint64_t overflows, cubegroup::detail::CallSite at = {}) {
        SetSaturationFlag<SaturationMode::FLOAT>(overflows != 1, at);
    }
    /// The elements that the last GatherMask kept.
    static int64_t GetRsvdCnt(cubegroup::detail::CallSite at = {}) { return cubegroup::detail::KeptByGatherMask(at); }
    static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
    static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static constexpr int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
};

/// The layer below the documented calls.
inline int64_t GetBlockIdxImpl() {
    return GetBlockIdx();
}
inline int64_t GetSubBlockIdxImpl() {
    return GetSubBlockIdx();
}
inline void SetFlagImpl(HardEvent event, int32_t eventID, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::UsePipeFlag(cubegroup::detail::FlagCall::Set, event, eventID, at);
}
inline void WaitFlagImpl(HardEvent event, int32_t eventID, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::UsePipeFlag(cubegroup::detail::FlagCall::Wait, event, eventID, at);
}

/// A cross-core flag between an AIC and its AIVs.
template <pipe_t pipe>
void NotifyEvent(uint16_t flagId, cubegroup::detail::CallSite at = {}) {
    CrossCoreSetFlag<2, pipe>(flagId, at);
}
template <pipe_t pipe = PIPE_S>
void WaitEvent(uint16_t flagId, cubegroup::detail::CallSite at = {}) {
    CrossCoreWaitFlag<2, pipe>(flagId, at);
}

/// The chip keeps its cross-core flags at this address. A Device has a place of its own for them.
inline void SetSyncBaseAddr(uint64_t address, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetSyncBaseAddress(address, at);
}

/// Keeps the compiler from moving a load or a store across it. It orders no pipes.
inline void Barrier() {
    asm volatile("" ::: "memory");
}

/// These only let work start sooner on the chip, and change no result.
inline void ICachePreLoad(int64_t /*preFetchLen*/) {}
inline int64_t GetICachePreloadStatus() {
    return 0;
}
inline void SetNextTaskStart() {}
template <bool FORCE = false>  // NOLINT(readability-identifier-naming): the vendor's name
void WaitPreTaskEnd() {}

/// Tells the vendor's memory checker of GM that is no argument of the kernel. A Device knows all of its GM.
template <class T>
void OOMCheckAddrRange(T* /*address*/, uint64_t /*bytes*/) {}

}  // namespace AscendC
