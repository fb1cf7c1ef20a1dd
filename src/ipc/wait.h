// The one function through which a core or the host blocks.
//
// A wait is for a Condition on one word of shared memory. It spins while that has lately paid, then yields while no
// stranger is taking the CPU, and then *publishes* the condition with its reason and sleeps. A published wait is plain
// data, so the host can evaluate it: that is all the deadlock proof needs. Whoever changes the word calls Wake.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "base/slot.h"
#include "cubegroup/base/call_site.h"
#include "ipc/cpu.h"

namespace cubegroup::detail {

/// A test of one shared word. Once it holds it must go on holding until its waiter acts, except in a Runtime wait.
struct Condition {
    enum class Test : uint8_t {
        ByteIs,
        ByteIsNot,
        WordIs,
        WordIsNot,
        WordReaches,  ///< A 32-bit counter, which may wrap, has come to `value`.
    };

    const void* word = nullptr;
    Test test = Test::WordIs;
    uint32_t value = 0;

    /// Loads with acquire order.
    [[gnu::always_inline]] bool Holds() const {
        switch (test) {
            case Test::ByteIs: return Byte() == value;
            case Test::ByteIsNot: return Byte() != value;
            case Test::WordIs: return Word() == value;
            case Test::WordIsNot: return Word() != value;
            case Test::WordReaches: break;
        }
        return static_cast<int32_t>(Word() - value) >= 0;
    }

private:
    uint8_t Byte() const { return __atomic_load_n(static_cast<const uint8_t*>(word), __ATOMIC_ACQUIRE); }
    uint32_t Word() const { return __atomic_load_n(static_cast<const uint32_t*>(word), __ATOMIC_ACQUIRE); }
};

/// What a wait is for. The part that makes the wait also explains it, and gives WaitReason's fields their meaning.
enum class WaitKind : uint8_t {
    Runtime,  ///< Something that cubegroup itself is about to finish: a lock, a set-up, the next command.
    ServerEntry,
    MergedEntry,
    ClientEntry,
    BarrierArrivers,
    BarrierWaiters,
    CubeResult,
    CubeRequest,
    SharedProduct,
    CrossCoreFlag,
    SyncAll,
    BlockSignal,
};

struct WaitReason {
    WaitKind kind = WaitKind::Runtime;
    SourceLine at{};
    const void* object = nullptr;
    int32_t index = 0;
    int32_t detail = 0;
};

struct PublishedWait {
    Condition condition;
    WaitReason reason;
    uint32_t sequence = 0;  ///< Differs between any two waits of a core.
};

/// One process's place to sleep.
struct alignas(kCacheLineBytes) WaiterData {
    std::atomic<uint32_t> futex;
    std::atomic<uint32_t> sequence;  ///< Odd while `condition` and `reason` are published.
    Condition condition;
    WaitReason reason;
};

/// What the cores on one CPU know of it. It only tunes how they wait, so a race on it does no harm.
struct alignas(kCacheLineBytes) CpuNotes {
    std::atomic<int64_t> lastYield;  ///< When one of them last gave the CPU away, in RoughNanoseconds.
    std::atomic<int64_t> banEnd;     ///< None of them yields until then, because a yield lately lost the CPU for long.
    std::atomic<int64_t> banLength;
};

inline constexpr int kHostSlot = kCoreSlots;

/// The waiters of one Device, in shared memory. All zeroes is its initial state.
struct WaitTable {
    // Every message reads these two, so they share a page.
    std::array<std::atomic<const void*>, kCoreSlots + 1> sleepsOn;  ///< The awaited word, while a wake-up is wanted.
    std::array<CpuNotes, 256> cpus;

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

    /// The host: the wait that `slot` is in, if it has published one.
    std::optional<PublishedWait> Read(int slot) const;

private:
    void WakeAfterFence(int slot, const void* word) {
        if (sleepsOn[static_cast<size_t>(slot)].load(std::memory_order_relaxed) == word) [[unlikely]] {
            Rouse(slot, word);
        }
    }

    void Rouse(int slot, const void* word);
};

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

    /// In a seeded schedule, a point at which another core may go on. No lock may be held.
    void Step() {
        if (scheduler_ != nullptr) [[unlikely]] {
            StepScheduler(false);
        }
    }
    /// The same, for a core that may be polling.
    void GiveWay() {
        if (scheduler_ != nullptr) [[unlikely]] {
            StepScheduler(true);
        }
    }

    /// So that a seeded launch does not depend on earlier ones.
    void ForgetPolls();

    /// Called for each poll in a user's own loop: gives the CPU away when `address` keeps coming back while the core's
    /// `progress` count stands still.
    void Poll(const void* address, uint64_t progress);

    WaitTable& Table() const { return *table_; }

private:
    static constexpr uint32_t kFailedSpinsToStop = 4;
    static constexpr uint32_t kWaitsBetweenSpinProbes = 256;
    static constexpr int kYields = 16;
    static constexpr int64_t kStolenYieldNanoseconds = 500'000;

    [[gnu::always_inline]] bool WaitFreely(const Condition& condition, const WaitReason& reason,
                                           std::chrono::nanoseconds patience) {
        return condition.Holds() || (ShouldSpin() && Spin(condition)) || Yield(condition) ||
               Sleep(condition, reason, patience);
    }

    void WaitWatched(Condition condition, WaitReason reason);
    void StepScheduler(bool givesWay);
    void Publish(const Condition& condition, const WaitReason& reason);
    void Unpublish();

    bool ShouldSpin() { return failedSpins_ < kFailedSpinsToStop || ++unspunWaits_ % kWaitsBetweenSpinProbes == 0; }

    [[gnu::always_inline]] bool Yield(const Condition& condition) {
        int64_t start = RoughNanoseconds();
        for (int turn = 0; turn < kYields && start >= cpu_->banEnd.load(std::memory_order_relaxed); ++turn) {
            cpu_->lastYield.store(start, std::memory_order_relaxed);
            YieldCpu();
            const int64_t end = RoughNanoseconds();
            // A yield is also long when many of our own cores take short turns, so only the last turn counts.
            const int64_t lastYield = cpu_->lastYield.load(std::memory_order_relaxed);
            ++yieldsSinceBan_;
            if (end - lastYield > kStolenYieldNanoseconds) [[unlikely]] {
                Ban(lastYield, end);
            }
            if (condition.Holds()) {
                // If no other core yielded here meanwhile, the answer came from another CPU, and a spin may see the
                // next.
                failedSpins_ -= lastYield == start && failedSpins_ == kFailedSpinsToStop ? 1 : 0;
                return true;
            }
            start = end;
        }
        return false;
    }
    bool Spin(Condition condition);
    bool Sleep(Condition condition, WaitReason reason, std::chrono::nanoseconds patience);
    void Ban(int64_t start, int64_t end);

    /// The process may have moved to another CPU. Called on the slow paths, which is often enough.
    void FindCpu();

    WaitTable* table_ = nullptr;
    CpuNotes* cpu_ = nullptr;
    Scheduler* scheduler_ = nullptr;
    WaitTimer* timer_ = nullptr;
    bool watched_ = false;
    int slot_ = 0;
    uint32_t yieldsSinceBan_ = 0;
    uint32_t failedSpins_ = 0;
    uint32_t unspunWaits_ = 0;
    uint64_t progressAtPoll_ = 0;
    uint32_t repeatedPolls_ = 0;
    uint32_t freshPolls_ = 0;
    std::array<const void*, 64> polled_{};
};

/// In a core's process, that core's Waiter.
extern Waiter gWaiter;

}  // namespace cubegroup::detail
