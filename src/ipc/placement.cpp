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
AllowedCpus gAllowedCpus;

AllowedCpus AllowedCpus::Inherited(bool pins) {
    AllowedCpus cpus;
    if (pins && sched_getaffinity(0, sizeof(cpus.set), &cpus.set) == 0) {
        cpus.count = CPU_COUNT(&cpus.set);
    }
    return cpus;
}

void PlacementData::PinWithServer(int slot, int server, int servers) {
    const AllowedCpus& cpus = gAllowedCpus;
    if (gAskedForPin || cpus.count == 0 || servers < cpus.count || lifted.load(std::memory_order_relaxed) != 0) {
        return;
    }
    gAskedForPin = true;
    const int ordinal = server % cpus.count;
    if (PinOf(slot) != ordinal + 1 && Confine(0, cpus.set, ordinal)) {
        // A woken batch process does not preempt its waker, which can then finish its own batch of messages.
        SetPolicy(0, SCHED_OTHER, SCHED_BATCH);
        pin[static_cast<size_t>(slot)].store(static_cast<uint8_t>(ordinal + 1), std::memory_order_relaxed);
    }
}

void PlacementData::EndLaunch(int slot) {
    if (!gAskedForPin) {
        Unpin(gAllowedCpus, slot, 0);
    }
    gAskedForPin = false;
}

void PlacementData::LiftIfUnbalanced(const AllowedCpus& cpus, std::span<const Occupant> cores) {
    if (cpus.count < 2) {
        return;
    }
    if (lifted.load(std::memory_order_relaxed) != 0) {
        // A core may have been pinning itself just as the pins were lifted.
        for (const Occupant& core : cores) {
            Unpin(cpus, core.slot, core.pid);
        }
        return;
    }
    std::vector<int> runnable(static_cast<size_t>(cpus.count));
    for (const Occupant& core : cores) {
        if (const int ordinal = PinOf(core.slot) - 1; core.runnable && ordinal >= 0 && ordinal < cpus.count) {
            ++runnable[static_cast<size_t>(ordinal)];
        }
    }
    const auto [fewest, most] = std::minmax_element(runnable.begin(), runnable.end());
    if (*fewest > 0 || *most < 2) {
        return;
    }
    lifted.store(1, std::memory_order_relaxed);
    const auto idleCpu = static_cast<int>(fewest - runnable.begin());
    const auto busiestCpu = static_cast<int>(most - runnable.begin());
    // Linux is slow to move processes that ran a moment ago, so every other one in the queue is moved here.
    int queued = 0;
    for (const Occupant& core : cores) {
        const bool queues = core.runnable && PinOf(core.slot) == busiestCpu + 1;
        Unpin(cpus, core.slot, core.pid);  // First, since a pinned core's neighbours wake it with no fence.
        if (queues && ++queued % 2 == 0) {
            Confine(core.pid, cpus.set, idleCpu);
            sched_setaffinity(core.pid, sizeof(cpus.set), &cpus.set);
        }
    }
}

void PlacementData::Unpin(const AllowedCpus& cpus, int slot, pid_t pid) {
    if (PinOf(slot) != 0) {
        pin[static_cast<size_t>(slot)].store(0, std::memory_order_relaxed);
        SetPolicy(pid, SCHED_BATCH, SCHED_OTHER);
        sched_setaffinity(pid, sizeof(cpus.set), &cpus.set);
    }
}

}  // namespace cubegroup::detail
