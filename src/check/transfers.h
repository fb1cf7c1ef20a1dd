// The rules on copies and matmul tiles, which bypass the data cache.
#pragma once

#include "check/shadow.h"

namespace cubegroup::detail {

/// Before a transfer: checks it against each line's traces, and leaves its own. `what` names the data.
void CheckTransfer(History& history, Shadow& shadow, const Region& region, Access access, const char* what);

/// After a read that is small enough to be a poll: orders this core after the writes that it may have seen.
void JoinSignals(History& history, Shadow& shadow, const Region& region);

}  // namespace cubegroup::detail
