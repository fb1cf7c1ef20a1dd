#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <vector>

#include "matmul/cube_task.h"
#include "matmul/cube_traits.h"
#include "matmul/input_rows.h"
#include "matmul/isa.h"
#include "matmul/quantiser.h"
#include "report/core_record.h"
#include "trace/recorder.h"
#include "vector/float_conversion.h"

namespace cubegroup::detail {
namespace {

/// A product that cannot go straight to C passes through accumulators of at most this size.
constexpr int32_t kChunkRows = 192;
constexpr int32_t kChunkColumns = 512;

/// A core's reusable buffers.
struct Staging {
    std::vector<uint32_t> rectified;
    std::vector<float> bias;
    std::vector<uint32_t> chunk;
    std::vector<float> row;
    std::vector<std::byte> converted;
    std::map<std::pair<int, const void*>, std::vector<uint32_t>> heldTiles;
};

Staging& CoreStaging() {
    static Staging staging;
    return staging;
}

const void* BiasAsSums(const CubeTask& task, const TileExtent& block) {
    if (task.inputs[kBiasRow].origin == nullptr) {
        return nullptr;
    }
    const std::byte* first = task.inputs[kBiasRow].origin + static_cast<size_t>(block.column) * SizeOf(task.biasType);
    if (task.biasType != ElementType::Half && task.biasType != ElementType::Bfloat16) {
        return first;
    }
    float* wide = AtLeast(CoreStaging().bias, block.columns);
    if (task.biasType == ElementType::Half) {
        ToFloats(reinterpret_cast<const half*>(first), wide, static_cast<size_t>(block.columns));
    } else {
        ToFloats(reinterpret_cast<const bfloat16_t*>(first), wide, static_cast<size_t>(block.columns));
    }
    return wide;
}

void MultiplyInto(const CubeTask& task, const TileExtent& block, void* sums, int64_t pitch) {
    const Rows a = InputRows(task, kMatrixA, {block.row, 0, block.rows, task.k});
    const auto multiply = [&](const Rows& b, bool accumulates) {
        task.kernel({a.first, b.first, sums, BiasAsSums(task, block), a.pitch, b.pitch, pitch, block.rows,
                     block.columns, task.k, task.transA, task.transB, accumulates, KernelScratch()});
    };
    const TileExtent ofB{0, block.column, task.k, block.columns};
    if (task.isSparse) {
        multiply(SparseRows(task, ofB, KeptElement::First), task.accumulates);
        multiply(SparseRows(task, ofB, KeptElement::Second), true);
    } else {
        multiply(InputRows(task, kMatrixB, ofB), task.accumulates);
    }
}

/// Calls `take(column, quantiser, scaled sum)` along a row of sums.
template <class Take>
void ScaleRow(const CubeTask& task, const uint32_t* sums, const TileExtent& block, Take take) {
    const bool shifts = CubeOfThisChip().shiftsSums;
    const std::byte* scales = task.inputs[kScaleRow].origin;
    Quantiser quantiser(task.scale, shifts);
    for (int32_t column = 0; column < block.columns; ++column) {
        if (scales != nullptr) {
            uint64_t packed = 0;
            std::memcpy(&packed, scales + static_cast<size_t>(block.column + column) * sizeof(packed), sizeof(packed));
            quantiser = Quantiser(packed, shifts);
        }
        take(column, quantiser,
             SumsIntegers(task.input) ? quantiser.Scale(static_cast<int32_t>(sums[column]))
                                      : quantiser.Scale(std::bit_cast<float>(sums[column])));
    }
}

/// A float and an int32_t both have their sign in the top bit.
const uint32_t* Rectified(const uint32_t* sums, int32_t count) {
    uint32_t* row = AtLeast(CoreStaging().rectified, count);
    std::transform(sums, sums + count, row, [](uint32_t bits) { return bits >> 31 == 0 ? bits : 0; });
    return row;
}

/// A row of sums in C's element type.
const std::byte* AsOutput(const CubeTask& task, const uint32_t* sums, const TileExtent& block) {
    if (task.relu) {
        sums = Rectified(sums, block.columns);
    }
    if (SizeOf(task.output) == sizeof(uint32_t)) {
        return reinterpret_cast<const std::byte*>(sums);
    }
    std::byte* converted = AtLeast(CoreStaging().converted, int64_t{2} * block.columns);
    if (task.output == ElementType::Int8) {
        ScaleRow(task, sums, block, [=](int32_t column, const Quantiser& quantiser, float scaled) {
            converted[column] = std::byte{quantiser.ToByte(scaled)};
        });
        return converted;
    }
    const auto* values = reinterpret_cast<const float*>(sums);
    if (task.scaled) {
        float* row = AtLeast(CoreStaging().row, block.columns);
        ScaleRow(task, sums, block, [=](int32_t column, const Quantiser&, float scaled) { row[column] = scaled; });
        values = row;
    }
    const auto count = static_cast<size_t>(block.columns);
    if (task.output == ElementType::Half) {
        FromFloats(values, reinterpret_cast<half*>(converted), count);
    } else {
        FromFloats(values, reinterpret_cast<bfloat16_t*>(converted), count);
    }
    return converted;
}

void ZeroPadding(const CubeTask& task) {
    const auto bytes = static_cast<int64_t>(SizeOf(task.output));
    for (int32_t row = 0; row < task.m && task.zeroColumns > 0; ++row) {
        std::fill_n(task.c.origin + task.c.OffsetOf(row, task.n) * bytes, task.zeroColumns * bytes, std::byte{0});
    }
}

void StoreFrom(const CubeTask& task, const TileExtent& block, const uint32_t* sums) {
    const auto bytes = static_cast<int64_t>(SizeOf(task.output));
    for (int32_t row = 0; row < block.rows; ++row, sums += block.columns) {
        const std::byte* values = AsOutput(task, sums, block);
        for (int32_t column = 0, run = 0; column < block.columns; column += run) {
            run = task.c.RunFrom(block.column + column, block.columns - column);
            std::byte* target = task.c.origin + task.c.OffsetOf(block.row + row, block.column + column) * bytes;
            if (task.atomic == AtomicOp::None) {
                std::memcpy(target, values + column * bytes, static_cast<size_t>(run * bytes));
            } else {
                UpdateAtomically(target, values + column * bytes, static_cast<size_t>(run * bytes), task.output,
                                 task.atomic);
            }
        }
    }
}

/// For a C in L0C, which holds sums.
void LoadSums(const CubeTask& task, const TileExtent& block, uint32_t* sums) {
    const auto* stored = reinterpret_cast<const uint32_t*>(task.c.origin);
    for (int32_t row = 0; row < block.rows; ++row) {
        for (int32_t column = 0; column < block.columns; ++column) {
            *sums++ = stored[task.c.OffsetOf(block.row + row, block.column + column)];
        }
    }
}

void MultiplyAndStore(const CubeTask& task) {
    if (task.c.stripWidth == 0 && task.atomic == AtomicOp::None && !task.relu &&
        SizeOf(task.output) == sizeof(uint32_t)) {
        MultiplyInto(task, {0, 0, task.m, task.n}, task.c.origin, task.c.pitch);
        return;
    }
    // A kernel compiled for the shape takes only the whole of it.
    const int32_t rows = task.isAot ? task.m : std::min(task.m, kChunkRows);
    const int32_t columns = task.isAot ? task.n : std::min(task.n, kChunkColumns);
    uint32_t* sums = AtLeast(CoreStaging().chunk, int64_t{rows} * columns);
    for (int32_t column = 0; column < task.n; column += columns) {
        for (int32_t row = 0; row < task.m; row += rows) {
            const TileExtent block{row, column, std::min(rows, task.m - row), std::min(columns, task.n - column)};
            if (task.accumulates) {
                LoadSums(task, block, sums);
            }
            MultiplyInto(task, block, sums, block.columns);
            StoreFrom(task, block, sums);
        }
    }
}

}  // namespace

void Execute(const CubeTask& task) {
    std::optional<ScopedSpan> span;
    if (!task.continues) {
        gWaiter.Step();
        span.emplace(Span::Matmul, task.isAot ? 1 : 0, std::array{task.m, task.n, task.multiplies ? task.k : 0});
    }
    const LongWork working;
    if (task.multiplies) {
        ++gRecord->counters.matmulTiles;
        gRecord->counters.aotTiles += task.isAot ? 1 : 0;
    }
    if (task.multiplies && task.stores) {
        MultiplyAndStore(task);
        return;
    }
    uint32_t* held = HeldTile(task.ownerSlot, task.owner, int64_t{task.m} * task.n);
    if (task.multiplies) {
        MultiplyInto(task, {0, 0, task.m, task.n}, held, task.n);
    } else {
        StoreFrom(task, {0, 0, task.m, task.n}, held);
        ZeroPadding(task);
    }
}

uint32_t* HeldTile(int ownerSlot, const void* owner, int64_t elements) {
    return AtLeast(CoreStaging().heldTiles[{ownerSlot, owner}], elements);
}

void DropAccumulators() {
    CoreStaging().heldTiles.clear();
}

}  // namespace cubegroup::detail
