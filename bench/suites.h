#pragma once

#include "comparison.h"
#include "queue_rig.h"

namespace cubegroup::bench {

/// One topology beside its peers.
void CompareQueues(Session& session, const Topology& topology);

void RunQueueSuite(Session& session);
void RunMatmulSuite(Session& session);
void RunLaunchSuite(Session& session);
void RunDispatchSuite(Session& session);
void RunCheckedSuite(Session& session);

}  // namespace cubegroup::bench
