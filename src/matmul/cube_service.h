// How an AIV's matmul runs on the AIC of its block: the AIV posts CubeTasks to a mailbox, and the AIC serves its AIVs'
// mailboxes from inside REGIST_MATMUL_OBJ.
#pragma once

#include <array>
#include <atomic>

#include "core/core.h"
#include "matmul/cube_task.h"
#include "report/snapshot.h"

namespace cubegroup::detail {

struct alignas(kCacheLineBytes) CubeMailbox {
    std::atomic<uint32_t> posted;
    std::atomic<uint64_t> closed;  ///< The launch, then in the low 32 bits how many of its sessions the AIV has ended.
    std::array<CubeTask, 4> tasks;
    alignas(kCacheLineBytes) std::atomic<uint32_t> done;
};

/// In shared memory. All zeroes is its initial state.
struct CubeServiceData {
    struct alignas(kCacheLineBytes) Bell {
        std::atomic<uint32_t> rings;  ///< Grows when one of the AIC's mailboxes changes.
    };
    std::array<Bell, kMaxAic> bells;
    std::array<CubeMailbox, kMaxAiv> mailboxes;
};

/// In a core's process, its Device's mailboxes.
extern CubeServiceData* gCubeService;

/// An AIV: hands a task to its AIC.
void PostCubeTask(const CubeTask& task, bool wait);

/// An AIV: waits until its AIC has done all that it was handed.
void AwaitCubeTasks();

/// Any core, when it has returned from the kernel.
void EndMatmulWork();

/// For the waits of kind CubeResult and CubeRequest.
Explanation ExplainCubeWait(const Snapshot& snapshot, const LaunchShape& shape, const PublishedWait& wait);

}  // namespace cubegroup::detail
