// One piece of work for a cube core: multiply, store, or both. It is plain data with checked addresses, so an AIV can
// hand it to its AIC.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cubegroup/matmul/detail/engine.h"
#include "memory/atomic_update.h"

namespace cubegroup::detail {

/// A block of a stored matrix. Element (r, c) is at r * pitch + c if ND. If NZ, the matrix is cut into strips of
/// `stripWidth` columns, `pitch` elements apart, and each strip is row-major.
struct MatrixView {
    std::byte* origin = nullptr;
    int64_t pitch = 0;
    int32_t stripWidth = 0;   ///< 0 for ND.
    int32_t firstColumn = 0;  ///< Within the first strip.
    bool isScalar = false;    ///< An input that is not stored, since each element is `scalarBits`.
    uint32_t scalarBits = 0;

    int64_t OffsetOf(int64_t row, int64_t column) const {
        if (stripWidth == 0) {
            return row * pitch + column;
        }
        column += firstColumn;
        return column / stripWidth * pitch + row * stripWidth + column % stripWidth;
    }

    /// How many of `wanted` elements are contiguous from `column` on.
    int32_t RunFrom(int32_t column, int32_t wanted) const {
        const int32_t run = stripWidth == 0 ? wanted : stripWidth - (column + firstColumn) % stripWidth;
        return run < wanted ? run : wanted;
    }
};

struct CubeTask {
    /// Names the accumulators that keep a tile between a multiply and a later store.
    const void* owner = nullptr;
    int ownerSlot = 0;
    int32_t m = 0;
    int32_t n = 0;
    ElementType input{};
    /// With no scales, `scale` serves every column.
    std::array<MatrixView, kMatmulInputs> inputs{};

    bool multiplies = false;
    bool accumulates = false;
    bool transA = false;
    bool transB = false;
    bool isAot = false;
    Hf32Rounding hf32 = Hf32Rounding::Off;
    int32_t k = 0;
    ElementType biasType{};
    TileKernel kernel = nullptr;

    bool stores = false;
    bool continues = false;  ///< It stores what the task before it multiplied, and locks may be held for it.
    ElementType output{};
    AtomicOp atomic = AtomicOp::None;
    MatrixView c;
    int32_t zeroColumns = 0;  ///< Of padding, after each row of an ND result.
    bool relu = false;
    bool scaled = false;
    uint64_t scale = 0;
};

/// An AIC: does the work.
void Execute(const CubeTask& task);

/// An AIC, at the end of a kernel: forgets the tiles that it holds.
void DropAccumulators();

}  // namespace cubegroup::detail
