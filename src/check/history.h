// Happens-before, for one launch.
//
// Each access to GM is an *event*, and so is each release. A core's events have growing numbers. A core's *clock*
// holds, for each core, the latest of its events that this one is ordered after. An access remembers its core's clock,
// so that a core which reads its bytes can join it. The library's own synchronisation passes clocks through *channels*.
//
// That is the order of issue. An event that others can see also has a *cover*: the work of its core's pipes that has
// ended by then.
#pragma once

#include <array>
#include <atomic>
#include <unordered_map>

#include "core/core.h"
#include "ipc/shared_lock.h"
#include "memory/gm_access.h"
#include "report/code_site.h"
#include "rules/pipe_order.h"

namespace cubegroup::detail {

/// An event and its core. Number 0 is before everything.
struct Stamp {
    uint32_t number : 24;
    uint32_t slot : 8;

    static Stamp Make(uint32_t number, int slot) { return {number & 0xffffff, static_cast<uint8_t>(slot)}; }
};

/// How other cores can learn of an event.
enum class Visibility : uint8_t {
    None,     ///< A read, or a store into the cache.
    Write,    ///< By polling its bytes.
    Message,  ///< The same, for a write that exists to be polled.
    Release,  ///< By acquiring its round.
};

/// In sparse shared memory. The host zeroes `used` before each launch.
struct HistoryData {
    struct Event {
        uint32_t clock;  ///< Its place in `clocks`.
        uint32_t site;
        uint32_t previous;  ///< Its core's event before it.
        uint32_t epoch;     ///< On its pipe.
        uint32_t cover;     ///< Its place in `covers`.
        Pipe pipe;
        Visibility visibility;
        bool holdsWriteLocks;  ///< See EqualWrites.
        std::atomic<bool> polled;

        /// Whether it may have told another core to go on.
        bool IsSignal() const { return visibility >= Visibility::Message || polled.load(std::memory_order_relaxed); }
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
        alignas(kCacheLineBytes) std::atomic<uint32_t> covers;
        alignas(kCacheLineBytes) std::atomic<uint32_t> sites;
        std::atomic<uint32_t> blocks;  ///< Of the shadow's spare ones.
        alignas(kCacheLineBytes) std::atomic<bool> exhausted;
    } used;

    SharedLock channelLock;
    std::array<Event, size_t{1} << 24> events;
    std::array<uint32_t, size_t{1} << 26> clocks;
    std::array<PipeClock, size_t{1} << 24> covers;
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

    Stamp NewEvent(const CodeSite& site, Pipe pipe, Visibility visibility);
    HistoryData::Event& EventOf(Stamp stamp) const { return data_.events[stamp.number]; }
    Stamp Previous(Stamp stamp) const { return Stamp::Make(EventOf(stamp).previous, stamp.slot); }
    const PipeClock& CoverOf(Stamp stamp) const { return data_.covers[EventOf(stamp).cover]; }
    const CodeSite& SiteOf(Stamp stamp) const { return data_.sites[EventOf(stamp).site]; }

    /// Whether the event happens before this core's next.
    bool Precedes(Stamp stamp) const { return stamp.number <= clock_[stamp.slot]; }
    /// Whether it happens before an access, which may be any core's.
    bool Precedes(Stamp stamp, Stamp access) const;
    /// A core's latest event that happens before this core's next, or before a round's releases.
    Stamp LatestOf(int slot) const { return Stamp::Make(clock_[static_cast<size_t>(slot)], slot); }
    Stamp LatestIn(SyncRound round, int slot);
    /// Changes whenever Precedes does for another core's events.
    uint32_t Knowledge() const { return knowledge_; }
    /// This core has polled a write that nothing else ordered before it.
    void Join(Stamp stamp);

    // As in Observer. `pipe` sends the signal.
    void Release(SyncRound round, Pipe pipe);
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
    /// Where a stored clock has a core's entry.
    static uint32_t IndexOf(int slot);
    uint32_t PlaceOfSite(const CodeSite& site);
    uint32_t PlaceOfClock();
    uint32_t PlaceOfCover(const PipeClock& cover);
    uint32_t NextEventNumber();
    void JoinClock(uint32_t place);
    /// Another core has answered this core's signals up to that event, so what they cover has ended.
    void NoteAnswered(uint32_t number);
    /// The place of the round's clock, which starts as zeroes; 0 if there is no room. Needs the channel lock.
    uint32_t ClockOf(SyncRound round);

    HistoryData& data_;
    std::array<uint32_t, kCoreSlots> clock_{};
    uint32_t knowledge_ = 0;
    uint32_t saved_ = 0;  ///< The place of a copy of the clock; 0 if it has changed since.
    uint32_t savedCover_ = 0;
    uint32_t nextEvent_ = 0;
    uint32_t answered_ = 0;
    std::unordered_map<CodeSite, uint32_t, SiteHash> sites_;
};

}  // namespace cubegroup::detail
