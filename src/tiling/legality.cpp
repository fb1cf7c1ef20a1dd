#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "cubegroup/tiling/tiler.h"

namespace cubegroup {
namespace {

using Violation = std::optional<std::string>;

struct NamedValue {
    const char* name;
    int64_t value;
};

/// A product that stops at a value larger than any buffer.
int64_t CappedProduct(std::initializer_list<int64_t> factors) {
    int64_t product = 1;
    for (const int64_t factor : factors) {
        if (__builtin_mul_overflow(product, factor, &product) || product > INT64_MAX / 4) {
            return INT64_MAX / 4;
        }
    }
    return product;
}

Violation CheckRanges(const TCubeTiling& t) {
    for (const auto& [name, value] : std::initializer_list<NamedValue>{{"usedCoreNum", t.usedCoreNum},
                                                                       {"M", t.M},
                                                                       {"N", t.N},
                                                                       {"Ka", t.Ka},
                                                                       {"Kb", t.Kb},
                                                                       {"singleCoreM", t.singleCoreM},
                                                                       {"singleCoreN", t.singleCoreN},
                                                                       {"singleCoreK", t.singleCoreK},
                                                                       {"baseM", t.baseM},
                                                                       {"baseN", t.baseN},
                                                                       {"baseK", t.baseK},
                                                                       {"depthA1", t.depthA1},
                                                                       {"depthB1", t.depthB1},
                                                                       {"stepM", t.stepM},
                                                                       {"stepN", t.stepN},
                                                                       {"stepKa", t.stepKa},
                                                                       {"stepKb", t.stepKb}}) {
        if (value <= 0) {
            return fmt::format("{} is {}, and must be positive", name, value);
        }
    }
    for (const auto& [name, value] : {NamedValue{"isBias", t.isBias}, {"iterateOrder", t.iterateOrder}}) {
        if (value != 0 && value != 1) {
            return fmt::format("{} is {}, and must be 0 or 1", name, value);
        }
    }
    for (const auto& [name, value] : {NamedValue{"dbL0A", t.dbL0A}, {"dbL0B", t.dbL0B}, {"dbL0C", t.dbL0C}}) {
        if (value != 1 && value != 2) {
            return fmt::format("{} is {}, and must be 1 or 2", name, value);
        }
    }
    return std::nullopt;
}

Violation CheckPieces(const TCubeTiling& t, const TilingTarget& target) {
    const int32_t k = std::min(t.Ka, t.Kb);
    for (const auto& [axis, piece, whole] :
         {std::tuple{"M", t.singleCoreM, t.M}, {"N", t.singleCoreN, t.N}, {"K", t.singleCoreK, k}}) {
        if (piece > whole) {
            return fmt::format("singleCore{0} is {1}, which is more than {0}, {2}", axis, piece, whole);
        }
    }
    if (t.usedCoreNum > target.cores) {
        return fmt::format("usedCoreNum is {}, but there are {} cores", t.usedCoreNum, target.cores);
    }
    // Fewer cores than pieces is legal: M, N and K are also the pitches of a product over part of larger matrices.
    const int64_t pieces =
        CappedProduct({detail::CeilDiv<int64_t>(t.M, t.singleCoreM), detail::CeilDiv<int64_t>(t.N, t.singleCoreN),
                       detail::CeilDiv<int64_t>(k, t.singleCoreK)});
    if (t.usedCoreNum > pieces) {
        return fmt::format("usedCoreNum is {}, but the single-core shape makes {} pieces", t.usedCoreNum, pieces);
    }
    return std::nullopt;
}

Violation CheckBlocks(const TCubeTiling& t, const TilingTarget& target) {
    const auto kUnit = static_cast<int32_t>(
        !target.transA && target.transB ? 8 * detail::kBlockBytes / ElementBitsOf(target.input) : 16);
    for (const auto& [name, value, unit] :
         {std::tuple{"baseM", t.baseM, 16}, {"baseN", t.baseN, 16}, {"baseK", t.baseK, kUnit}}) {
        if (value % unit != 0) {
            return fmt::format("{} is {}, and must be a multiple of {}", name, value, unit);
        }
    }
    struct Store {
        const char* name;
        const char* content;
        int64_t used;
        uint32_t capacity;
    };
    const BufferUse use = BufferUseOf(t, target);
    for (const Store& store : {Store{"L0C", "baseM * baseN * dbL0C accumulators", use.l0c, target.buffers.l0c},
                               {"the BiasTable", "baseN bias values", use.biasTable, target.buffers.biasTable},
                               {"L0A", "baseM * baseK * dbL0A elements", use.l0a, target.buffers.l0a},
                               {"L0B", "baseN * baseK * dbL0B elements", use.l0b, target.buffers.l0b},
                               {"L1", "depthA1 blocks of A, depthB1 of B and the bias", use.l1, target.buffers.l1}}) {
        if (store.used > store.capacity) {
            return fmt::format("{} need {} bytes of {}, which holds {} (the base block is {}x{}x{})", store.content,
                               store.used, store.name, store.capacity, t.baseM, t.baseN, t.baseK);
        }
    }
    return std::nullopt;
}

}  // namespace

BufferUse BufferUseOf(const TCubeTiling& tiling, const TilingTarget& target) {
    const int64_t depthBytes = int64_t{tiling.baseK} * ElementBitsOf(target.input) / 8;
    const int64_t blockA = CappedProduct({tiling.baseM, depthBytes});
    const int64_t blockB = CappedProduct({tiling.baseN, depthBytes});
    const int64_t bias =
        tiling.isBias != 0 ? tiling.baseN * static_cast<int64_t>(SizeOf(target.bias.value_or(ElementType::Float))) : 0;
    return {CappedProduct({blockA, tiling.dbL0A}), CappedProduct({blockB, tiling.dbL0B}),
            CappedProduct({tiling.baseM, tiling.baseN, 4, tiling.dbL0C}),
            CappedProduct({blockA, tiling.depthA1}) + CappedProduct({blockB, tiling.depthB1}) + bias, bias};
}

std::optional<std::string> FindTilingViolation(const TCubeTiling& tiling, const TilingTarget& target) {
    Violation violation = CheckRanges(tiling);
    violation = violation ? violation : CheckPieces(tiling, target);
    return violation ? violation : CheckBlocks(tiling, target);
}

}  // namespace cubegroup
