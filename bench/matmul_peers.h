// Other libraries' single-precision matrix multiplication. Each is optional at build time.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "comparison.h"
#include "cubegroup/tiling/tiler.h"

namespace cubegroup::bench {

/// C = A * B, all row-major and dense.
using FloatGemm = std::function<void(const float* a, const float* b, float* c)>;

struct GemmPeer {
    std::string name;
    FloatGemm multiply;
};

/// The peers that were built in and take this shape and thread count. It notes those that are missing.
std::vector<GemmPeer> GemmPeers(Session& session, const Extents& shape, int threads);

/// The rate of fused multiply-adds on one CPU, in GFLOP/s, with the widest vectors that the tile kernels use.
double MeasureFmaPeak(const Session& session);

}  // namespace cubegroup::bench
