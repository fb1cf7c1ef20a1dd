#pragma once

#include <array>

#include "ipc/shared_lock.h"

namespace cubegroup::detail {

/// The locks that make atomic updates of GM atomic, in shared memory. Each guards the granules that hash to it.
struct AtomicLocks {
    struct alignas(kCacheLineBytes) Stripe {
        SharedLock lock;
    };
    std::array<Stripe, 128> stripes;
};

}  // namespace cubegroup::detail
