// The tiler works from the outside in: pieces for cores, then the base block, then how many blocks L1 keeps.
#include "cubegroup/tiling/tiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "cubegroup/base/error.h"

namespace cubegroup {
namespace {

constexpr int64_t kFractal = detail::kFractalRows;

int64_t Blocks(int64_t extent, int64_t block) {
    return detail::CeilDiv(extent, block);
}

/// The factor on the cost of cutting m x n into blocks. Many kernels have no code for ragged edges, so an even cut is
/// worth almost twice the cost: enough to win for powers of two, and not enough to leave the second of two cores idle.
double RaggedPenalty(int64_t m, int64_t n, int64_t blockM, int64_t blockN) {
    const auto ragged = [](int64_t whole, int64_t block) { return whole % kFractal == 0 && whole % block != 0; };
    return ragged(m, blockM) || ragged(n, blockN) ? 1.9 : 1;
}

/// The elements of A and B, for each k, that go to the cube when a piece is walked block by block. The operand along
/// which the walk is slower stays where it is.
int64_t CubeLoads(int64_t m, int64_t n, int64_t baseM, int64_t baseN, bool alongN) {
    return alongN ? m + Blocks(m, baseM) * n : n + Blocks(n, baseN) * m;
}

/// The extents that a piece may have along one axis, for at most `cores` pieces, largest first.
std::vector<int64_t> PieceExtents(int64_t whole, int64_t fixed, int64_t base, int64_t alignment, int cores) {
    if (fixed > 0) {
        return {std::min(fixed, whole)};
    }
    const int64_t unit = std::lcm(base > 0 ? base : kFractal, std::max<int64_t>(alignment, 1));
    std::vector<int64_t> extents;
    for (int parts = 1; parts <= std::min<int64_t>(cores, Blocks(whole, unit)); ++parts) {
        extents.push_back(std::min(detail::RoundUp(Blocks(whole, parts), unit), whole));
    }
    extents.erase(std::unique(extents.begin(), extents.end()), extents.end());
    return extents;
}

void SplitAmongCores(const TilingRequest& request, TCubeTiling& tiling) {
    const auto& [shape, target, base, fixed, alignment, splitK, alongN] = request;
    const int cores = std::min(target.cores, 1 << 16);
    using Cost = std::tuple<double, int64_t, int64_t, int64_t, int64_t>;
    std::optional<Cost> best;
    for (const int64_t k : PieceExtents(shape.k, splitK ? fixed.k : shape.k, base.k, alignment.k, cores)) {
        for (const int64_t n : PieceExtents(shape.n, fixed.n, base.n, alignment.n, cores)) {
            const int64_t others = Blocks(shape.n, n) * Blocks(shape.k, k);
            if (others > cores) {
                break;
            }
            for (const int64_t m :
                 PieceExtents(shape.m, fixed.m, base.m, alignment.m, static_cast<int>(cores / others))) {
                const int64_t pieces = Blocks(shape.m, m) * others;
                const int64_t loads = base.m > 0 && base.n > 0 ? CubeLoads(m, n, base.m, base.n, alongN) : m + n;
                // The least work on the busiest core; then the most of K if it may be split, since that was asked for;
                // then the least loading. Among equals it splits M, which keeps a piece's rows contiguous.
                const double work = static_cast<double>(m * n) * static_cast<double>(k);
                const Cost cost{work * RaggedPenalty(shape.m, shape.n, m, n), k, loads, pieces, -n};
                if (pieces <= cores && (!best || cost < *best)) {
                    best = cost;
                    tiling.usedCoreNum = static_cast<int32_t>(pieces);
                    tiling.singleCoreM = static_cast<int32_t>(m);
                    tiling.singleCoreN = static_cast<int32_t>(n);
                    tiling.singleCoreK = static_cast<int32_t>(k);
                }
            }
        }
    }
    if (!best) {
        throw UsageError(
            fmt::format("no tiling: the single-core shape cuts {}x{}x{} into more pieces than the {} cores", shape.m,
                        shape.n, shape.k, target.cores));
    }
}

void ChooseBaseBlock(const TilingRequest& request, TCubeTiling& tiling) {
    const TilingTarget& target = request.target;
    const auto bytes = static_cast<int64_t>(SizeOf(target.input));
    const int64_t kUnit = std::max<int64_t>(kFractal, static_cast<int64_t>(detail::kBlockBytes) / bytes);
    // An operand's block must fit its L0 buffer at the fixed baseK, or twice over at the smallest.
    const int64_t leastDepthBytes = (request.base.k > 0 ? request.base.k : 2 * kUnit) * bytes;
    const auto limit = [&](int64_t piece, int64_t capacity) {
        return std::max(kFractal, std::min(detail::RoundUp(piece, kFractal), capacity / leastDepthBytes));
    };
    const int64_t mostM = request.base.m > 0 ? request.base.m : limit(tiling.singleCoreM, target.buffers.l0a);
    int64_t mostN = request.base.n > 0 ? request.base.n : limit(tiling.singleCoreN, target.buffers.l0b);
    if (target.bias && request.base.n <= 0) {
        mostN =
            std::clamp<int64_t>(target.buffers.biasTable / static_cast<int64_t>(SizeOf(*target.bias)), kFractal, mostN);
    }

    int64_t baseM = request.base.m > 0 ? mostM : kFractal;
    int64_t baseN = request.base.n > 0 ? mostN : kFractal;
    std::optional<std::tuple<double, int64_t, int64_t>> best;
    for (int64_t m = baseM, leastN = baseN; m <= mostM; m += kFractal) {
        for (int64_t n = leastN; n <= mostN && m * n <= target.buffers.l0c / 4; n += kFractal) {
            const int64_t rows = Blocks(tiling.singleCoreM, m);
            const int64_t columns = Blocks(tiling.singleCoreN, n);
            // The fewest reloads of A and B; then the least padding; then the longest rows of C.
            const auto reloads = static_cast<double>(rows * tiling.singleCoreN + columns * tiling.singleCoreM);
            const std::tuple cost{reloads * RaggedPenalty(tiling.singleCoreM, tiling.singleCoreN, m, n),
                                  rows * m * (columns * n), -n};
            if (!best || cost < *best) {
                best = cost;
                baseM = m;
                baseN = n;
            }
        }
    }
    const int64_t deepest =
        std::min(target.buffers.l0a / baseM, target.buffers.l0b / baseN) / (2 * bytes) / kUnit * kUnit;
    const int64_t baseK = request.base.k > 0
                              ? request.base.k
                              : std::clamp(deepest, kUnit, detail::RoundUp<int64_t>(tiling.singleCoreK, kUnit));
    const auto copies = [](int64_t blockBytes, uint32_t capacity) { return blockBytes <= capacity / 2 ? 2 : 1; };
    tiling.baseM = static_cast<int32_t>(baseM);
    tiling.baseN = static_cast<int32_t>(baseN);
    tiling.baseK = static_cast<int32_t>(baseK);
    tiling.dbL0A = copies(baseM * baseK * bytes, target.buffers.l0a);
    tiling.dbL0B = copies(baseN * baseK * bytes, target.buffers.l0b);
    tiling.dbL0C = copies(baseM * baseN * 4, target.buffers.l0c);
}

/// Keeps the whole piece of A and B in L1 if it fits; else all of K for one block; else as much of K as fits.
void FillL1(const TilingTarget& target, TCubeTiling& tiling) {
    const auto tryToKeep = [&](int64_t stepM, int64_t stepN, int64_t stepK, int64_t copies) {
        if (std::max(stepM, stepN) * stepK > target.buffers.l1) {
            return false;
        }
        tiling.stepM = static_cast<int32_t>(stepM);
        tiling.stepN = static_cast<int32_t>(stepN);
        tiling.stepKa = tiling.stepKb = static_cast<int32_t>(stepK);
        tiling.depthA1 = static_cast<int32_t>(stepM * stepK * copies);
        tiling.depthB1 = static_cast<int32_t>(stepN * stepK * copies);
        return BufferUseOf(tiling, target).l1 <= target.buffers.l1;
    };
    const int64_t allOfK = Blocks(tiling.singleCoreK, tiling.baseK);
    if (tryToKeep(Blocks(tiling.singleCoreM, tiling.baseM), Blocks(tiling.singleCoreN, tiling.baseN), allOfK, 1) ||
        tryToKeep(1, 1, allOfK, 1)) {
        return;
    }
    for (int64_t stepK = std::min<int64_t>(allOfK, 1024); stepK >= 1; --stepK) {
        if (tryToKeep(1, 1, stepK, 2)) {
            return;
        }
    }
    tryToKeep(1, 1, 1, 1);
}

}  // namespace

TCubeTiling PlanTiling(const TilingRequest& request) {
    const Extents& shape = request.shape;
    if (shape.m <= 0 || shape.n <= 0 || shape.k <= 0 || request.target.cores <= 0) {
        throw UsageError(fmt::format("no tiling: the shape {}x{}x{} and the core count {} must be positive", shape.m,
                                     shape.n, shape.k, request.target.cores));
    }
    if (std::max({request.base.m, request.base.n, request.base.k}) > 1 << 16) {
        throw UsageError("no tiling: the fixed base block is larger than any buffer");
    }
    TCubeTiling tiling;
    tiling.M = shape.m;
    tiling.N = shape.n;
    tiling.Ka = tiling.Kb = shape.k;
    tiling.isBias = request.target.bias ? 1 : 0;
    tiling.iterateOrder = request.iterateAlongN ? 1 : 0;
    tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
    SplitAmongCores(request, tiling);
    ChooseBaseBlock(request, tiling);
    FillL1(request.target, tiling);
    if (const auto violation = FindTilingViolation(tiling, request.target)) {
        throw UsageError("no tiling: " + *violation);
    }
    const BufferUse use = BufferUseOf(tiling, request.target);
    tiling.shareL1Size = static_cast<int32_t>(use.l1);
    tiling.shareL0CSize = static_cast<int32_t>(use.l0c);
    return tiling;
}

}  // namespace cubegroup
