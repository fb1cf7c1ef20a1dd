#include "ipc/wait.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "ipc/scheduler.h"

namespace cubegroup::detail {
namespace {

constexpr int kSpinPauses = 64;
constexpr uint32_t kYieldsToResetBackoff = 256;
constexpr uint64_t kShortestBackoffNanoseconds = 1'000'000;
constexpr uint64_t kLongestBackoffNanoseconds = 256'000'000;

}  // namespace

Waiter gWaiter;

void Waiter::FindCpu() {
    cpu_ = &table_->cpus[static_cast<size_t>(sched_getcpu()) % table_->cpus.size()];
}

// The yield from `start` to `end` lost the CPU. If few yields have gone well since the last back-off, the next is
// longer.
void Waiter::BackOff(uint64_t start, uint64_t end) {
    FindCpu();
    const bool recurs = std::exchange(yieldsSinceBackoff_, 0) < kYieldsToResetBackoff;
    if (cpu_->backoffEnd.load(std::memory_order_relaxed) > start) {
        return;  // Another core on this CPU has seen the same delay.
    }
    const uint64_t last = cpu_->backoffLength.load(std::memory_order_relaxed);
    const uint64_t length = std::clamp(recurs ? 4 * last : 0, kShortestBackoffNanoseconds, kLongestBackoffNanoseconds);
    cpu_->backoffLength.store(length, std::memory_order_relaxed);
    cpu_->backoffEnd.store(end + length, std::memory_order_relaxed);
}

bool Waiter::Spin(Condition condition) {
    for (int pause = 0; pause < kSpinPauses; ++pause) {
        Pause();
        if (condition.Holds()) {
            failedSpins_ = 0;
            return true;
        }
    }
    failedSpins_ = std::min(failedSpins_ + 1, kFailedSpinsToStop);
    FindCpu();
    return false;
}

void Waiter::Publish(const Condition& condition, const WaitReason& reason) {
    WaiterData& self = table_->waiters[static_cast<size_t>(slot_)];
    sequence_ |= 1;
    self.wait.Store({condition, reason, sequence_});
    self.sequence.store(sequence_, std::memory_order_release);
}

void Waiter::Unpublish() {
    table_->waiters[static_cast<size_t>(slot_)].sequence.store(++sequence_, std::memory_order_relaxed);
    // The host must see the wait end before it sees anything that this core does next.
    std::atomic_thread_fence(std::memory_order_release);
}

void Waiter::Watch(Scheduler* scheduler, WaitTimer* timer) {
    scheduler_ = scheduler;
    timer_ = timer;
    watched_ = scheduler != nullptr || timer != nullptr;
}

void Waiter::StepScheduler() {
    scheduler_->Step();
}

void Waiter::GiveWayToScheduler() {
    scheduler_->GiveWay();
}

void Waiter::WaitWatched(Condition condition, WaitReason reason) {
    const bool timed = timer_ != nullptr && !condition.Holds();
    if (timed) {
        timer_->BeginWait(reason);
    }
    if (scheduler_ != nullptr) {
        Publish(condition, reason);
        scheduler_->Step();
        Unpublish();
    } else {
        WaitFreely(condition, reason, kForever);
    }
    if (timed) {
        timer_->EndWait();
    }
}

bool Waiter::Sleep(Condition condition, WaitReason reason, std::chrono::nanoseconds patience) {
    WaiterData& self = table_->waiters[static_cast<size_t>(slot_)];
    std::atomic<const void*>& sleepsOn = table_->sleepsOn[static_cast<size_t>(slot_)];

    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(patience);
    const timespec limit{seconds.count(), (patience - seconds).count()};
    bool holds = false;
    do {
        Publish(condition, reason);  // Each time round, in case a stray store has changed it.
        const uint32_t ticket = self.futex.load(std::memory_order_acquire);
        sleepsOn.store(condition.word, std::memory_order_release);
        // Pairs with the fence in Wake: either the waker sees sleepsOn, or this sees the changed word.
        std::atomic_thread_fence(std::memory_order_seq_cst);
        if (!condition.Holds()) {
            syscall(SYS_futex, &self.futex, FUTEX_WAIT, ticket, patience == kForever ? nullptr : &limit, nullptr, 0);
        }
        holds = condition.Holds();
    } while (!holds && patience == kForever);

    sleepsOn.store(nullptr, std::memory_order_relaxed);
    Unpublish();

    FindCpu();
    return holds;
}

void Waiter::Poll(const void* address, uint64_t progress) {
    if (!polls_.ShouldGiveWay(address, progress)) {
        return;
    }
    if (scheduler_ != nullptr) {
        scheduler_->GiveWay();
    } else {
        YieldCpu();
    }
}

}  // namespace cubegroup::detail
