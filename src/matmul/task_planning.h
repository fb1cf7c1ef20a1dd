// Turns what a matmul object has been told into a task for the cube, and the footprints of its operands.
#pragma once

#include <array>

#include "core/footprint.h"
#include "matmul/cube_task.h"
#include "matmul/tile_order.h"

namespace cubegroup::detail {

/// For reports.
inline constexpr std::array<const char*, kMatmulInputs> kInputRoles{"matrix A", "matrix B", "the bias",
                                                                    "the quantisation scales", "the sparse index"};

/// A task whose operands have no addresses yet. It gets them when it is issued.
struct PlannedTask {
    CubeTask task;
    /// What it was planned from, for the profile. They last until it has been submitted.
    const MatmulTypes* types = nullptr;
    const MatmulState* state = nullptr;
    Tile tile{};
    std::array<Footprint, kMatmulInputs> inputs{};
    std::array<int, kMatmulInputs> copies{};  ///< For an AIV's inputs in UB: see GivenInput.
    Footprint result{};
    /// Copies that the kernel's functions make, in place of those footprints.
    std::array<std::optional<CallbackCopy>, 2> copiesIn{};
    std::optional<CallbackCopy> copyOut{};
};

/// Fills in the multiplication of `tile`.
void PlanMultiply(const MatmulTypes& types, const MatmulState& state, const Tile& tile, PlannedTask& plan);

/// Likewise for storing a block of the piece.
void PlanStore(const MatmulTypes& types, const MatmulState& state, const TileExtent& block, const Destination& c,
               PlannedTask& plan);

/// Whether C is scaled on its way out, given the types.
bool NeedsScale(const MatmulTypes& types);

/// The tensor that begins `elements` further on.
TensorRef Advanced(TensorRef tensor, int64_t elements, ElementType type);

/// Whether the tensor's buffer or allocation has `bytes` from the tensor on.
bool HasRoom(const TensorRef& tensor, uint64_t bytes);

}  // namespace cubegroup::detail
