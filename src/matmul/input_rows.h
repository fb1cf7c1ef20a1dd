// A task's A and B as the tile kernels take them: row-major, dense, and of a type that has a kernel.
#pragma once

#include "matmul/cube_task.h"

namespace cubegroup::detail {

struct Rows {
    const void* first;
    int64_t pitch;
};

/// A block of an input, given in its mathematical orientation. It may be a copy, which lasts until the next call for
/// that input.
Rows InputRows(const CubeTask& task, MatmulInput input, const TileExtent& block);

/// A sparse B keeps two of every four elements along K. It is the sum of two matrices, which each hold one of the two.
enum class KeptElement : uint8_t { First, Second };

/// The same as InputRows, for one of those matrices.
Rows SparseRows(const CubeTask& task, const TileExtent& block, KeptElement kept);

}  // namespace cubegroup::detail
