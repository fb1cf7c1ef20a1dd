#include "profile/replay_state.h"

namespace cubegroup::detail {

void EventSource::RefillSteps(OperationTable& operations) {
    steps_.clear();
    nextStep_ = 0;
    if (products_.NextTile(operations, steps_)) {
        return;
    }
    if (!serving_) {
        isInProduct_ = false;
        return;
    }
    const ProductWork& product = *serving_->product;
    const Operation answer{.kind = Operation::Kind::Release,
                           .pipe = product.stores ? Pipe::Fix : Pipe::M,
                           .name = product.name,
                           .file = product.at.file,
                           .line = product.at.line};
    steps_.push_back({.operation = operations.PlaceOf(answer), .address = serving_->signal});
    serving_.reset();
}

std::optional<Event> EventSource::Next(OperationTable& operations, Moment& notBefore) {
    while (true) {
        if (nextStep_ < steps_.size()) {
            return steps_[nextStep_++];
        }
        if (isInProduct_) {
            RefillSteps(operations);
        } else if (nextEvent_ < recording_.events.size()) {
            const Event& event = recording_.events[nextEvent_++];
            if (operations[event.operation].kind != Operation::Kind::Product) {
                return event;
            }
            products_.Begin(recording_.products[event.number]);
            isInProduct_ = true;
        } else if (!requests_.empty()) {
            serving_ = requests_.front();
            requests_.pop_front();
            notBefore = Later(notBefore, serving_->arrived);
            products_.Begin(*serving_->product);
            isInProduct_ = true;
        } else {
            return std::nullopt;
        }
    }
}

}  // namespace cubegroup::detail
