// The C API's synchronisation. docs/synchronisation.md has the rules.
#pragma once

#include "cubegroup/intrinsics/scalar.h"
#include "cubegroup/sync/sync.h"

/// The first and the last wait for every pipe.
inline void asc_sync(cubegroup::detail::CallSite at = {}) {
    pipe_barrier(PIPE_ALL, at);
}
inline void asc_sync_pipe(pipe_t pipe, cubegroup::detail::CallSite at = {}) {
    pipe_barrier(pipe, at);
}
inline void asc_sync_vec(cubegroup::detail::CallSite at = {}) {
    pipe_barrier(PIPE_ALL, at);
}

/// Puts the earlier copies in or out before the later work of every pipe but the scalar one.
inline void asc_sync_mte2(int /*id*/ = 0, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::FinishCopies(PIPE_MTE2, at);
}
inline void asc_sync_mte3(int /*id*/ = 0, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::FinishCopies(PIPE_MTE3, at);
}

/// Finishes earlier scalar accesses before later ones begin.
inline void asc_sync_data_barrier(mem_dsb_t /*memory*/, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::FenceMemory(at);
}

/// A flag from `pipe` to `tpipe`.
inline void asc_sync_notify(pipe_t pipe, pipe_t tpipe, int32_t id, cubegroup::detail::CallSite at = {}) {
    set_flag(pipe, tpipe, id, at);
}
inline void asc_sync_wait(pipe_t pipe, pipe_t tpipe, int32_t id, cubegroup::detail::CallSite at = {}) {
    wait_flag(pipe, tpipe, id, at);
}

#define CUBEGROUP_C_FLAG(scope, mode)                                                                       \
    inline void asc_sync_##scope##_arrive(pipe_t pipe, int64_t id, cubegroup::detail::CallSite at = {}) {   \
        cubegroup::detail::SetCrossCoreFlag(mode, pipe, static_cast<uint16_t>(id), at);                     \
    }                                                                                                       \
    inline void asc_sync_##scope##_wait(pipe_t /*pipe*/, int64_t id, cubegroup::detail::CallSite at = {}) { \
        cubegroup::detail::WaitCrossCoreFlag(mode, static_cast<uint16_t>(id), at);                          \
    }

/// `asc_sync_inter_arrive(pipe, id)` and `_wait` are cross-core flags of mode 0, `subblock` of 1, and `block` of 2.
CUBEGROUP_C_FLAG(inter, 0)
CUBEGROUP_C_FLAG(subblock, 1)
CUBEGROUP_C_FLAG(block, 2)
#if __NPU_ARCH__ == 3510
/// And `intra` of mode 4.
CUBEGROUP_C_FLAG(intra, 4)
#endif

#undef CUBEGROUP_C_FLAG
