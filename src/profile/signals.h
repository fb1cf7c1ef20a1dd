// Pairs what cores wait for with what other cores do: the rounds of flags and barriers, and the turns of queues.
#pragma once

#include <span>
#include <vector>

#include "profile/recording.h"

namespace cubegroup::detail {

constexpr bool RaisesSignal(Operation::Kind kind) {
    using enum Operation::Kind;
    return kind == Release || kind == Post || kind == PostFake || kind == PostQuit || kind == Free;
}

constexpr bool AwaitsSignal(Operation::Kind kind) {
    using enum Operation::Kind;
    return kind == Acquire || kind == AwaitPost || kind == AwaitUnserved || kind == AwaitFree || kind == AwaitProduct;
}

struct SignalNumbers {
    std::vector<uint32_t> raisers;          ///< For each signal, how many events raise it.
    std::vector<uint32_t> firstOfProducts;  ///< For each core. An AIV has a signal for each of its products.
};

/// Puts in the address of each event that raises or awaits a signal that signal's number.
SignalNumbers NumberSignals(std::span<CoreRecording> cores);

}  // namespace cubegroup::detail
