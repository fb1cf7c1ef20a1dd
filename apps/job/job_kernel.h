// The built-in job's kernel: every AIV binds a queue and posts tiles of C, and the AICs' callback multiplies them.
//
// Tiles are numbered down each column of C in turn. An AIC has a run of them, and deals it out to its queues like
// cards. So neighbouring queues hold neighbouring tiles in each row of messages, which is what merging needs.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "cubegroup/device/device.h"
#include "cubegroup/tiling/cube_tiling.h"
#include "job/problem.h"

namespace cubegroup::apps {

/// All that the cores need to know. It lives in GM, and is what the callback's Init receives.
struct JobPlan {
    TCubeTiling tiling;
    Problem problem;
    Matrices matrices;
    int32_t tileRows;
    int32_t tileColumns;
    uint32_t tilesDown;
    int32_t merge;                                ///< The most queues that one message serves.
    std::array<uint32_t, kMaxAic + 1> firstTile;  ///< Of each AIC, and then the count of all.
    alignas(64) uint64_t tilesDone;               ///< For the progress line; updated atomically.
};

struct JobKernelChoice {
    void (*run)(GM_ADDR plan, GM_ADDR zeroedWorkspace) = nullptr;
    bool isAot = false;
};

/// The kernel for the holder that matches the tiling, or else the run-time one.
JobKernelChoice ChooseJobKernel(const TCubeTiling& tiling, ElementType input, bool allowAot);

}  // namespace cubegroup::apps
