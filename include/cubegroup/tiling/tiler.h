// Chooses and checks tilings. Needs no Device. docs/matmul.md gives the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cubegroup/base/chip.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/tiling/cube_tiling.h"

namespace cubegroup {

/// Extents along M, N and K. In a request, 0 leaves one to the tiler.
struct Extents {
    int32_t m = 0;
    int32_t n = 0;
    int32_t k = 0;
};

/// What a tiling is for, apart from the shape.
struct TilingTarget {
    ElementType input = ElementType::Half;  ///< Of A and B.
    std::optional<ElementType> bias{};
    bool transA = false;
    bool transB = false;
    int cores = 1;  ///< The most that may be used.
    LocalCapacities buffers = CapacitiesOf(Arch::Ascend910B);
};

/// A request to the tiler.
struct TilingRequest {
    Extents shape;
    TilingTarget target{};
    Extents base{};        ///< A fixed base block.
    Extents singleCore{};  ///< A fixed piece for each core.
    Extents alignment{};   ///< A piece's extents are multiples of these.
    bool splitK = false;   ///< Cores may share K; each then adds its part to a zeroed C.
    bool iterateAlongN = false;
    /// Iterate goes through whole columns of tiles, or whole rows, and not in groups. A kernel can then count its
    /// tiles.
    bool ungrouped = false;
    Extents smallestSingleCore{};  ///< Bounds on a piece's extents, where they are not fixed.
    Extents largestSingleCore{};
    /// If `singleCore` fixes M and N, there may be more pieces than cores. The kernel must then loop over them.
    bool allowsSeveralPiecesPerCore = false;
};

/// A legal tiling for the request. Throws UsageError, with the reason, if there is none.
TCubeTiling PlanTiling(const TilingRequest& request);

/// The first rule that the tiling breaks, in words; nothing if it is legal.
std::optional<std::string> FindTilingViolation(const TCubeTiling& tiling, const TilingTarget& target);

/// The bytes of each local store that a tiling takes.
struct BufferUse {
    int64_t l0a;
    int64_t l0b;
    int64_t l0c;
    int64_t l1;
    int64_t biasTable;
};

/// What a tiling takes of each store, for the target's types.
BufferUse BufferUseOf(const TCubeTiling& tiling, const TilingTarget& target);

}  // namespace cubegroup
