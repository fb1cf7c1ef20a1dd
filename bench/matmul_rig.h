// What the matmul contenders share. Peers take floats, so their time includes converting A and B from half, as ours
// does. Every contender's result is verified.
#pragma once

#include <memory>

#include "comparison.h"
#include "job/problem.h"

namespace cubegroup::bench {

using apps::Problem;

/// "512x512x128".
std::string ShapeName(const Extents& shape);

void FillAtRandom(const Problem& problem, const apps::Matrices& matrices);

/// A problem's matrices in the host's own memory, and room for A and B as floats.
struct HostMatrices {
    explicit HostMatrices(const Problem& given);

    Problem problem;
    apps::Matrices matrices;
    float* wideA;
    float* wideB;

private:
    struct alignas(64) Line {
        std::array<float, 16> values;
    };

    std::byte* Allocate(size_t floats);

    std::vector<std::vector<Line>> owned_;
};

/// Runs `work` once and checks its result. The contender's figure is in GFLOP/s.
Contender Timed(const Session& session, const std::string& name, const Problem& problem, const apps::Matrices& matrices,
                const std::function<void()>& work);

void AddPeers(Session& session, const std::shared_ptr<HostMatrices>& host, int threads,
              std::vector<Contender>& contenders);

}  // namespace cubegroup::bench
