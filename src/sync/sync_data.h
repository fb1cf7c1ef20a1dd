// What the cores of a launch share for cross-core flags and SyncAll.
#pragma once

#include <array>
#include <atomic>

#include "core/core.h"
#include "cubegroup/report/report.h"
#include "ipc/shared_lock.h"
#include "report/snapshot.h"

namespace cubegroup::detail {

inline constexpr int kFlagIds = 16;
inline constexpr uint32_t kMostUnconsumedSets = 15;

/// One flag of one core. An AIC has sixteen more, for its second AIV in mode 4.
struct FlagData {
    std::array<uint32_t, 4> sets;     ///< This core's own, in modes 0, 1, 2 and 4.
    std::atomic<uint32_t> delivered;  ///< Grows when every sender has set.
    std::atomic<uint32_t> taken;
    SourceLine setAt;  ///< This core's latest set.
};

/// A barrier among the first so many cores.
struct SyncAllData {
    std::atomic<uint32_t> arrivals;
    std::array<uint32_t, kCoreSlots> rounds;  ///< That each core has arrived in.
};

/// In shared memory. The first core that needs it in a launch clears it.
struct SyncTable {
    SharedLock lock;
    std::atomic<uint32_t> launch;

    struct State {
        std::array<std::array<FlagData, 2 * kFlagIds>, kCoreSlots> flags;
        std::atomic<bool> usesSyncAll;  ///< In hardware, where it takes flags of its own.
        SyncAllData everyCore;
        SyncAllData everyAiv;
        std::array<SyncAllData, kMaxAiv + 1> throughGm;  ///< By the number of AIVs.
    } state;

    FlagData& Flag(int slot, int id) { return state.flags[static_cast<size_t>(slot)][static_cast<size_t>(id)]; }
    const FlagData& Flag(int slot, int id) const {
        return state.flags[static_cast<size_t>(slot)][static_cast<size_t>(id)];
    }
};

/// In a core's process, its Device's table.
extern SyncTable* gSync;

/// Begins a call that synchronises cores: faults if the launch's blocks do not all run at once.
void BeginCrossCoreCall(const char* call, SourceLine at);

/// For the waits of kind CrossCoreFlag.
Explanation ExplainFlagWait(const SyncTable& table, const LaunchShape& shape, int slot, const PublishedWait& wait);

/// For the waits of kind SyncAll and BlockSignal.
Explanation ExplainSyncWait(const Snapshot& snapshot, const PublishedWait& wait);

/// The host, after a checked launch: `flag-unpaired` for a set that no one waited for, or one on SyncAll's own flags.
std::optional<Report> FindUnpairedFlag(const SyncTable& table, const LaunchShape& shape, uint32_t launch);

}  // namespace cubegroup::detail
