// The tiler works from the outside in: pieces for cores, then the base block, then how many blocks L1 keeps.
#include "cubegroup/tiling/tiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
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

bool IsRagged(int64_t whole, int64_t block) {
    return whole % kFractal == 0 && whole % block != 0;
}

/// The factor on the cost of a cut. Many kernels have no code for ragged edges, so an even cut is worth almost twice
/// the cost: enough to win for powers of two, and not enough to leave the second of two cores idle.
double RaggedPenalty(bool ragged) {
    return ragged ? 1.9 : 1;
}

/// The elements of A and B, for each k, that go to the cube when a piece is walked block by block. The operand along
/// which the walk is slower stays where it is.
int64_t CubeLoads(int64_t m, int64_t n, int64_t baseM, int64_t baseN, bool alongN) {
    return alongN ? m + Blocks(m, baseM) * n : n + Blocks(n, baseN) * m;
}

/// The extents that a piece may have along one axis, for at most `cores` pieces, largest first.
std::vector<int64_t> PieceExtents(const TilingRequest& request, int32_t Extents::*axis, int64_t cores) {
    const int64_t whole = request.shape.*axis;
    if (axis == &Extents::k && !request.splitK) {
        return {whole};
    }
    if (request.singleCore.*axis > 0) {
        return {std::min<int64_t>(request.singleCore.*axis, whole)};
    }
    const int64_t base = request.base.*axis;
    const int64_t unit = std::lcm(base > 0 ? base : kFractal, std::max<int64_t>(request.alignment.*axis, 1));
    const int64_t smallest = detail::RoundUp<int64_t>(request.smallestSingleCore.*axis, unit);
    const int64_t largest = request.largestSingleCore.*axis > 0 ? request.largestSingleCore.*axis : whole;
    std::vector<int64_t> extents;
    for (int parts = 1; parts <= std::min(cores, Blocks(whole, unit)); ++parts) {
        const int64_t extent = std::min(std::max(detail::RoundUp(Blocks(whole, parts), unit), smallest), whole);
        if (extent <= largest) {
            extents.push_back(extent);
        }
    }
    extents.erase(std::unique(extents.begin(), extents.end()), extents.end());
    return extents;
}

/// The least work on the busiest core; then the most of K if it may be split, since that was asked for; then the least
/// loading. Among equals it splits M, which keeps a piece's rows contiguous.
using PieceCost = std::tuple<double, int64_t, int64_t, int64_t, int64_t>;

PieceCost CostOfPiece(const TilingRequest& request, int64_t m, int64_t n, int64_t k, int64_t pieces) {
    const Extents& shape = request.shape;
    const Extents& base = request.base;
    const int64_t loads = base.m > 0 && base.n > 0 ? CubeLoads(m, n, base.m, base.n, request.iterateAlongN) : m + n;
    const double work = static_cast<double>(m * n) * static_cast<double>(k);
    return {work * RaggedPenalty(IsRagged(shape.m, m) || IsRagged(shape.n, n)) * RaggedPenalty(IsRagged(shape.k, k)), k,
            loads, pieces, -n};
}

