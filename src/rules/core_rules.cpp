#include "rules/core_rules.h"

#include "core/core.h"
#include "report/findings.h"
#include "rules/pipe_order.h"

namespace cubegroup::detail {

void AttachCoreRules(UnwrittenGmFinder findInGm) {
    auto& observers = gCore.observers;
    observers.push_back(MakeAlignmentRule());
    observers.push_back(MakeChipLimitsRule());
    observers.push_back(MakeStatedBoundsRule());
    auto order = std::make_unique<PipeOrder>();
    gPipeOrder = order.get();
    observers.push_back(MakeCubeOrder(*order));
    if (Checks(CheckedRule::PipeRace)) {
        observers.push_back(MakePipeRaceRule(*order));
    }
    observers.push_back(std::move(order));
    if (Checks(CheckedRule::UninitializedRead)) {
        observers.push_back(MakeUnwrittenDataRule(findInGm));
    }
    if (Checks(CheckedRule::SmallTransfer) || Checks(CheckedRule::GmAlignment)) {
        observers.push_back(MakeTransferAdvice());
    }
    if (Checks(CheckedRule::QueueDepth)) {
        observers.push_back(MakeQueueAdvice());
    }
}

std::string DescribeData(const std::byte* start, size_t bytes) {
    const std::optional<Allocation> allocation = gGm.map.Find(start);
    if (!allocation) {
        return gCore.memory.Describe(start, bytes);
    }
    const auto first = static_cast<size_t>(start - allocation->start);
    return fmt::format("bytes {} to {} of a GM allocation of {}", first, first + bytes - 1, allocation->bytes);
}

}  // namespace cubegroup::detail
