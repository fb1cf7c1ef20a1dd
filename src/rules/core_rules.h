// The rules of a checked build that hold within one core. Each is an observer, in a file of its own.
#pragma once

#include <memory>

#include "core/observer.h"

namespace cubegroup::detail {

class PipeOrder;

/// False if every one of the bytes of GM has been written. Otherwise sets `unwritten[i]` to 0xff or 0 for each.
using UnwrittenGmFinder = bool (*)(const std::byte* start, size_t bytes, uint8_t* unwritten);

std::unique_ptr<Observer> MakeAlignmentRule();
std::unique_ptr<Observer> MakeChipLimitsRule();
std::unique_ptr<Observer> MakeCubeOrder(PipeOrder& order);
std::unique_ptr<Observer> MakePipeRaceRule(PipeOrder& order);
std::unique_ptr<Observer> MakeQueueAdvice();
std::unique_ptr<Observer> MakeStatedBoundsRule();
std::unique_ptr<Observer> MakeTransferAdvice();
std::unique_ptr<Observer> MakeUnwrittenDataRule(UnwrittenGmFinder findInGm);

/// Adds those that are not turned off to the core's observers.
void AttachCoreRules(UnwrittenGmFinder findInGm);

/// For a report: bytes of GM or of a local store, with the line that made their buffer.
std::string DescribeData(const std::byte* start, size_t bytes);

}  // namespace cubegroup::detail
