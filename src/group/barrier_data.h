// A GroupBarrier's state, which lives in the user's workspace so that a launch leaves it dirty, as on the chip.
#pragma once

#include <atomic>
#include <cstdint>

#include "cubegroup/base/chip.h"

namespace cubegroup::detail {

/// One arriver or one waiter.
struct alignas(kCacheLineBytes) BarrierParty {
    std::atomic<uint32_t> rounds;  ///< That it has signalled, or passed.
    std::atomic<int32_t> aiv;      ///< 1 + the AIV that last used this index; 0 if none has.
};

/// The workspace is an array of these.
struct alignas(512) BarrierCell {
    BarrierParty arriver;
    BarrierParty waiter;

    // In the first cell only.
    alignas(kCacheLineBytes) std::atomic<uint64_t> stamp;  ///< Names the launch that found the workspace zero.
    uint32_t arrivers;
    uint32_t waiters;
};
static_assert(sizeof(BarrierCell) == 512);

}  // namespace cubegroup::detail