void SplitAmongCores(const TilingRequest& request, TCubeTiling& tiling) {
    const Extents& shape = request.shape;
    const bool isFixed =
        request.singleCore.m > 0 && request.singleCore.n > 0 && (!request.splitK || request.singleCore.k > 0);
    const int cores =
        request.allowsSeveralPiecesPerCore && isFixed ? INT32_MAX : std::min(request.target.cores, 1 << 16);
    std::optional<PieceCost> best;
    for (const int64_t k : PieceExtents(request, &Extents::k, cores)) {
        for (const int64_t n : PieceExtents(request, &Extents::n, cores)) {
            const int64_t others = Blocks(shape.n, n) * Blocks(shape.k, k);
            if (others > cores) {
                break;
            }
            for (const int64_t m : PieceExtents(request, &Extents::m, cores / others)) {
                const int64_t pieces = Blocks(shape.m, m) * others;
                const PieceCost cost = CostOfPiece(request, m, n, k, pieces);
                if (pieces <= cores && (!best || cost < *best)) {
                    best = cost;
                    tiling.usedCoreNum = static_cast<int32_t>(std::min<int64_t>(pieces, request.target.cores));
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
                        shape.n, shape.k, request.target.cores));
    }
}

int64_t SmallestBaseK(const TilingTarget& target) {
    return std::max<int64_t>(kFractal, static_cast<int64_t>(8 * detail::kBlockBytes / ElementBitsOf(target.input)));
}

/// The largest baseM and baseN. An operand's block must fit its L0 buffer at the fixed baseK, or twice over at the
/// smallest.
std::pair<int64_t, int64_t> LargestBaseBlock(const TilingRequest& request, const TCubeTiling& tiling) {
    const TilingTarget& target = request.target;
    const int64_t leastDepth = request.base.k > 0 ? request.base.k : 2 * SmallestBaseK(target);
    const int64_t leastDepthBytes = leastDepth * static_cast<int64_t>(SizeOf(target.input));
    const auto limit = [&](int64_t piece, int64_t capacity) {
        return std::max(kFractal, std::min(detail::RoundUp(piece, kFractal), capacity / leastDepthBytes));
    };
    const int64_t mostM = request.base.m > 0 ? request.base.m : limit(tiling.singleCoreM, target.buffers.l0a);
    int64_t mostN = request.base.n > 0 ? request.base.n : limit(tiling.singleCoreN, target.buffers.l0b);
    if (target.bias && request.base.n <= 0) {
        mostN =
            std::clamp<int64_t>(target.buffers.biasTable / static_cast<int64_t>(SizeOf(*target.bias)), kFractal, mostN);
    }
    return {mostM, mostN};
}

/// The fewest reloads of A and B; then the least padding; then the longest rows of C.
using BlockCost = std::tuple<double, int64_t, int64_t>;

BlockCost CostOfBlock(const TCubeTiling& tiling, int64_t m, int64_t n) {
    const int64_t rows = Blocks(tiling.singleCoreM, m);
    const int64_t columns = Blocks(tiling.singleCoreN, n);
    const auto reloads = static_cast<double>(rows * tiling.singleCoreN + columns * tiling.singleCoreM);
    return {reloads * RaggedPenalty(IsRagged(tiling.singleCoreM, m) || IsRagged(tiling.singleCoreN, n)),
            rows * m * (columns * n), -n};
}

void ChooseBaseBlock(const TilingRequest& request, TCubeTiling& tiling) {
    const TilingTarget& target = request.target;
    const auto bytes = static_cast<int64_t>(SizeOf(target.input));
    const int64_t kUnit = SmallestBaseK(target);
    const auto [mostM, mostN] = LargestBaseBlock(request, tiling);
    int64_t baseM = request.base.m > 0 ? mostM : kFractal;
    int64_t baseN = request.base.n > 0 ? mostN : kFractal;
    std::optional<BlockCost> best;
    for (int64_t m = baseM, leastN = baseN; m <= mostM; m += kFractal) {
        for (int64_t n = leastN; n <= mostN && m * n <= target.buffers.l0c / 4; n += kFractal) {
            if (const BlockCost cost = CostOfBlock(tiling, m, n); !best || cost < *best) {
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
void FillL1(const TilingRequest& request, TCubeTiling& tiling) {
    const TilingTarget& target = request.target;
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
    int64_t down = Blocks(tiling.singleCoreM, tiling.baseM);
    int64_t across = Blocks(tiling.singleCoreN, tiling.baseN);
    if (request.ungrouped && down > 1 && across > 1) {
        (request.iterateAlongN ? down : across) = 1;  // This step is the size of Iterate's groups.
    }
    if (tryToKeep(down, across, allOfK, 1) || tryToKeep(1, 1, allOfK, 1)) {
        return;
    }
    for (int64_t stepK = std::min<int64_t>(allOfK, 1024); stepK >= 1; --stepK) {
        // A program that fixes the base block often doubles a step afterwards, as the vendor's powers of two allow.
        const bool suits = request.base.k == 0 || std::has_single_bit(static_cast<uint64_t>(stepK));
        if (suits && tryToKeep(1, 1, stepK, 2)) {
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
    FillL1(request, tiling);
    if (const auto violation = FindTilingViolation(tiling, request.target)) {
        throw UsageError("no tiling: " + *violation);
    }
    const BufferUse use = BufferUseOf(tiling, request.target);
    tiling.shareL1Size = static_cast<int32_t>(use.l1);
    tiling.shareL0CSize = static_cast<int32_t>(use.l0c);
    return tiling;
}

}  // namespace cubegroup
