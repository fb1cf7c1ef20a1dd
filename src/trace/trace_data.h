// What cores record for a trace and for statistics. It has a sparse mapping of its own, which outlives a fault.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <chrono>

#include "base/chip_description.h"
#include "ipc/wait.h"

namespace cubegroup::detail {

inline int64_t TraceClock() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A queue's entry on one lap.
struct MessageId {
    int32_t aic;
    int32_t group;
    int32_t queue;
    uint32_t turn;
};

struct Span {
    enum Kind : uint8_t { Kernel, Wait, Copy, Vector, Sync, Matmul, Post, Callback, Free };
    enum Posted : uint8_t { Valid, Fake, Quit };
    enum Direction : uint8_t { Local, FromGm, ToGm };

    Kind kind = Kernel;
    /// A WaitKind; for a message, a Posted; for a tile, whether it is AOT; for a copy, a Direction.
    uint8_t variant = 0;
    Pipe pipe = Pipe::S;               ///< Of a Copy, a Vector or a Sync.
    uint8_t depth = 0;                 ///< Of the queue, after a Post or a Free.
    bool merged = false;               ///< A Free of an entry that had no callback of its own.
    std::array<int32_t, 3> numbers{};  ///< A tile's shape, a copy's rows and their bytes, or what a wait is for.
    MessageId message{};
    uint32_t launch = 0;
    int32_t line = 0;
    int64_t begin = 0;
    int64_t end = 0;
    std::array<char, 32> name{};  ///< Of a Vector or a Sync.
    std::array<char, 56> file{};  ///< The end of its name. The text itself may be unloaded before it is read.
};

/// Carries one core's spans to the host. All zeroes is empty. A library's ring would trust its own indices, which here
/// a kernel can overwrite.
class SpanRing {
public:
    /// The core. Returns false if the ring is full.
    bool Push(const Span& span) {
        const uint32_t pushed = pushed_.load(std::memory_order_relaxed);
        if (pushed - taken_.load(std::memory_order_acquire) >= kCapacity) {
            return false;
        }
        spans_[pushed % kCapacity] = span;
        pushed_.store(pushed + 1, std::memory_order_release);
        return true;
    }

    /// The host: calls `take(span)` for each, oldest first. If the counts make no sense, it only empties the ring.
    template <class Take>
    void TakeAll(Take take) {
        const uint32_t pushed = pushed_.load(std::memory_order_acquire);
        const uint32_t taken = taken_.load(std::memory_order_relaxed);
        for (uint32_t next = taken; pushed - taken <= kCapacity && next != pushed; ++next) {
            take(spans_[next % kCapacity]);
        }
        taken_.store(pushed, std::memory_order_release);
    }

private:
    static constexpr uint32_t kCapacity = 65536;

    alignas(kCacheLineBytes) std::atomic<uint32_t> pushed_;
    alignas(kCacheLineBytes) std::atomic<uint32_t> taken_;
    alignas(kCacheLineBytes) std::array<Span, kCapacity> spans_;
};

struct CoreTrace {
    SpanRing ended;
    std::atomic<uint64_t> dropped;
    /// Spans that have begun, outermost first, which the host reads if they will never end.
    std::atomic<uint32_t> openCount;
    std::array<Span, 6> open;
};

/// Nanoseconds, in eight buckets for each doubling.
struct Histogram {
    void Add(uint64_t value) {
        const auto shift = static_cast<size_t>(std::bit_width(value >> 4));
        ++counts[std::min(8 * shift + (value >> shift), counts.size() - 1)];
    }
    static double MiddleOf(size_t bucket) {
        const size_t shift = std::max<size_t>(bucket / 8, 1) - 1;
        return (static_cast<double>(bucket - 8 * shift) + 0.5) * static_cast<double>(uint64_t{1} << shift);
    }

    std::array<uint64_t, 320> counts;
};

struct QueueTimes {
    std::array<int64_t, 4> postedAt;  ///< By the client. The rest is the server's.
    int32_t group;
    int64_t awaited;
    Histogram latency;
};

struct AicTimes {
    int64_t busy;
    int32_t queueEnd;           ///< Past the last queue that it has served.
    int32_t queueStartFromEnd;  ///< kMaxAiv less the first.
    std::array<QueueTimes, kMaxAiv> queues;
};

struct TraceData {
    std::array<CoreTrace, kCoreSlots> cores;
    std::array<AicTimes, kMaxAic> aics;
};

}  // namespace cubegroup::detail
