// Which CPU a core runs on.
//
// When cores outnumber CPUs, a message costs a context switch, and it is cheapest if a server and its clients share a
// CPU. So they pin themselves together, if there are enough servers to give every CPU one. Pins can strand a CPU when
// loads are uneven; the host looks for that and lifts them for the rest of the launch.
#pragma once

#include <sched.h>
#include <sys/types.h>

#include <array>
#include <atomic>
#include <chrono>
#include <optional>
#include <span>

#include "base/slot.h"

namespace cubegroup::detail {

/// In shared memory.
struct PlacementData {
    cpu_set_t allowed;         ///< The affinity mask that the cores inherit.
    int cpuCount;              ///< In `allowed`; 0 if pinning is off.
    std::atomic<bool> lifted;  ///< For this launch.
    std::array<std::atomic<uint8_t>, kCoreSlots>
        pin;  ///< 1 + the ordinal of the core's CPU in `allowed`; 0 if unpinned.

    /// The host, before it forks any core.
    void Initialise(bool enabled);

    bool ShareCpu(int slot, int other) const {
        const uint8_t where = pin[static_cast<size_t>(slot)].load(std::memory_order_relaxed);
        return where != 0 && where == pin[static_cast<size_t>(other)].load(std::memory_order_relaxed);
    }

    /// A core: joins the CPU of server number `server`, if `servers` of them make pinning worthwhile.
    void PinWithServer(int slot, int server, int servers);

    /// A core, at the end of a launch: drops a pin that the launch did not ask for. Others stay, to save system calls.
    void EndLaunch(int slot);

    struct Occupant {
        int slot;
        pid_t pid;
        bool runnable;
    };

    /// The host: lifts the pins if one CPU has nothing to run while cores queue for another. Returns whether it has
    /// just done so.
    bool LiftIfUnbalanced(std::span<const Occupant> cores);

private:
    void Unpin(int slot, pid_t pid);
};

/// The host's memory of the kernel whose pins were last lifted early. A short launch spends much of its time before the
/// host first looks, so that kernel's next launches start with no pins. Kernels with the same types of arguments may
/// count as one.
class PinHistory {
public:
    /// Once for each launch.
    bool StartsUnpinned(const void* kernel) {
        const bool unpinned = kernel == kernel_ && launchesLeft_ > 0;
        launchesLeft_ -= unpinned ? 1 : 0;
        return unpinned;
    }

    /// A launch has ended. A long one can afford to wait for the host's look, and gains from its pins until then.
    void Note(const void* kernel, std::chrono::nanoseconds length,
              std::optional<std::chrono::nanoseconds> liftedAfter) {
        if (length >= kShortLaunch) {
            launchesLeft_ = kernel == kernel_ ? 0 : launchesLeft_;
        } else if (liftedAfter && 3 * *liftedAfter < 2 * length) {
            kernel_ = kernel;
            launchesLeft_ = kLaunchesBeforeRetry;
        }
    }

private:
    static constexpr std::chrono::milliseconds kShortLaunch{8};
    static constexpr int kLaunchesBeforeRetry = 32;

    const void* kernel_ = nullptr;
    int launchesLeft_ = 0;
};

/// In a core's process, its Device's placement.
extern PlacementData* gPlacement;

}  // namespace cubegroup::detail
