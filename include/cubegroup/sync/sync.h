// Synchronisation within a core and between cores. docs/synchronisation.md has the rules.
#pragma once

#include <cstdint>

#include "cubegroup/base/arch.h"
#include "cubegroup/core/events.h"
#include "cubegroup/core/tensor_ref.h"

namespace cubegroup::detail {

enum class FlagCall : uint8_t { Set, Wait };

void UsePipeFlag(FlagCall call, pipe_t source, pipe_t destination, int32_t id, SourceLine at);
void UsePipeFlag(FlagCall call, AscendC::HardEvent event, int32_t id, SourceLine at);
void BarPipe(pipe_t pipe, SourceLine at);
/// Puts the earlier work of MTE2 or MTE3 before the later work of every pipe but S.
void FinishCopies(pipe_t pipe, SourceLine at);

void SetCrossCoreFlag(int mode, pipe_t pipe, int id, SourceLine at);
void WaitCrossCoreFlag(int mode, int id, SourceLine at);

/// SetCrossCoreFlag, with the mode and the id in the bits of the chip's own message.
void SendCrossCoreMessage(pipe_t pipe, uint64_t message, SourceLine at);

/// The chip keeps its cross-core flags at this address. A Device has a place of its own, and only remembers it.
void SetSyncBaseAddress(uint64_t address, SourceLine at);
uint64_t SyncBaseAddress(SourceLine at);

void SyncAllCores(bool aivOnly, SourceLine at);
void SyncThroughGm(const int32_t* gm, const LocalSpan& ub, int usedCores, SourceLine at);

/// IBSet if `sets`, else IBWait.
void PassBlockSignal(const int32_t* gm, const LocalSpan& ub, int64_t slot, int block, bool sets, SourceLine at);
int64_t BlockSignalSlot(bool aivOnly, int block, int event);

}  // namespace cubegroup::detail

namespace AscendC {

/// A flag between two pipelines of this core. Calls here run in program order, so only a checked build finds one
/// missing.
template <HardEvent event>
void SetFlag(int32_t eventID, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::UsePipeFlag(cubegroup::detail::FlagCall::Set, event, eventID, at);
}
template <HardEvent event>
void WaitFlag(int32_t eventID, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::UsePipeFlag(cubegroup::detail::FlagCall::Wait, event, eventID, at);
}

/// Finishes a pipeline's earlier work before its later work. It does not clean the data cache.
template <pipe_t pipe>
void PipeBarrier(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::BarPipe(pipe, at);
}

/// SetFlag and WaitFlag by their pipelines.
template <pipe_t src, pipe_t dst>
struct TQueSync {
    void SetFlag(TEventID id, cubegroup::detail::CallSite at = {}) {
        cubegroup::detail::UsePipeFlag(cubegroup::detail::FlagCall::Set, src, dst, id, at);
    }
    void WaitFlag(TEventID id, cubegroup::detail::CallSite at = {}) {
        cubegroup::detail::UsePipeFlag(cubegroup::detail::FlagCall::Wait, src, dst, id, at);
    }
};

/// Mode 0 is among all cores of this kind, 1 between a block's AIVs, and 2 between an AIC and its AIVs. Arch 3510 has
/// mode 4, between an AIC and one AIV, in which the AIC adds 16 to the id for its second.
template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId, cubegroup::detail::CallSite at = {}) {
    static_assert(modeId <= 2 || (modeId == 4 && __NPU_ARCH__ == 3510),
                  "the mode is 0, 1 or 2, or on arch 3510 also 4");
    static_assert(pipe != PIPE_ALL && (pipe != PIPE_S || __NPU_ARCH__ == 3510),
                  "CrossCoreSetFlag takes the pipeline whose work it follows, not PIPE_S or PIPE_ALL");
    cubegroup::detail::SetCrossCoreFlag(modeId, pipe, flagId, at);
}

/// Blocks until every sender has set the flag, and takes that set.
template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::WaitCrossCoreFlag(modeId, flagId, at);
}

/// Blocks until every AIV has called it; or, without `isAIVOnly`, every core.
template <bool isAIVOnly = true>
void SyncAll(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SyncAllCores(isAIVOnly, at);
}

/// The same for the first `usedCores` AIVs, or all. Each tensor has 32 bytes for each, and GM is zeroed.
template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t usedCores = 0,
             cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SyncThroughGm(gmWorkspace.GetPhyAddr(), ubWorkspace.Span(), usedCores, at);
}

/// A signal from one AIV to another, through zeroed GM. Both pass the same `blockIdx`. A set waits for the last one to
/// be taken.
template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
           int32_t eventID, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    PassBlockSignal(gmWorkspace.GetPhyAddr(), ubWorkspace.Span(), BlockSignalSlot(isAIVOnly, blockIdx, eventID),
                    blockIdx, true, at);
}
template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
            int32_t eventID, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    PassBlockSignal(gmWorkspace.GetPhyAddr(), ubWorkspace.Span(), BlockSignalSlot(isAIVOnly, blockIdx, eventID),
                    blockIdx, false, at);
}

}  // namespace AscendC

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
/// The compiler's own spellings of PipeBarrier, SetFlag and WaitFlag.
inline void pipe_barrier(pipe_t pipe, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::BarPipe(pipe, at);
}
inline void set_flag(pipe_t source, pipe_t destination, int32_t id, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::UsePipeFlag(cubegroup::detail::FlagCall::Set, source, destination, id, at);
}
inline void wait_flag(pipe_t source, pipe_t destination, int32_t id, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::UsePipeFlag(cubegroup::detail::FlagCall::Wait, source, destination, id, at);
}
// NOLINTEND(readability-identifier-naming)
