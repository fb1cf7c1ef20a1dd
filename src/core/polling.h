#pragma once

#include "ipc/wait.h"
#include "report/core_record.h"

namespace cubegroup::detail {

/// Marks a call that a user's own loop may repeat while it waits for `address` to change.
inline void NotePoll(const void* address) {
    gWaiter.Poll(address, gRecord->progress.load(std::memory_order_relaxed));
}

}  // namespace cubegroup::detail
