// The host's reading of cores that are blocked on queues and barriers.
#pragma once

#include <optional>

#include "cubegroup/report/report.h"
#include "group/group_data.h"
#include "report/snapshot.h"

namespace cubegroup::detail {

/// For the waits of kind ServerEntry, MergedEntry and ClientEntry.
Explanation ExplainQueueWait(const GroupTable& table, const Snapshot& snapshot, const PublishedWait& wait);

/// For the waits of kind BarrierArrivers and BarrierWaiters.
Explanation ExplainBarrierWait(const Snapshot& snapshot, const PublishedWait& wait);

/// A broken protocol rule that the waits prove, if there is one. It comes before the deadlock that it leads to.
std::optional<Report> FindQueueFault(const GroupTable& table, const Snapshot& snapshot);

}  // namespace cubegroup::detail
