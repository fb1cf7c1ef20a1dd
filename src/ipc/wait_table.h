// The shared side of waiting: where each process sleeps, what it has published, and how another wakes it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "base/slot.h"
#include "ipc/checksummed.h"
#include "ipc/condition.h"

namespace cubegroup::detail {

/// One process's place to sleep.
struct alignas(kCacheLineBytes) WaiterData {
    std::atomic<uint32_t> futex;
    std::atomic<uint32_t> sequence;  ///< Odd while `wait` is published.
    Checksummed<PublishedWait> wait;
};

/// What the cores on one CPU know of it. It only tunes how they wait, so a race on it does no harm.
struct alignas(kCacheLineBytes) CpuYieldState {
    std::atomic<uint64_t> lastYield;  ///< When one of them last gave the CPU away, in RoughNanoseconds.
    std::atomic<uint64_t>
        backoffEnd;  ///< None of them yields until then, because a yield lately lost the CPU for long.
    std::atomic<uint64_t> backoffLength;
};

inline constexpr int kHostSlot = kCoreSlots;

/// The waiters of one Device, in shared memory. All zeroes is its initial state.
struct WaitTable {
    // Every message reads these two, so they share a page.
    std::array<std::atomic<const void*>, kCoreSlots + 1> sleepsOn;  ///< The awaited word, while a wake-up is wanted.
    std::array<CpuYieldState, 256> cpus;

    std::array<WaiterData, kCoreSlots + 1> waiters;

    /// Any process, after it has changed `word`: wakes `slot` if it sleeps on that very word.
    void Wake(int slot, const void* word) {
        std::atomic_thread_fence(std::memory_order_seq_cst);
        WakeAfterFence(slot, word);
    }

    /// Like Wake, without the fence, for a core that is pinned to the caller's CPU: it can only run after a context
    /// switch, which is a fence. If a pin changes just then and the wake-up is missed, the supervisor makes up for it.
    void WakeNeighbour(int slot, const void* word) {
        std::atomic_signal_fence(std::memory_order_seq_cst);
        WakeAfterFence(slot, word);
    }

    /// Likewise for `count` slots.
    void WakeAll(int firstSlot, int count, const void* word) {
        std::atomic_thread_fence(std::memory_order_seq_cst);
        for (int slot = firstSlot; slot < firstSlot + count; ++slot) {
            WakeAfterFence(slot, word);
        }
    }

    /// Wakes `slot` whatever the table says of it. If its wait is not over, it publishes that again and sleeps on.
    void Interrupt(int slot);

    /// The wait that `slot` is in, if it has published one and no stray store has changed it.
    std::optional<PublishedWait> Read(int slot) const;

private:
    void WakeAfterFence(int slot, const void* word) {
        if (sleepsOn[static_cast<size_t>(slot)].load(std::memory_order_relaxed) == word) [[unlikely]] {
            WakeSleeper(slot, word);
        }
    }

    void WakeSleeper(int slot, const void* word);
};

}  // namespace cubegroup::detail
