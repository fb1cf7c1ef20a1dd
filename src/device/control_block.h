// Everything that a Device's processes share, apart from GM and the local stores.
#pragma once

#include <array>
#include <atomic>
#include <boost/lockfree/spsc_queue.hpp>

#include "core/core.h"
#include "cubegroup/device/kernel_call.h"
#include "group/group_data.h"
#include "ipc/placement.h"
#include "ipc/scheduler.h"
#include "matmul/cube_service.h"
#include "memory/gm_access.h"
#include "report/core_record.h"
#include "report/findings.h"
#include "sync/sync_data.h"

namespace cubegroup::detail {

/// "Run this kernel." Its arguments are in ControlBlock::closure.
struct LaunchCommand {
    uint32_t launch;
    LaunchShape shape;
    KernelEntry entry;
    uint8_t* systemWorkspace;
};

/// Between the host and one core.
struct alignas(kCacheLineBytes) CoreChannel {
    /// With a fixed capacity it holds no pointer, so it works in shared memory.
    using Ring = boost::lockfree::spsc_queue<LaunchCommand, boost::lockfree::capacity<2>>;

    Ring commands;
    std::atomic<uint32_t> sent;  ///< Commands pushed; the core sleeps on it.
    alignas(kCacheLineBytes) std::atomic<uint32_t> begunLaunch;
    std::atomic<uint32_t> endedLaunch;
};

/// It lives in zeroed, sparse memory and is never constructed as a whole, so that what a Device does not use costs
/// nothing. Zero is each part's initial state, but for `placement` and each channel's ring.
struct ControlBlock {
    PlacementData placement;  // Every message reads it and the start of `waits`, so they share a page.
    WaitTable waits;
    alignas(kCacheLineBytes) std::atomic<uint32_t> coresRunning;
    alignas(kCacheLineBytes) SharedLock output;
    alignas(kCacheLineBytes) std::array<std::byte, kMaxArgumentBytes> closure;
    std::array<CoreChannel, kCoreSlots> channels;
    RecordTable records;
    AtomicLocks atomicLocks;
    CubeServiceData cubeService;
    GroupTable groups;
    SyncTable sync;
    ScheduleData schedule;
    FindingTable findings;

    CoreChannel& Channel(int slot) { return channels[static_cast<size_t>(slot)]; }
    CoreRecord& Record(int slot) { return records.cores[static_cast<size_t>(slot)]; }
};

}  // namespace cubegroup::detail
