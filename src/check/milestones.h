// Lets a rule outside this part ask whether one core's call happens before what another does.
//
// A *milestone* is the n-th call of some series on one core, such as its waits for one flag. The latest 32 of a series
// are kept. Only a checked core may call these functions.
#pragma once

#include <array>
#include <cstdint>

#include "base/slot.h"
#include "core/observer.h"

namespace cubegroup::detail {

class History;

struct Milestone {
    static constexpr size_t kSeries = 160;

    int slot;
    size_t series;
    uint32_t number;
};

/// In sparse shared memory: for each milestone, the number of its core's last event before it.
using MilestoneData = std::array<std::array<std::array<uint32_t, 32>, Milestone::kSeries>, kCoreSlots>;

void AttachMilestones(MilestoneData& data, History& history);

/// This core passes one of its own. That must come before whatever tells other cores of the call.
void Pass(const Milestone& milestone);

/// For a milestone that has been passed: whether this core, or a round's releases together, follow it on any schedule.
/// True if checking is incomplete.
bool Follows(const Milestone& milestone);
bool RoundFollows(SyncRound round, const Milestone& milestone);

}  // namespace cubegroup::detail
