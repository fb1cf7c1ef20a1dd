// What a replay keeps for each core.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tuple>

#include "profile/product_steps.h"
#include "profile/replay.h"

namespace cubegroup::detail {

/// A time, and the activity that made it no earlier. Following those backwards gives the critical path.
struct Moment {
    Ticks time = 0;
    uint32_t cause = 0;  ///< 0 for the launch itself.
};

inline Moment Later(Moment one, Moment two) {
    return two.time > one.time ? two : one;
}

/// An event that S has issued.
struct IssuedEvent : Event {
    Moment issued;
};

struct PipeState {
    std::deque<IssuedEvent> queue;
    Moment free;  ///< When it can begin its next call.
    Moment done;  ///< When all its calls so far have ended.
    Ticks busyUntil = 0;
    bool isListed = false;  ///< Its first event is with GM or with a signal, which will come back to it.
};

/// A product that an AIV has asked for.
struct RequestedProduct {
    const ProductWork* product;
    Moment arrived;
    uint32_t signal;
};

/// Gives S the events of one core: those that it recorded, with each product's steps in its place. After the last, an
/// AIC runs what its AIVs ask for.
class EventSource {
public:
    EventSource(const CoreRecording& recording, const ChipTiming& timing) : recording_(recording), products_(timing) {}

    /// Nothing if there is none for now. `notBefore` moves on when a request arrives.
    std::optional<Event> Next(OperationTable& operations, Moment& notBefore);

    /// Whether the last event was a step of a product.
    bool IsInProduct() const { return isInProduct_; }
    void Request(const RequestedProduct& requested) { requests_.push_back(requested); }
    const PerStore<uint32_t>& PeakBytes() const { return products_.PeakBytes(); }

private:
    void RefillSteps(OperationTable& operations);

    const CoreRecording& recording_;
    size_t nextEvent_ = 0;
    ProductSteps products_;
    bool isInProduct_ = false;
    std::vector<Event> steps_;
    size_t nextStep_ = 0;
    std::deque<RequestedProduct> requests_;
    std::optional<RequestedProduct> serving_;
};

}  // namespace cubegroup::detail
