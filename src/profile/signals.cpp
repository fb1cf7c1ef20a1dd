#include "profile/signals.h"

#include <boost/container_hash/hash.hpp>
#include <map>
#include <tuple>
#include <unordered_map>

namespace cubegroup::detail {
namespace {

class SignalNumbering {
public:
    explicit SignalNumbering(std::span<const CoreRecording> cores) {
        for (const CoreRecording& core : cores) {
            for (const ForwardedRound& forward : core.forwards) {
                forwards_[RoundOf(forward.to)] = RoundOf(forward.from);
            }
        }
    }

    void Number(CoreRecording& core) {
        const auto firstProduct = static_cast<uint32_t>(numbers.raisers.size());
        numbers.firstOfProducts.push_back(firstProduct);
        numbers.raisers.resize(firstProduct + core.products.size(), 1);
        releases_.clear();
        acquires_.clear();
        for (Event& event : core.events) {
            const Operation& operation = core.operations[event.operation];
            if (operation.kind == Operation::Kind::AwaitProduct) {
                event.address = firstProduct + event.number;
            } else if (operation.kind == Operation::Kind::Release || operation.kind == Operation::Kind::Acquire) {
                event.address = OfRound(event, operation.kind == Operation::Kind::Release);
            } else if (RaisesSignal(operation.kind) || AwaitsSignal(operation.kind)) {
                event.address = OfMessage(operation, event.number);
            }
            if (RaisesSignal(operation.kind)) {
                ++numbers.raisers[event.address];
            }
        }
    }

    SignalNumbers numbers;

private:
    using Round = std::pair<uint64_t, uint32_t>;
    template <class Key, class Value>
    using Map = std::unordered_map<Key, Value, boost::hash<Key>>;

    static Round RoundOf(const Event& event) { return {event.address, event.number}; }

    uint32_t NewSignal() {
        numbers.raisers.push_back(0);
        return static_cast<uint32_t>(numbers.raisers.size() - 1);
    }

    // IBSet and IBWait use rounds 0 and 1 again and again, so a core's n-th use of a round goes with the others' n-th.
    // Round 0 is the state at the start, which no one has to release the first time.
    uint32_t OfRound(const Event& event, bool releases) {
        Round round = RoundOf(event);
        uint32_t use = (releases ? releases_ : acquires_)[round]++;
        if (releases && round.second == 0) {
            ++use;
        }
        if (const auto forward = forwards_.find(round); forward != forwards_.end()) {
            round = forward->second;
        }
        const auto [found, isNew] = rounds_.try_emplace({round, use});
        if (isNew) {
            found->second = NewSignal();
        }
        return found->second;
    }

    uint32_t OfMessage(const Operation& operation, uint32_t turn) {
        std::vector<uint32_t>& signals = turns_[operation.queue];
        const bool isOfFree = operation.kind == Operation::Kind::Free || operation.kind == Operation::Kind::AwaitFree;
        const size_t place = 2 * size_t{turn} + (isOfFree ? 1 : 0);
        while (signals.size() <= place) {
            signals.push_back(NewSignal());
        }
        return signals[place];
    }

    Map<Round, Round> forwards_;
    Map<std::pair<Round, uint32_t>, uint32_t> rounds_;
    Map<Round, uint32_t> releases_;  ///< The uses of each by the current core.
    Map<Round, uint32_t> acquires_;
    std::map<QueueName, std::vector<uint32_t>> turns_;
};

}  // namespace

SignalNumbers NumberSignals(std::span<CoreRecording> cores) {
    SignalNumbering numbering(cores);
    for (CoreRecording& core : cores) {
        numbering.Number(core);
    }
    return std::move(numbering.numbers);
}

}  // namespace cubegroup::detail
