#include "ipc/placement.h"

#include <algorithm>
#include <vector>

namespace cubegroup::detail {
namespace {

bool gAskedForPin = false;

void SetPolicy(pid_t pid, int from, int to) {
    const sched_param none{};
    if (sched_getscheduler(pid) == from) {
        sched_setscheduler(pid, to, &none);
    }
}

/// Confines the process to the CPU with that ordinal in `allowed`.
bool Confine(pid_t pid, const cpu_set_t& allowed, int ordinal) {
    cpu_set_t one;
    CPU_ZERO(&one);
    int seen = 0;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &allowed) && seen++ == ordinal) {
            CPU_SET(cpu, &one);
        }
    }
    return sched_setaffinity(pid, sizeof(one), &one) == 0;
}

}  // namespace

PlacementData* gPlacement = nullptr;

void PlacementData::Initialise(bool enabled) {
    cpuCount = enabled && sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
}

void PlacementData::PinWithServer(int slot, int server, int servers) {
    if (gAskedForPin || cpuCount == 0 || servers < cpuCount || lifted.load(std::memory_order_relaxed)) {
        return;
    }
    gAskedForPin = true;
    const int ordinal = server % cpuCount;
    std::atomic<uint8_t>& current = pin[static_cast<size_t>(slot)];
    if (current.load(std::memory_order_relaxed) == ordinal + 1) {
        return;
    }
    if (Confine(0, allowed, ordinal)) {
        // A woken batch process does not preempt its waker, which can then finish its own batch of messages.
        SetPolicy(0, SCHED_OTHER, SCHED_BATCH);
        current.store(static_cast<uint8_t>(ordinal + 1), std::memory_order_relaxed);
    }
}

void PlacementData::EndLaunch(int slot) {
    if (!gAskedForPin) {
        Unpin(slot, 0);
    }
    gAskedForPin = false;
}

bool PlacementData::LiftIfUnbalanced(std::span<const Occupant> cores) {
    if (cpuCount < 2) {
        return false;
    }
    if (lifted.load(std::memory_order_relaxed)) {
        // A core may have been pinning itself just as the pins were lifted.
        for (const Occupant& core : cores) {
            Unpin(core.slot, core.pid);
        }
        return false;
    }
    std::vector<int> runnable(static_cast<size_t>(cpuCount) + 1);
    for (const Occupant& core : cores) {
        const int where = pin[static_cast<size_t>(core.slot)].load(std::memory_order_relaxed);
        runnable.at(static_cast<size_t>(where)) += core.runnable ? 1 : 0;
    }
    const auto [fewest, most] = std::minmax_element(runnable.begin() + 1, runnable.end());
    if (*fewest > 0 || *most < 2) {
        return false;
    }
    lifted.store(true, std::memory_order_relaxed);
    // The kernel is slow to move processes that ran a moment ago, so every other one in the queue is moved here.
    int queued = 0;
    for (const Occupant& core : cores) {
        const bool queues = core.runnable && pin[static_cast<size_t>(core.slot)].load(std::memory_order_relaxed) ==
                                                 most - runnable.begin();
        Unpin(core.slot, core.pid);  // First, since a pinned core's neighbours wake it with no fence.
        if (queues && ++queued % 2 == 0) {
            Confine(core.pid, allowed, static_cast<int>(fewest - runnable.begin()) - 1);
            sched_setaffinity(core.pid, sizeof(allowed), &allowed);
        }
    }
    return true;
}

void PlacementData::Unpin(int slot, pid_t pid) {
    std::atomic<uint8_t>& current = pin[static_cast<size_t>(slot)];
    if (current.load(std::memory_order_relaxed) != 0) {
        current.store(0, std::memory_order_relaxed);
        SetPolicy(pid, SCHED_BATCH, SCHED_OTHER);
        sched_setaffinity(pid, sizeof(allowed), &allowed);
    }
}

}  // namespace cubegroup::detail
