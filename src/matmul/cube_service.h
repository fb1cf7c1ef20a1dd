// How an AIV's matmul runs on the AIC of its block: the AIV posts CubeTasks to a mailbox, and the AIC serves its AIVs'
// mailboxes from inside REGIST_MATMUL_OBJ.
#pragma once

#include <array>
#include <atomic>

#include "core/core.h"
#include "matmul/cube_task.h"
#include "report/snapshot.h"

namespace cubegroup::detail {

/// The most that UB holds on any chip.
inline constexpr size_t kStagedBytes = size_t{256} << 10;

/// An AIV's calls of products that it shares with the other AIVs of its block.
struct alignas(kCacheLineBytes) SharedCalls {
    std::atomic<uint64_t> made;        ///< A LaunchStamp.
    std::atomic<uint32_t> leftLaunch;  ///< The last launch whose kernel the AIV has returned from.
    std::atomic<uint32_t> changes;     ///< Grows with either.
};

struct alignas(kCacheLineBytes) CubeMailbox {
    std::atomic<uint32_t> posted;
    std::atomic<uint64_t> closed;  ///< A LaunchStamp of the sessions that the AIV has ended.
    std::array<CubeTask, 4> tasks;
    alignas(kCacheLineBytes) std::atomic<uint32_t> done;
    SharedCalls sharedCalls;

    /// The host, before a launch.
    void Clear() {
        posted.store(0, std::memory_order_relaxed);
        closed.store(0, std::memory_order_relaxed);
        done.store(0, std::memory_order_relaxed);
        sharedCalls.made.store(0, std::memory_order_relaxed);
        sharedCalls.leftLaunch.store(0, std::memory_order_relaxed);
    }
};

/// In shared memory. All zeroes is its initial state.
struct CubeServiceData {
    struct alignas(kCacheLineBytes) Bell {
        std::atomic<uint32_t> rings;  ///< Grows when one of the AIC's mailboxes changes.
    };
    std::array<Bell, kMaxAic> bells;
    std::array<CubeMailbox, kMaxAiv> mailboxes;
};

/// One AIV's copies of inputs in UB, where the sparse index never is. Only the pages that are used take memory.
using InputStages = std::array<std::array<std::byte, kStagedBytes>, kScaleRow + 1>;

/// In a core's process, its Device's mailboxes, and the stages of each AIV that the Device has.
extern CubeServiceData* gCubeService;
extern InputStages* gInputStages;

/// An AIV's.
inline int PairedAic() {
    return gCore.id.index / gCore.shape.aivsPerBlock;
}

inline CubeMailbox& MailboxOf(int aiv) {
    return gCubeService->mailboxes[static_cast<size_t>(aiv)];
}

inline std::byte* StageOfThisAiv(MatmulInput input) {
    return gInputStages[gCore.id.index][input].data();
}

/// A count that starts again in each launch, as a number that only grows.
inline uint64_t LaunchStamp(uint32_t count) {
    return uint64_t{gCore.launch} << 32 | count;
}

/// An AIV: hands a task to its AIC.
void PostCubeTask(const CubeTask& task, bool wait);

/// An AIV: has its AIC run the copy, and waits for it. The copy follows the AIV's earlier copies out.
void RequestCallbackCopy(const CallbackCopy& copy);

/// An AIV: waits until its AIC has done all that it was handed.
void AwaitCubeTasks();

/// Any core, when it has returned from the kernel.
void EndMatmulWork();

/// For the waits of kind CubeResult, CubeRequest and SharedProduct.
Explanation ExplainCubeWait(const Snapshot& snapshot, const LaunchShape& shape, const PublishedWait& wait);

}  // namespace cubegroup::detail
