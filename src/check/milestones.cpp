#include "check/milestones.h"

#include "check/history.h"

namespace cubegroup::detail {
namespace {

MilestoneData* gMilestones = nullptr;
History* gMilestoneHistory = nullptr;

uint32_t& LastEventBefore(const Milestone& milestone) {
    auto& series = gMilestones->at(static_cast<size_t>(milestone.slot)).at(milestone.series);
    return series[milestone.number % series.size()];
}

bool IsAfter(Stamp latestKnown, const Milestone& milestone) {
    return latestKnown.number > LastEventBefore(milestone) || !gMilestoneHistory->Complete();
}

}  // namespace

void AttachMilestones(MilestoneData& data, History& history) {
    gMilestones = &data;
    gMilestoneHistory = &history;
}

void Pass(const Milestone& milestone) {
    LastEventBefore(milestone) = gMilestoneHistory->LatestOf(gCore.slot).number;
}

bool Follows(const Milestone& milestone) {
    return IsAfter(gMilestoneHistory->LatestOf(milestone.slot), milestone);
}

bool RoundFollows(SyncRound round, const Milestone& milestone) {
    return IsAfter(gMilestoneHistory->LatestIn(round, milestone.slot), milestone);
}

}  // namespace cubegroup::detail
