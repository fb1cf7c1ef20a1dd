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
    saved_ = 0;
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

Stamp History::NewEvent(const CodeSite& site) {
    const auto [known, isNew] = sites_.try_emplace(site);
    if (isNew) {
        known->second = Take(data_.used.sites, 1, data_.sites.size());
        data_.sites[known->second] = site;
    }
    if (saved_ == 0) {
        saved_ = Take(data_.used.clocks, Width(), data_.clocks.size());
        ForEachEntry(saved_, [](uint32_t own, uint32_t& stored) { stored = own; });
    }
    const uint32_t number = Take(data_.used.events, 1, data_.events.size());
    data_.events[number] = {saved_, known->second};
    clock_[static_cast<size_t>(gCore.slot)] = number;
    return {number & 0xffffff, static_cast<uint8_t>(gCore.slot)};
}

void History::JoinClock(uint32_t place) {
    ForEachEntry(place, [this](uint32_t& own, uint32_t stored) {
        if (stored > own) {
            own = stored;
            saved_ = 0;
            ++knowledge_;
        }
    });
}

void History::Join(Stamp stamp) {
    if (!Precedes(stamp)) {
        JoinClock(data_.events[stamp.number].clock);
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

void History::Release(SyncRound round) {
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
