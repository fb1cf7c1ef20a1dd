// One piece of work for a cube core: multiply, store, or both. It is plain data with checked addresses, so an AIV can
// hand it to its AIC.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "cubegroup/matmul/detail/engine.h"
#include "matmul/callback_copy.h"
#include "memory/atomic_update.h"

namespace cubegroup::detail {

inline TileExtent Transposed(const TileExtent& block) {
    return {block.column, block.row, block.columns, block.rows};
}

inline int32_t ElementsPerBlock(ElementType type) {
    return static_cast<int32_t>(8 * kBlockBytes / ElementBitsOf(type));
}

/// An odd count of int4b_t takes a whole last byte.
inline size_t BytesOf(int64_t elements, ElementType type) {
    return CeilDiv<size_t>(static_cast<size_t>(elements) * ElementBitsOf(type), 8);
}

/// Whether a product of that input has int32_t sums, and not float.
inline bool SumsIntegers(ElementType input) {
    return input == ElementType::Int8 || input == ElementType::Int4;
}

/// Grows a reusable buffer.
template <class T>
T* AtLeast(std::vector<T>& buffer, int64_t count) {
    buffer.resize(std::max(buffer.size(), static_cast<size_t>(count)));
    return buffer.data();
}

/// A block of a stored matrix. Element (r, c) is at r * pitch + c if ND. If NZ, the matrix is cut into strips of
/// `stripWidth` columns, `pitch` elements apart, and each strip is row-major.
struct MatrixView {
    std::byte* origin = nullptr;
    int64_t pitch = 0;
    int32_t stripWidth = 0;   ///< 0 for ND.
    int32_t firstColumn = 0;  ///< Within the first strip.
    bool isScalar = false;    ///< An input that is not stored, since each element is `scalarBits`.
    bool isGathered = false;  ///< An input that a copy function brings. The AIC knows its origin.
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
    bool accumulates = false;  ///< Onto the held tile; or, if the task also stores, onto C in L0C.
    bool isSparse = false;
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
    MatrixView c{};
    int32_t zeroColumns = 0;  ///< Of padding, after each row of an ND result.
    bool relu = false;
    bool scaled = false;
    uint64_t scale = 0;

    /// From an AIV, in place of all that.
    std::optional<CallbackCopy> callbackCopy;
};

/// An AIC: does the work.
void Execute(const CubeTask& task);

/// An AIC: the row-major sums that it holds for a matmul object.
uint32_t* HeldTile(int ownerSlot, const void* owner, int64_t elements);

/// An AIC, at the end of a kernel: forgets the tiles that it holds.
void DropAccumulators();

}  // namespace cubegroup::detail
