#include "matmul/input_rows.h"

#include <algorithm>
#include <cstring>

#include "matmul/cube_traits.h"
#include "matmul/quantiser.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

/// A core's reusable buffers for one input.
struct InputCopies {
    std::vector<std::byte> unpacked;
    std::vector<float> rounded;
    std::vector<int8_t> widened;
};

std::array<InputCopies, kMatmulInputs> gInputCopies;

/// In place if ND, else copied out of its strips. Of a scalar, one row stands for all.
Rows RowMajor(const MatrixView& view, const TileExtent& block, size_t elementBytes, std::vector<std::byte>& copy) {
    const auto bytes = static_cast<int64_t>(elementBytes);
    if (view.isScalar) {
        std::byte* row = AtLeast(copy, block.columns * bytes);
        for (int64_t column = 0; column < block.columns; ++column) {
            std::memcpy(row + column * bytes, &view.scalarBits, elementBytes);
        }
        return {row, 0};
    }
    if (view.stripWidth == 0) {
        return {view.origin + view.OffsetOf(block.row, block.column) * bytes, view.pitch};
    }
    std::byte* target = AtLeast(copy, int64_t{block.rows} * block.columns * bytes);
    for (int32_t column = 0, run = 0; column < block.columns; column += run) {
        run = view.RunFrom(block.column + column, block.columns - column);
        const std::byte* source = view.origin + view.OffsetOf(block.row, block.column + column) * bytes;
        for (int64_t row = 0; row < block.rows; ++row, source += view.stripWidth * bytes) {
            std::memcpy(target + (row * block.columns + column) * bytes, source, static_cast<size_t>(run * bytes));
        }
    }
    return {target, block.columns};
}

Rows RoundedToHf32(const Rows& rows, const TileExtent& block, Hf32Rounding rounding, std::vector<float>& copy) {
    const int fractionBits = CubeOfThisChip().hf32FractionBits;
    float* target = AtLeast(copy, int64_t{block.rows} * block.columns);
    for (int64_t row = 0; row < block.rows; ++row) {
        const float* source = static_cast<const float*>(rows.first) + row * rows.pitch;
        std::transform(source, source + block.columns, target + row * block.columns,
                       [=](float value) { return RoundToHf32(value, fractionBits, rounding); });
    }
    return {target, block.columns};
}

Rows WidenedFromInt4(const MatrixView& view, const TileExtent& block, std::vector<int8_t>& copy) {
    int8_t* target = AtLeast(copy, int64_t{block.rows} * block.columns);
    for (int64_t row = 0; row < block.rows; ++row) {
        for (int32_t column = 0, run = 0; column < block.columns; column += run) {
            run = view.RunFrom(block.column + column, block.columns - column);
            const int64_t first = view.OffsetOf(block.row + row, block.column + column);
            for (int64_t index = first; index < first + run; ++index) {
                const AscendC::int4b_t element(std::to_integer<int>(view.origin[index / 2]) >> (index % 2 * 4));
                *target++ = static_cast<int8_t>(element);
            }
        }
    }
    return {copy.data(), block.columns};
}

/// `block` is as stored.
Rows StoredRows(const CubeTask& task, MatmulInput input, const TileExtent& block, ElementType type) {
    MatrixView view = task.inputs[input];
    if (view.isGathered) {
        view.origin = GatheredInput(task.ownerSlot, input);
    }
    if (type == ElementType::Int4) {
        return WidenedFromInt4(view, block, gInputCopies[input].widened);
    }
    return RowMajor(view, block, SizeOf(type), gInputCopies[input].unpacked);
}

}  // namespace

Rows InputRows(const CubeTask& task, MatmulInput input, const TileExtent& block) {
    const bool transposed = input == kMatrixA ? task.transA : task.transB;
    const TileExtent stored = transposed ? Transposed(block) : block;
    const Rows rows = StoredRows(task, input, stored, task.input);
    return task.hf32 == Hf32Rounding::Off ? rows : RoundedToHf32(rows, stored, task.hf32, gInputCopies[input].rounded);
}

Rows SparseRows(const CubeTask& task, const TileExtent& block, KeptElement kept) {
    constexpr int kLargestIndex = 2;
    const int32_t depth = block.rows;
    const int32_t groups = CeilDiv(depth, 4);
    const Rows values = StoredRows(task, kMatrixB, {block.column, 0, block.columns, CeilDiv(depth, 2)}, task.input);
    const Rows indexes =
        StoredRows(task, kSparseIndex, {block.column, 0, block.columns, CeilDiv(depth, 8)}, ElementType::Uint8);
    int8_t* dense = AtLeast(gInputCopies[kMatrixB].widened, int64_t{block.columns} * depth);
    std::fill_n(dense, int64_t{block.columns} * depth, 0);
    // The first element's index counts from its group's first place, and the second's from the second.
    const int32_t second = kept == KeptElement::Second ? 1 : 0;
    for (int64_t row = 0; row < block.columns; ++row) {
        const int8_t* rowValues = static_cast<const int8_t*>(values.first) + row * values.pitch;
        const uint8_t* rowIndexes = static_cast<const uint8_t*>(indexes.first) + row * indexes.pitch;
        for (int32_t group = 0; group < groups; ++group) {
            const int32_t element = 2 * group + second;
            const int index = rowIndexes[element / 4] >> (element % 4 * 2) & 3;
            if (index > kLargestIndex) {
                Fault(rule::kInvalidMatmul, "finds an index of {} in the sparse index matrix; each is 0, 1 or 2",
                      index);
            }
            if (const int32_t place = 4 * group + second + index; place < depth) {
                dense[row * depth + place] = rowValues[element];
            }
        }
    }
    return {dense, depth};
}

}  // namespace cubegroup::detail
