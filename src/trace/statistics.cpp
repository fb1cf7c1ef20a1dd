#include "trace/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace cubegroup {
namespace {

double QuantileSeconds(const detail::Histogram& histogram, uint64_t total, double fraction) {
    size_t bucket = 0;
    uint64_t seen = histogram.counts[0];
    while (static_cast<double>(seen) < fraction * static_cast<double>(total) && bucket + 1 < histogram.counts.size()) {
        seen += histogram.counts.at(++bucket);
    }
    return 1e-9 * detail::Histogram::MiddleOf(bucket);
}

std::optional<double> Ratio(uint64_t part, uint64_t whole) {
    return whole > 0 ? std::optional(static_cast<double>(part) / static_cast<double>(whole)) : std::nullopt;
}

}  // namespace

Statistics detail::Summarise(const TraceData& data, int aics, const LaunchTotals& totals) {
    Statistics statistics{totals.launches,
                          {},
                          {},
                          Ratio(totals.validMessages + totals.fakeMessages, totals.validMessages),
                          Ratio(totals.aotTiles, totals.matmulTiles)};
    for (int aic = 0; aic < aics; ++aic) {
        const AicTimes& times = data.aics.at(static_cast<size_t>(aic));
        if (times.busy == 0) {
            continue;
        }
        AicStatistics& server = statistics.aics.emplace_back();
        server.aic = aic;
        server.busyShare =
            std::clamp(static_cast<double>(times.busy) / static_cast<double>(totals.nanoseconds + 1), 0.0, 1.0);
        // A kernel may have overwritten the bounds.
        const int firstQueue = kMaxAiv - std::clamp(times.queueStartFromEnd, 0, kMaxAiv);
        const int queueEnd = std::min(times.queueEnd, kMaxAiv);
        for (int queue = firstQueue; queue < queueEnd; ++queue) {
            const QueueTimes& served = times.queues.at(static_cast<size_t>(queue));
            const QueueId id{served.group, queue};
            if (const double seconds = 1e-9 * static_cast<double>(served.awaited);
                seconds > server.longestAwaitedSeconds) {
                server.longestAwaited = id;
                server.longestAwaitedSeconds = seconds;
            }
            const auto& counts = served.latency.counts;
            if (const uint64_t messages = std::accumulate(counts.begin(), counts.end(), uint64_t{0}); messages > 0) {
                statistics.queues.push_back({id, aic, messages, QuantileSeconds(served.latency, messages, 0.5),
                                             QuantileSeconds(served.latency, messages, 0.99)});
            }
        }
    }
    return statistics;
}

std::string ToString(const Statistics& statistics) {
    std::string text = fmt::format("launches: {}; the times are the host's, not the chip's\n", statistics.launches);
    text += statistics.aics.empty() ? "" : "  AIC  busy  waited longest on\n";
    for (const AicStatistics& aic : statistics.aics) {
        text += fmt::format("{:>5}{:>5.0f}%", aic.aic, 100 * aic.busyShare);
        text += aic.longestAwaited ? fmt::format("  queue {} of group {}, {:.3f} ms\n", aic.longestAwaited->queue,
                                                 aic.longestAwaited->group, 1e3 * aic.longestAwaitedSeconds)
                                   : "\n";
    }
    text += statistics.queues.empty() ? "" : "  group  queue  AIC  messages    p50 us    p99 us\n";
    for (const QueueStatistics& queue : statistics.queues) {
        text += fmt::format("{:>7}{:>7}{:>5}{:>10}{:>10.1f}{:>10.1f}\n", queue.id.group, queue.id.queue, queue.aic,
                            queue.messages, 1e6 * queue.p50Seconds, 1e6 * queue.p99Seconds);
    }
    text += statistics.mergeRatio ? fmt::format("  merge ratio: {:.2f}\n", *statistics.mergeRatio) : "";
    return text + (statistics.aotHitRate ? fmt::format("  AOT hit rate: {:.0f}%\n", 100 * *statistics.aotHitRate) : "");
}

}  // namespace cubegroup
