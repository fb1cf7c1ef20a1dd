#pragma once

#include "cubegroup/trace/statistics.h"
#include "trace/trace_data.h"

namespace cubegroup::detail {

/// What the host adds up over the launches that succeed.
struct LaunchTotals {
    uint64_t launches = 0;
    int64_t nanoseconds = 0;
    uint64_t validMessages = 0;
    uint64_t fakeMessages = 0;
    uint64_t matmulTiles = 0;
    uint64_t aotTiles = 0;
};

/// While no launch runs.
Statistics Summarise(const TraceData& data, int aics, const LaunchTotals& totals);

}  // namespace cubegroup::detail
