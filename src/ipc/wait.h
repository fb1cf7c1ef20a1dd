// The one function through which a core or the host blocks.
//
// A wait is for a Condition on one word of shared memory. It spins if spinning has worked lately, then yields unless
// another program is taking the CPU, and then *publishes* the condition with its reason and sleeps. A published wait is
// plain data, so the host can evaluate it: that is all the deadlock proof needs. Whoever changes the word calls Wake.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "ipc/cpu.h"
#include "ipc/poll_detector.h"
#include "ipc/wait_table.h"

namespace cubegroup::detail {

class Scheduler;

/// Told of each of a kernel's waits that does not end at once.
class WaitTimer {
public:
    virtual ~WaitTimer() = default;
    virtual void BeginWait(const WaitReason& reason) = 0;
    virtual void EndWait() = 0;
};

/// One process's side of a WaitTable.
class Waiter {
public:
    static constexpr std::chrono::nanoseconds kForever = std::chrono::nanoseconds::max();

    constexpr Waiter() = default;
    Waiter(WaitTable& table, int slot) : table_(&table), slot_(slot) { FindCpu(); }

    /// Blocks until `condition` holds, or for about `patience` of sleep. Returns whether it holds.
    [[gnu::always_inline]] bool Wait(const Condition& condition, const WaitReason& reason = {},
                                     std::chrono::nanoseconds patience = kForever) {
        if (reason.kind != WaitKind::Runtime && watched_) [[unlikely]] {
            WaitWatched(condition, reason);
            return true;
        }
        return WaitFreely(condition, reason, patience);
    }

    /// Either may be null. A kernel's waits then go through them.
    void Watch(Scheduler* scheduler, WaitTimer* timer);
    bool IsWatched() const { return watched_; }

    bool IsSeeded() const { return scheduler_ != nullptr; }

    /// In a seeded schedule, a point at which another core may go on. No lock may be held.
    void Step() {
        if (scheduler_ != nullptr) [[unlikely]] {
            StepScheduler();
        }
    }
    /// The same, for a core that may be polling.
    void GiveWay() {
        if (scheduler_ != nullptr) [[unlikely]] {
            GiveWayToScheduler();
        }
    }

    /// So that a seeded launch does not depend on earlier ones.
    void ForgetPolls() { polls_ = {}; }

    /// Called for each poll in a user's own loop: gives the CPU away when `address` keeps coming back while the core's
    /// `progress` count stands still.
    void Poll(const void* address, uint64_t progress);

    WaitTable& Table() const { return *table_; }

private:
    static constexpr uint32_t kFailedSpinsToStop = 4;
    static constexpr uint32_t kWaitsBetweenSpinProbes = 256;
    static constexpr int kYields = 16;
    static constexpr int64_t kLongYieldNanoseconds = 500'000;

    [[gnu::always_inline]] bool WaitFreely(const Condition& condition, const WaitReason& reason,
                                           std::chrono::nanoseconds patience) {
        return condition.Holds() || (ShouldSpin() && Spin(condition)) || Yield(condition) ||
               Sleep(condition, reason, patience);
    }

    void WaitWatched(Condition condition, WaitReason reason);
    void StepScheduler();
    void GiveWayToScheduler();
    void Publish(const Condition& condition, const WaitReason& reason);
    void Unpublish();

    bool ShouldSpin() { return failedSpins_ < kFailedSpinsToStop || ++unspunWaits_ % kWaitsBetweenSpinProbes == 0; }

    [[gnu::always_inline]] bool Yield(const Condition& condition) {
        uint64_t start = RoughNanoseconds();
        for (int turn = 0; turn < kYields && start >= cpu_->backoffEnd.load(std::memory_order_relaxed); ++turn) {
            cpu_->lastYield.store(start, std::memory_order_relaxed);
            YieldCpu();
            const uint64_t end = RoughNanoseconds();
            // A yield is also long when many of our own cores take short turns, so only the last turn counts.
            const uint64_t lastYield = cpu_->lastYield.load(std::memory_order_relaxed);
            ++yieldsSinceBackoff_;
            if (static_cast<int64_t>(end - lastYield) > kLongYieldNanoseconds) [[unlikely]] {
                BackOff(lastYield, end);
            }
            if (condition.Holds()) {
                // If no other core yielded here meanwhile, the answer came from another CPU, and a spin may see the
                // next.
                if (lastYield == start && failedSpins_ == kFailedSpinsToStop) {
                    --failedSpins_;
                }
                return true;
            }
            start = end;
        }
        return false;
    }
    bool Spin(Condition condition);
    bool Sleep(Condition condition, WaitReason reason, std::chrono::nanoseconds patience);
    void BackOff(uint64_t start, uint64_t end);

    /// The process may have moved to another CPU. Called on the slow paths, which is often enough.
    void FindCpu();

    WaitTable* table_ = nullptr;
    CpuYieldState* cpu_ = nullptr;
    Scheduler* scheduler_ = nullptr;
    WaitTimer* timer_ = nullptr;
    bool watched_ = false;
    int slot_ = 0;
    uint32_t yieldsSinceBackoff_ = 0;
    uint32_t failedSpins_ = 0;
    uint32_t unspunWaits_ = 0;
    uint32_t sequence_ = 0;  ///< The table has only a copy, which a kernel could overwrite.
    PollDetector polls_;
};

/// In a core's process, that core's Waiter.
extern Waiter gWaiter;

}  // namespace cubegroup::detail
