#pragma once

#include "sync/sync_data.h"

namespace cubegroup::detail {

/// The `detail` of a BlockSignal wait in WaitPreBlock.
inline constexpr int kWaitForTurn = 1;

Explanation ExplainWaitForTurn(const WaitReason& reason);

}  // namespace cubegroup::detail
