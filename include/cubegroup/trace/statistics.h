// Where a Device's time has gone, over all its launches. The times are the host's, not the chip's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cubegroup {

struct QueueId {
    int group = 0;
    int queue = 0;
};

struct AicStatistics {
    int aic = 0;
    double busyShare = 0;  ///< Of the launches' time, from 0 to 1: in the kernel, and not waiting.
    std::optional<QueueId> longestAwaited;
    double longestAwaitedSeconds = 0;  ///< In all.
};

struct QueueStatistics {
    QueueId id;
    int aic = 0;
    uint64_t messages = 0;  ///< VALID and FAKE ones that were freed.
    /// From a post to its FreeMessage, within 7%.
    double p50Seconds = 0;
    double p99Seconds = 0;
};

struct Statistics {
    uint64_t launches = 0;
    std::vector<AicStatistics> aics;
    std::vector<QueueStatistics> queues;
    std::optional<double> mergeRatio;  ///< VALID and FAKE messages for each VALID one.
    std::optional<double> aotHitRate;  ///< The share of matmul tiles that ran an AOT kernel.
};

/// As a table.
std::string ToString(const Statistics& statistics);

}  // namespace cubegroup
