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
#include <span>

#include "base/slot.h"

namespace cubegroup::detail {

/// The CPUs that a Device's cores may pin themselves to. Each process has a copy of its own.
struct AllowedCpus {
    /// The calling thread's affinity mask, which the cores inherit; none if `pins` is false.
    static AllowedCpus Inherited(bool pins);

    cpu_set_t set{};
    int count = 0;
};

/// In shared memory. All zeroes is its initial state.
struct PlacementData {
    std::atomic<uint8_t> lifted;  ///< Not 0 once the host has lifted this launch's pins.
    /// 1 + the ordinal of the core's CPU among the allowed ones; 0 if it is not pinned.
    std::array<std::atomic<uint8_t>, kCoreSlots> pin;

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

    /// The host: lifts the pins if one CPU has nothing to run while cores queue for another.
    void LiftIfUnbalanced(const AllowedCpus& cpus, std::span<const Occupant> cores);

private:
    int PinOf(int slot) const { return pin[static_cast<size_t>(slot)].load(std::memory_order_relaxed); }
    void Unpin(const AllowedCpus& cpus, int slot, pid_t pid);
};

/// In a core's process, its Device's placement and CPUs.
extern PlacementData* gPlacement;
extern AllowedCpus gAllowedCpus;

}  // namespace cubegroup::detail
