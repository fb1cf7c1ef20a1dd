#include "check/history.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// The rounds of one object that can be open at once. A cross-core flag needs 30.
constexpr uint32_t kOpenRounds = 32;

/// A core takes this many events at once, so that cores share neither the counter nor cache lines of events.
constexpr uint32_t kEventBatch = 64;

}  // namespace

size_t History::SiteHash::operator()(const CodeSite& site) const {
    size_t hash = static_cast<size_t>(site.at.line);
    for (const uintptr_t address : site.returns) {
        hash = hash * 31 + address;
    }
    return hash;
}

void History::BeginLaunch() {
    clock_ = {};
    ++knowledge_;
    saved_ = savedCover_ = nextEvent_ = answered_ = 0;
    sites_.clear();
}

uint32_t History::Take(std::atomic<uint32_t>& used, size_t count, size_t capacity) {
    if (!Complete()) {
        return 0;
    }
    // Place 0 is no one's, so that it can stand for nothing.
    const size_t first = used.fetch_add(static_cast<uint32_t>(count), std::memory_order_relaxed) + count;
    if (first + count <= capacity) {
        return static_cast<uint32_t>(first);
    }
    if (!data_.used.exhausted.exchange(true, std::memory_order_relaxed)) {
        Flag(CheckedRule::CheckIncomplete,
             "makes more accesses in one launch than can be remembered, so checking is incomplete from here on\nthe "
             "cache still acts, but the rules on order are off until the next launch; check a smaller input");
    }
    return 0;
}

template <class Visitor>
void History::ForEachEntry(uint32_t place, Visitor visit) {
    uint32_t* stored = &data_.clocks[place];
    for (int aic = 0; aic < gCore.shape.aics; ++aic) {
        visit(clock_[static_cast<size_t>(AicSlot(aic))], *stored++);
    }
    for (int aiv = 0; aiv < gCore.shape.aivs; ++aiv) {
        visit(clock_[static_cast<size_t>(AivSlot(aiv))], *stored++);
    }
}

uint32_t History::IndexOf(int slot) {
    const CoreId core = CoreAt(slot);
    return static_cast<uint32_t>(core.index + (core.kind == CoreKind::Aic ? 0 : gCore.shape.aics));
}

uint32_t History::PlaceOfSite(const CodeSite& site) {
    const auto [known, isNew] = sites_.try_emplace(site);
    if (isNew) {
        known->second = Take(data_.used.sites, 1, data_.sites.size());
        data_.sites[known->second] = site;
    }
    return known->second;
}

uint32_t History::PlaceOfClock() {
    if (saved_ == 0) {
        saved_ = Take(data_.used.clocks, Width(), data_.clocks.size());
        ForEachEntry(saved_, [](uint32_t own, uint32_t& stored) { stored = own; });
    }
    return saved_;
}

uint32_t History::PlaceOfCover(const PipeClock& cover) {
    if (savedCover_ == 0 || data_.covers[savedCover_] != cover) {
        savedCover_ = Take(data_.used.covers, 1, data_.covers.size());
        data_.covers[savedCover_] = cover;
    }
    return savedCover_;
}

uint32_t History::NextEventNumber() {
    if (nextEvent_ % kEventBatch == 0) {
        nextEvent_ = Take(data_.used.events, kEventBatch, data_.events.size());
    }
    return nextEvent_ == 0 ? 0 : nextEvent_++;
}

