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
constexpr uint32_t kYieldsThatForgive = 256;
constexpr int64_t kShortestBanNanoseconds = 1'000'000;
constexpr int64_t kLongestBanNanoseconds = 256'000'000;
constexpr uint32_t kPollsBeforeYield = 4;
constexpr uint32_t kFreshPollsPerYield = 256;

}  // namespace

Waiter gWaiter;

void WaitTable::Rouse(int slot, const void* word) {
    WaiterData& waiter = waiters[static_cast<size_t>(slot)];
    if (sleepsOn[static_cast<size_t>(slot)].compare_exchange_strong(word, nullptr, std::memory_order_acq_rel)) {
        waiter.futex.fetch_add(1, std::memory_order_release);
        syscall(SYS_futex, &waiter.futex, FUTEX_WAKE, 1, nullptr, nullptr, 0);
    }
}

std::optional<PublishedWait> WaitTable::Read(int slot) const {
    const WaiterData& waiter = waiters[static_cast<size_t>(slot)];
    const uint32_t sequence = waiter.sequence.load(std::memory_order_acquire);
    if (sequence % 2 == 0) {
        return std::nullopt;
    }
    const PublishedWait wait{waiter.condition, waiter.reason, sequence};
    std::atomic_thread_fence(std::memory_order_acquire);
    if (waiter.sequence.load(std::memory_order_relaxed) != sequence) {
        return std::nullopt;
    }
    return wait;
}

void Waiter::FindCpu() {
    cpu_ = &table_->cpus[static_cast<size_t>(sched_getcpu()) % table_->cpus.size()];
}

// The yield from `start` to `end` lost the CPU. If few yields have gone well since the last ban, the next is longer.
void Waiter::Ban(int64_t start, int64_t end) {
    FindCpu();
    const bool recurs = std::exchange(yieldsSinceBan_, 0) < kYieldsThatForgive;
    if (cpu_->banEnd.load(std::memory_order_relaxed) > start) {
        return;  // A neighbour saw the same theft.
    }
    const int64_t last = cpu_->banLength.load(std::memory_order_relaxed);
    const int64_t length = std::clamp(recurs ? 4 * last : 0, kShortestBanNanoseconds, kLongestBanNanoseconds);
    cpu_->banLength.store(length, std::memory_order_relaxed);
    cpu_->banEnd.store(end + length, std::memory_order_relaxed);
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
    self.condition = condition;
    self.reason = reason;
    self.sequence.store(self.sequence.load(std::memory_order_relaxed) + 1, std::memory_order_release);
}

void Waiter::Unpublish() {
    std::atomic<uint32_t>& sequence = table_->waiters[static_cast<size_t>(slot_)].sequence;
    sequence.store(sequence.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    // The host must see the wait end before it sees anything that this core does next.
    std::atomic_thread_fence(std::memory_order_release);
}

void Waiter::Watch(Scheduler* scheduler, WaitTimer* timer) {
    scheduler_ = scheduler;
    timer_ = timer;
    watched_ = scheduler != nullptr || timer != nullptr;
}

void Waiter::StepScheduler(bool givesWay) {
    givesWay ? scheduler_->GiveWay() : scheduler_->Step();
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

void Waiter::ForgetPolls() {
    repeatedPolls_ = freshPolls_ = 0;
    polled_ = {};
}

bool Waiter::Sleep(Condition condition, WaitReason reason, std::chrono::nanoseconds patience) {
    WaiterData& self = table_->waiters[static_cast<size_t>(slot_)];
    std::atomic<const void*>& sleepsOn = table_->sleepsOn[static_cast<size_t>(slot_)];
    Publish(condition, reason);

    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(patience);
    const timespec limit{seconds.count(), (patience - seconds).count()};
    bool holds = false;
    do {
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
    if (progress != progressAtPoll_) {
        progressAtPoll_ = progress;
        repeatedPolls_ = 0;
    }
    // An address that comes back soon is a poll. A pass over a large buffer, or a poll of many lines, is not told apart
    // from work, and gives way only now and then.
    const auto line = reinterpret_cast<uintptr_t>(address) / kCacheLineBytes;
    const void*& remembered = polled_[line % polled_.size()];
    const bool repeated = std::exchange(remembered, address) == address;
    if (repeated ? ++repeatedPolls_ > kPollsBeforeYield : ++freshPolls_ % kFreshPollsPerYield == 0) {
        scheduler_ != nullptr ? scheduler_->GiveWay() : YieldCpu();
    }
}

}  // namespace cubegroup::detail
