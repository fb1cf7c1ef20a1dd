#include "job/job.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "cubegroup/group/workspace.h"
#include "ipc/host_limits.h"

namespace cubegroup::apps {
namespace {

constexpr int32_t kLargestTile = 512;

bool EveryAicHasAQueue(int aics, int aivs) {
    return (aics - 1) * detail::CeilDiv(aivs, aics) < aivs;
}

/// The nearest counts below and above `count` that `works`, as "--aiv 8 or --aiv 10".
template <class Works>
std::string NearestCounts(const char* option, int count, int most, Works works) {
    std::string text;
    for (const int step : {-1, 1}) {
        int other = count + step;
        for (; other >= 1 && other <= most && !works(other); other += step) {
        }
        if (other >= 1 && other <= most) {
            text += fmt::format("{}{} {}", text.empty() ? "" : " or ", option, other);
        }
    }
    return text;
}

int64_t TileCount(const JobPlan& plan, int64_t rows, int64_t columns) {
    return detail::CeilDiv<int64_t>(plan.problem.shape.m, rows) *
           detail::CeilDiv<int64_t>(plan.problem.shape.n, columns);
}

/// Each tile packs its own part of A and of B, so larger ones waste less. They double from the base block for as long
/// as every AIV has one, and the AICs have four each or the busiest gets no more work than before.
void GrowTiles(JobPlan& plan, int64_t aics, int64_t aivs) {
    for (bool grew = true; grew;) {
        const auto tryToGrow = [&](int32_t& extent, int32_t whole, int64_t rows, int64_t columns) {
            const int64_t before = TileCount(plan, plan.tileRows, plan.tileColumns);
            const int64_t after = TileCount(plan, rows, columns);
            const bool balanced =
                after >= 4 * aics || 2 * detail::CeilDiv(after, aics) <= detail::CeilDiv(before, aics);
            const bool grows = extent < whole && 2 * extent <= kLargestTile && after >= aivs && balanced;
            if (grows) {
                extent *= 2;
            }
            return grows;
        };
        grew = tryToGrow(plan.tileRows, plan.problem.shape.m, int64_t{2} * plan.tileRows, plan.tileColumns);
        grew = tryToGrow(plan.tileColumns, plan.problem.shape.n, plan.tileRows, int64_t{2} * plan.tileColumns) || grew;
    }
}

/// Gives each AIC a run of tiles of about the same area, edge tiles being smaller.
void ShareTiles(JobPlan& plan, int aics) {
    const auto [m, n, k] = plan.problem.shape;
    plan.tilesDown = static_cast<uint32_t>(detail::CeilDiv<int64_t>(m, plan.tileRows));
    const auto tiles = static_cast<uint32_t>(TileCount(plan, plan.tileRows, plan.tileColumns));
    const double share = static_cast<double>(plan.problem.ElementsOfC()) / aics;
    plan.firstTile.fill(tiles);
    size_t nextAic = 0;
    double before = 0;
    for (uint32_t tile = 0; tile < tiles; ++tile) {
        const auto area = static_cast<double>(
            std::min<int64_t>(plan.tileRows, m - int64_t{tile % plan.tilesDown} * plan.tileRows) *
            std::min<int64_t>(plan.tileColumns, n - int64_t{tile / plan.tilesDown} * plan.tileColumns));
        for (const auto aic = static_cast<size_t>((before + area / 2) / share); nextAic <= aic; ++nextAic) {
            plan.firstTile.at(nextAic) = tile;
        }
        before += area;
    }
}

}  // namespace

void CheckCoreCounts(int aics, int aivs) {
    if (EveryAicHasAQueue(aics, aivs)) {
        return;
    }
    throw UsageError(
        fmt::format("--aic {} with --aiv {} leaves an AIC no queue, as each takes {} and the last takes the rest; the "
                    "nearest counts that work are {}, or else {}",
                    aics, aivs, detail::CeilDiv(aivs, aics),
                    NearestCounts("--aiv", aivs, kMaxAiv, [&](int other) { return EveryAicHasAQueue(aics, other); }),
                    NearestCounts("--aic", aics, kMaxAic, [&](int other) { return EveryAicHasAQueue(other, aivs); })));
}

void CheckMemory(const Problem& problem) {
    const double needed = (static_cast<double>(problem.ElementsOfA()) + static_cast<double>(problem.ElementsOfB())) *
                              static_cast<double>(SizeOf(problem.input)) +
                          static_cast<double>(problem.ElementsOfC()) * sizeof(float);
    const auto available = static_cast<double>(detail::AvailableMemory());
    if (needed * 1.05 > available) {
        throw ResourceError(fmt::format(
            "the job is too big for memory: the matrices of {}x{}x{} need {}, and {} is available", problem.shape.m,
            problem.shape.n, problem.shape.k, detail::HumanBytes(needed), detail::HumanBytes(available)));
    }
}

MatmulJob::MatmulJob(Device& device, const Problem& problem, int merge, bool allowAot)
    : device_(device),
      a_(device.Allocate<std::byte>(problem.ElementsOfA() * SizeOf(problem.input))),
      b_(device.Allocate<std::byte>(problem.ElementsOfB() * SizeOf(problem.input))),
      bias_(device.Allocate<std::byte>(static_cast<size_t>(problem.shape.n) * sizeof(float))),
      c_(device.Allocate<std::byte>(problem.ElementsOfC() * sizeof(float))),
      workspace_(device.Allocate<std::byte>(GroupAreaBytes(device.AicCount(), device.AivCount()))),
      plan_(device.Allocate<JobPlan>(1)) {
    JobPlan& plan = plan_[0];
    plan.problem = problem;
    plan.matrices = {a_.data(), b_.data(), bias_.data(), c_.data()};
    plan.merge = merge;
    TilingTarget target{
        .input = problem.input, .transA = problem.transA, .transB = problem.transB, .cores = device.AicCount()};
    if (problem.hasBias) {
        target.bias = SumTypeOf(problem.input);
    }
    plan.tiling = PlanTiling({.shape = problem.shape, .target = target});
    plan.tileRows = plan.tiling.baseM;
    plan.tileColumns = plan.tiling.baseN;
    kernel_ = ChooseJobKernel(plan.tiling, problem.input, allowAot);
    // An AOT kernel is compiled for the base block.
    if (!kernel_.isAot) {
        GrowTiles(plan, device.AicCount(), device.AivCount());
    }
    ShareTiles(plan, device.AicCount());
}

LaunchSummary MatmulJob::Launch() {
    workspace_.Zero();
    return device_.Launch(kernel_.run, plan_.gm(), workspace_.gm());
}

}  // namespace cubegroup::apps
