// Turns what a matmul object has been told into a task for the cube, and the footprints of its operands.
#pragma once

#include <array>

#include "core/footprint.h"
#include "matmul/cube_task.h"

namespace cubegroup::detail {

/// A task whose operands have no addresses yet. It gets them when it is issued.
struct PlannedTask {
    CubeTask task;
    std::array<Footprint, kMatmulInputs> inputs{};
    Footprint result{};
};

/// Fills in the multiplication of `tile`.
void PlanMultiply(const MatmulTypes& types, const MatmulState& state, const TileExtent& tile, PlannedTask& plan);

/// Likewise for storing `tile` in `c`: at its place in the piece, or `packed` at the start.
void PlanStore(const MatmulTypes& types, const MatmulState& state, const TileExtent& tile, const TensorRef& c,
               uint8_t atomic, bool packed, PlannedTask& plan);

/// Whether C is scaled on its way out, given the types.
bool NeedsScale(const MatmulTypes& types);

}  // namespace cubegroup::detail
