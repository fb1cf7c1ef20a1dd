// Happens-before, for one launch.
//
// Each access to GM is an *event*, numbered by one counter. A core's *clock* holds, for each core, the latest of its
// events that this one is ordered after. An event remembers its core's clock, so that a core which reads its bytes can
// join it. The library's own synchronisation passes clocks through *channels*.
#pragma once

#include <array>
#include <atomic>
#include <unordered_map>

#include "core/core.h"
#include "ipc/shared_lock.h"
#include "memory/gm_access.h"
#include "report/code_site.h"

namespace cubegroup::detail {

/// An event and its core. Number 0 is before everything.
struct Stamp {
    uint32_t number : 24;
    uint32_t slot : 8;
};

/// In sparse shared memory. The host zeroes `used` before each launch.
struct HistoryData {
    struct Event {
        uint32_t clock;  ///< Its place in `clocks`.
        uint32_t site;
    };
    struct Channel {
        const void* object;
        uint32_t launch;
        uint32_t round;
        uint32_t clock;
    };
    struct Used {
        alignas(kCacheLineBytes) std::atomic<uint32_t> events;
        alignas(kCacheLineBytes) std::atomic<uint32_t> clocks;
        alignas(kCacheLineBytes) std::atomic<uint32_t> sites;
        std::atomic<uint32_t> blocks;  ///< Of the shadow's spare ones.
        alignas(kCacheLineBytes) std::atomic<bool> exhausted;
    } used;

    SharedLock channelLock;
    std::array<Event, size_t{1} << 24> events;
    std::array<uint32_t, size_t{1} << 26> clocks;
    std::array<CodeSite, size_t{1} << 18> sites;
    std::array<Channel, size_t{1} << 17> channels;
};

/// One core's view.
class History {
public:
    explicit History(HistoryData& data) : data_(data) {}

    void BeginLaunch();

    /// False once a store has overflowed. Then no verdict may rest on order.
    bool Complete() const { return !data_.used.exhausted.load(std::memory_order_relaxed); }
    /// Takes `count` places from a store, and returns the first. 0 if it has run out, which is warned of.
    uint32_t Take(std::atomic<uint32_t>& used, size_t count, size_t capacity);

    Stamp NewEvent(const CodeSite& site);
    const CodeSite& SiteOf(Stamp stamp) const { return data_.sites[data_.events[stamp.number].site]; }

    /// Whether the event happens before this core's next.
    bool Precedes(Stamp stamp) const { return stamp.number <= clock_[stamp.slot]; }
    /// Changes whenever Precedes does for another core's events.
    uint32_t Knowledge() const { return knowledge_; }
    void Join(Stamp stamp);

    // As in Observer.
    void Release(SyncRound round);
    void Acquire(SyncRound round);
    void Forward(SyncRound from, SyncRound to);

private:
    struct SiteHash {
        size_t operator()(const CodeSite& site) const;
    };

    /// Calls `visit(own, stored)` for each launched core's entry in this core's clock and in the one at `place`.
    template <class Visitor>
    void ForEachEntry(uint32_t place, Visitor visit);
    size_t Width() const { return static_cast<size_t>(gCore.shape.aics) + static_cast<size_t>(gCore.shape.aivs); }
    void JoinClock(uint32_t place);
    /// The place of the round's clock, which starts as zeroes; 0 if there is no room. Needs the channel lock.
    uint32_t ClockOf(SyncRound round);

    HistoryData& data_;
    std::array<uint32_t, kCoreSlots> clock_{};
    uint32_t knowledge_ = 0;
    uint32_t saved_ = 0;  ///< The place of a copy of the clock; 0 if it has changed since.
    std::unordered_map<CodeSite, uint32_t, SiteHash> sites_;
};

}  // namespace cubegroup::detail