Stamp History::NewEvent(const CodeSite& site, Pipe pipe, Visibility visibility) {
    const Stamp stamp = Stamp::Make(NextEventNumber(), gCore.slot);
    HistoryData::Event& event = EventOf(stamp);
    event.clock = visibility == Visibility::Release ? 0 : PlaceOfClock();
    event.site = PlaceOfSite(site);
    event.previous = std::exchange(clock_[stamp.slot], uint32_t{stamp.number});
    event.epoch = gPipeOrder->EpochOf(pipe);
    event.cover = 0;
    event.pipe = pipe;
    event.visibility = visibility;
    event.holdsWriteLocks = false;
    event.polled.store(false, std::memory_order_relaxed);
    if (visibility == Visibility::Release) {
        event.cover = PlaceOfCover(gPipeOrder->Signalled());
    } else if (visibility != Visibility::None) {
        PipeClock cover = gPipeOrder->CoveredBy(pipe);
        cover[pipe] = event.epoch;  // A write that has been seen has ended.
        event.cover = PlaceOfCover(cover);
    }
    return stamp;
}

bool History::Precedes(Stamp stamp, Stamp access) const {
    if (stamp.slot == access.slot) {
        return stamp.number < access.number;
    }
    return stamp.number <= data_.clocks[EventOf(access).clock + IndexOf(stamp.slot)];
}

void History::JoinClock(uint32_t place) {
    ForEachEntry(place, [this](uint32_t& own, uint32_t stored) {
        if (stored > own) {
            own = stored;
            saved_ = 0;
            ++knowledge_;
        }
    });
    NoteAnswered(data_.clocks[place + IndexOf(gCore.slot)]);
}

void History::NoteAnswered(uint32_t number) {
    if (number <= answered_ || !Complete()) {
        return;
    }
    for (Stamp event = Stamp::Make(number, gCore.slot); event.number > answered_; event = Previous(event)) {
        if (EventOf(event).IsSignal()) {
            gPipeOrder->NoteComplete(CoverOf(event));
        }
    }
    answered_ = number;
}

void History::Join(Stamp stamp) {
    EventOf(stamp).polled.store(true, std::memory_order_relaxed);
    if (!Precedes(stamp)) {
        JoinClock(EventOf(stamp).clock);
        clock_[stamp.slot] = stamp.number;
        saved_ = 0;
        ++knowledge_;
    }
}

uint32_t History::ClockOf(SyncRound round) {
    const uint32_t lane = round.number % kOpenRounds;
    const size_t hash = (reinterpret_cast<uintptr_t>(round.object) * kOpenRounds + lane) * 0x9e3779b97f4a7c15 >> 32;
    for (size_t probe = 0; probe < 1024 && Complete(); ++probe) {
        HistoryData::Channel& channel = data_.channels[(hash + probe) % data_.channels.size()];
        const bool isNew = channel.launch != gCore.launch;
        if (isNew) {
            channel = {round.object, gCore.launch, round.number, Take(data_.used.clocks, Width(), data_.clocks.size())};
        }
        if (channel.object == round.object && channel.round % kOpenRounds == lane) {
            if (std::exchange(channel.round, round.number) != round.number || isNew) {
                std::fill_n(&data_.clocks[channel.clock], Width(), 0);
            }
            return channel.clock;
        }
    }
    return Take(data_.used.clocks, 1, 0);
}

Stamp History::LatestIn(SyncRound round, int slot) {
    const std::lock_guard guard(data_.channelLock);
    return Stamp::Make(data_.clocks[ClockOf(round) + IndexOf(slot)], slot);
}

void History::Release(SyncRound round, Pipe pipe) {
    NewEvent({gRecord->at}, pipe, Visibility::Release);
    const std::lock_guard guard(data_.channelLock);
    ForEachEntry(ClockOf(round), [](uint32_t own, uint32_t& stored) { stored = std::max(stored, own); });
}

void History::Acquire(SyncRound round) {
    const std::lock_guard guard(data_.channelLock);
    JoinClock(ClockOf(round));
}

void History::Forward(SyncRound from, SyncRound to) {
    const std::lock_guard guard(data_.channelLock);
    const uint32_t source = ClockOf(from);
    std::memmove(&data_.clocks[ClockOf(to)], &data_.clocks[source], Width() * sizeof(uint32_t));
}

}  // namespace cubegroup::detail
