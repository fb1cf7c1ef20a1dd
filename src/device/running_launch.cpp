#include "device/running_launch.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "report/corrupted_state.h"

namespace cubegroup::detail {
namespace {

constexpr std::chrono::milliseconds kSettleTime{100};

/// A core that is Blocked here has published a wait, whose condition has not been tested yet.
CoreStatus ReadStatus(const RunningLaunch& launch, const Snapshot& snapshot, int slot) {
    ControlBlock& control = launch.Control();
    const std::optional<PublishedWait> wait = control.waits.Read(slot);
    if (launch.pool.Pid(slot) == 0 || control.Record(slot).HasFault()) {
        return {CoreState::Dead, {}};
    }
    if (control.Progress(slot).endedLaunch.load(std::memory_order_acquire) == launch.command.launch ||
        (wait && launch.pool.IsIdleWait(slot, wait->condition))) {
        return {CoreState::Ended, {}};
    }
    if (wait && snapshot.IsShared(wait->condition.word)) {
        return {CoreState::Blocked, *wait};
    }
    return {CoreState::Running, {}};
}

}  // namespace

bool RunningLaunch::HasEnded() const {
    if (Control().coresRunning.load(std::memory_order_acquire) != 0) {
        return false;
    }
    for (const int slot : slots) {
        RequireIntact(Control().Progress(slot).endedLaunch.load(std::memory_order_acquire) == command.launch,
                      "the count of running cores");
    }
    return true;
}

bool RunningLaunch::HasFault() const {
    return std::any_of(slots.begin(), slots.end(), [this](int slot) { return Control().Record(slot).HasFault(); });
}

bool RunningLaunch::IsIdle(int slot) const {
    const std::optional<PublishedWait> wait = Control().waits.Read(slot);
    return wait && pool.IsIdleWait(slot, wait->condition);
}

// The proof is a double collect. A core in a published wait writes nothing, so if every core was in the same wait
// before and after its condition tested false, then no condition can ever become true.
Snapshot RunningLaunch::TakeSnapshot() const {
    WaitTable& waits = Control().waits;
    Snapshot snapshot;
    snapshot.launched = slots;
    snapshot.sharedMemory = pool.SharedMemory();
    for (const int slot : slots) {
        snapshot.cores.at(static_cast<size_t>(slot)) = ReadStatus(*this, snapshot, slot);
    }
    for (const int slot : slots) {
        CoreStatus& status = snapshot.cores.at(static_cast<size_t>(slot));
        if (status.state == CoreState::Blocked && status.wait.condition.Holds()) {
            status.state = CoreState::Running;
            // A kernel that changes the word with a store of its own wakes no one.
            waits.Wake(slot, status.wait.condition.word);
        }
    }
    snapshot.frozen = true;
    for (const int slot : slots) {
        CoreStatus& status = snapshot.cores.at(static_cast<size_t>(slot));
        if (status.state == CoreState::Blocked) {
            const std::optional<PublishedWait> again = waits.Read(slot);
            if (!again || again->sequence != status.wait.sequence) {
                status.state = CoreState::Running;
            }
        }
        snapshot.frozen = snapshot.frozen && status.state != CoreState::Running;
    }
    return snapshot;
}

Snapshot RunningLaunch::Settle() const {
    const auto deadline = std::chrono::steady_clock::now() + kSettleTime;
    Snapshot snapshot = TakeSnapshot();
    while (!snapshot.frozen && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        snapshot = TakeSnapshot();
    }
    return snapshot;
}

}  // namespace cubegroup::detail
