#pragma once

#include "job/job_kernel.h"

namespace cubegroup::apps {

/// Throws UsageError, naming the nearest counts that work, if one group of all the cores would leave an AIC no queue.
void CheckCoreCounts(int aics, int aivs);

/// Throws ResourceError if the host cannot hold the problem's matrices.
void CheckMemory(const Problem& problem);

/// A matmul set up on a Device, ready to launch any number of times.
class MatmulJob {
public:
    MatmulJob(Device& device, const Problem& problem, int merge, bool allowAot);

    /// In GM, for the host to fill and read.
    const Matrices& GetMatrices() const { return plan_[0].matrices; }
    const TCubeTiling& Tiling() const { return plan_[0].tiling; }

    LaunchSummary Launch();

    /// Tiles in one launch, and tiles done in all launches so far. Any thread may ask.
    uint64_t TilesPerLaunch() const { return plan_[0].firstTile.at(static_cast<size_t>(device_.AicCount())); }
    uint64_t TilesDone() const { return __atomic_load_n(&plan_[0].tilesDone, __ATOMIC_RELAXED); }

private:
    Device& device_;
    JobKernelChoice kernel_;
    Buffer<std::byte> a_;
    Buffer<std::byte> b_;
    Buffer<std::byte> bias_;
    Buffer<std::byte> c_;
    Buffer<std::byte> workspace_;
    Buffer<JobPlan> plan_;
};

}  // namespace cubegroup::apps
