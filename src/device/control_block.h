// Everything that a Device's processes share, apart from GM and the local stores.
#pragma once

#include <array>
#include <atomic>
#include <span>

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

/// "Run this kernel." Its arguments are in CommandBlock::closure.
struct LaunchCommand {
    uint32_t launch;
    LaunchShape shape;
    KernelEntry entry;
    uint8_t* systemWorkspace;
};

/// What the host tells the cores. It is read-only in them.
struct CommandBlock {
    std::array<std::atomic<uint32_t>, kCoreSlots> sent;  ///< Counts each core's commands. An idle core sleeps on it.
    LaunchCommand command;
    alignas(kCacheLineBytes) std::array<std::byte, kMaxArgumentBytes> closure;
};

/// The launches that one core has last begun and ended.
struct alignas(kCacheLineBytes) CoreProgress {
    std::atomic<uint32_t> begunLaunch;
    std::atomic<uint32_t> endedLaunch;
};

/// What the cores write. It lives in zeroed, sparse memory and is never constructed as a whole, so that what a Device
/// does not use costs nothing. Zero is each part's initial state.
struct ControlBlock {
    PlacementData placement;  // Every message reads it and the start of `waits`, so they share a page.
    WaitTable waits;
    alignas(kCacheLineBytes) std::atomic<uint32_t> coresRunning;
    alignas(kCacheLineBytes) SharedLock output;
    std::array<CoreProgress, kCoreSlots> progress;
    RecordTable records;
    AtomicLocks atomicLocks;
    CubeServiceData cubeService;
    GroupTable groups;
    SyncTable sync;
    ScheduleData schedule;
    FindingTable findings;

    CoreProgress& Progress(int slot) { return progress[static_cast<size_t>(slot)]; }
    CoreRecord& Record(int slot) { return records.cores[static_cast<size_t>(slot)]; }

    /// The host, while no core runs: sets all that the launch reads before it writes. The last kernel may have
    /// written anywhere here and still have returned.
    void PrepareLaunch(const LaunchShape& shape, std::span<const int> slots);
};

}  // namespace cubegroup::detail
