#pragma once

#include <atomic>
#include <cstdint>

#include "ipc/wait.h"

namespace cubegroup::detail {

/// A lock for cores, in shared memory, for sections that never wait. Zero is unlocked. So is almost
/// any other value, so that what a kernel has written over a lock does not stop the next launch.
///
/// A core that dies holding it ends the launch, and the host then zeroes it with the rest of the shared state.
class SharedLock {
public:
    // NOLINTBEGIN(readability-identifier-naming): the standard's Lockable names
    void lock() {
        uint32_t expected = kFree;
        if (state_.compare_exchange_strong(expected, kHeld, std::memory_order_acquire)) {
            return;
        }
        while (IsTaken(state_.exchange(kContended, std::memory_order_acquire))) {
            gWaiter.Wait({&state_, Condition::Test::WordIsNot, kContended});
        }
    }

    void unlock() {
        if (state_.exchange(kFree, std::memory_order_release) == kContended) {
            gWaiter.Table().WakeAll(0, kCoreSlots, &state_);
        }
    }
    // NOLINTEND(readability-identifier-naming)

private:
    static constexpr uint32_t kFree = 0;
    static constexpr uint32_t kHeld = 0x6c0c4b01;
    static constexpr uint32_t kContended = 0x6c0c4b02;

    static bool IsTaken(uint32_t state) { return state == kHeld || state == kContended; }

    std::atomic<uint32_t> state_;
};

}  // namespace cubegroup::detail
