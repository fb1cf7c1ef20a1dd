// Seeded schedules: one core runs at a time, and a seed decides which.
//
// The strategy is PCT (Burckhardt and others, "A randomized scheduler with probabilistic guarantees of finding bugs",
// 2010). Each core has a random priority, the highest that can run does, and at a few random steps the running core
// drops to the bottom. PCT draws those steps evenly from the length of the run, which is not known here, so they are
// drawn evenly in the logarithm. The running core makes each choice and hands over the turn.
#pragma once

#include <array>
#include <atomic>
#include <span>

#include "ipc/wait.h"

namespace cubegroup::detail {

/// In shared memory. Only the core whose turn it is uses it, apart from `turns`.
struct ScheduleData {
    /// The host, before a launch.
    void Plan(uint64_t seed, std::span<const int> slots);

    std::array<std::atomic<uint32_t>, kCoreSlots> turns;  ///< 1 when it is that core's.
    std::array<uint8_t, kCoreSlots> order;                ///< The cores that have not ended, highest priority first.
    size_t live;
    uint64_t steps;
    uint64_t stepsInTurn;
    std::array<uint64_t, 3> demotions;  ///< The steps at which the running core drops.
};

/// One core's side.
class Scheduler {
public:
    Scheduler(ScheduleData& data, const WaitTable& waits, int slot) : data_(data), waits_(waits), slot_(slot) {}

    void AwaitTurn();
    /// A point at which another core may go on. If this one has published a wait, returns only once that holds.
    void Step();
    /// The same for a core that polls: every other that can run comes first.
    void GiveWay();
    void End();

private:
    void Demote();
    /// Returns whether the turn stays with this core.
    bool PassTurn();

    ScheduleData& data_;
    const WaitTable& waits_;
    int slot_;
};

}  // namespace cubegroup::detail
