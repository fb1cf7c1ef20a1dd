// Scripted traffic through cube groups, and a sequential model of the order in which it must be served.
#pragma once

#include <cstdint>
#include <vector>

#include "support/devices.h"

namespace cubegroup::test {

/// What a queue posts in one round.
struct Step {
    bool fake = false;
    uint8_t merged = 0;  ///< The queues after this one that a VALID message serves.
    bool wait = false;
    bool dma = false;  ///< MTE3_MODE.
};

struct ScriptedQueue {
    int aiv = 0;
    std::vector<Step> steps;  ///< Then it quits.
};

struct ScriptedGroup {
    int firstAic = 0;
    int aics = 1;
    bool longMessages = false;  ///< 128 bytes.
    std::vector<ScriptedQueue> queues;

    int Width() const { return (static_cast<int>(queues.size()) + aics - 1) / aics; }
};

/// Runs the groups, and checks each AIC's callbacks against the model: their order, their entries' addresses and their
/// bodies. Returns the number of callbacks.
size_t CheckTraffic(Device& device, const std::vector<ScriptedGroup>& groups, LaunchSummary* summary = nullptr);

}  // namespace cubegroup::test
