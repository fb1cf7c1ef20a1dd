#include "ipc/scheduler.h"

#include <linux/futex.h>
#include <unistd.h>

#include <algorithm>
#include <random>

namespace cubegroup::detail {
namespace {

/// A core that polls with copies looks like one that works, so no turn lasts longer than this.
constexpr uint64_t kMostStepsInTurn = 4096;

}  // namespace

// Only the engine's own output is used: the standard fixes that, and not its distributions or its shuffle.
void ScheduleData::Plan(uint64_t seed, std::span<const int> slots) {
    std::mt19937_64 engine(seed);
    live = slots.size();
    for (size_t index = 0; index < live; ++index) {
        order[index] = static_cast<uint8_t>(slots[index]);
        std::swap(order[index], order[engine() % (index + 1)]);
        turns[static_cast<size_t>(slots[index])].store(0, std::memory_order_relaxed);
    }
    steps = stepsInTurn = 0;
    const uint64_t octaves = std::array<uint64_t, 3>{5, 10, 20}[engine() % 3];
    const uint64_t used = engine() % (demotions.size() + 1);
    for (size_t index = 0; index < demotions.size(); ++index) {
        const uint64_t octave = uint64_t{1} << engine() % octaves;
        demotions[index] = index < used ? octave + engine() % octave : 0;
    }
    turns[order[0]].store(1, std::memory_order_release);
}

void Scheduler::AwaitTurn() {
    std::atomic<uint32_t>& turn = data_.turns[static_cast<size_t>(slot_)];
    while (turn.load(std::memory_order_acquire) == 0) {
        syscall(SYS_futex, &turn, FUTEX_WAIT, 0, nullptr, nullptr, 0);
    }
}

void Scheduler::Demote() {
    const auto end = data_.order.begin() + data_.live;
    const auto own = std::find(data_.order.begin(), end, slot_);
    std::rotate(own, own + 1, end);
    data_.stepsInTurn = 0;
}

// If no core can run, no one gets the turn, and the supervisor finds the deadlock from the published waits.
bool Scheduler::PassTurn() {
    const auto end = data_.order.begin() + data_.live;
    const auto next = std::find_if(data_.order.begin(), end, [this](int slot) {
        const std::optional<PublishedWait> wait = waits_.Read(slot);
        return !wait || wait->reason.kind == WaitKind::Runtime || wait->condition.Holds();
    });
    if (next != end && *next == slot_) {
        return true;
    }
    data_.stepsInTurn = 0;
    data_.turns[static_cast<size_t>(slot_)].store(0, std::memory_order_relaxed);
    if (next != end) {
        std::atomic<uint32_t>& turn = data_.turns[*next];
        turn.store(1, std::memory_order_release);
        syscall(SYS_futex, &turn, FUTEX_WAKE, 1, nullptr, nullptr, 0);
    }
    return false;
}

void Scheduler::Step() {
    ++data_.steps;
    if (std::count(data_.demotions.begin(), data_.demotions.end(), data_.steps) > 0 ||
        ++data_.stepsInTurn > kMostStepsInTurn) {
        Demote();
    }
    if (!PassTurn()) {
        AwaitTurn();
    }
}

void Scheduler::GiveWay() {
    Demote();
    Step();
}

void Scheduler::End() {
    Demote();
    --data_.live;
    PassTurn();
}

}  // namespace cubegroup::detail
