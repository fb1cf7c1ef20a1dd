#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <vector>

#include "matmul/cube_task.h"
#include "matmul/isa.h"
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
    std::vector<std::byte> a;
    std::vector<std::byte> b;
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

template <class T>
T* AtLeast(std::vector<T>& buffer, int64_t count) {
    buffer.resize(std::max(buffer.size(), static_cast<size_t>(count)));
    return buffer.data();
}

/// A block of an input as the kernel takes it: in place if ND, else copied out of its strips.
std::pair<const void*, int64_t> RowMajor(const MatrixView& view, TileExtent block, bool transposed, size_t elementBytes,
                                         std::vector<std::byte>& copy) {
    if (transposed) {
        block = {block.column, block.row, block.columns, block.rows};
    }
    const auto bytes = static_cast<int64_t>(elementBytes);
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
    Staging& staging = CoreStaging();
    const size_t bytes = SizeOf(task.input);
    const auto [a, pitchA] =
        RowMajor(task.inputs[kMatrixA], {block.row, 0, block.rows, task.k}, task.transA, bytes, staging.a);
    const auto [b, pitchB] =
        RowMajor(task.inputs[kMatrixB], {0, block.column, task.k, block.columns}, task.transB, bytes, staging.b);
    task.kernel({a, b, sums, BiasAsSums(task, block), pitchA, pitchB, pitch, block.rows, block.columns, task.k,
                 task.transA, task.transB, task.accumulates, KernelScratch()});
}

/// Applies the packed quantisation parameters to a row of sums.
const float* Scaled(const CubeTask& task, const uint32_t* sums, const TileExtent& block) {
    float* row = AtLeast(CoreStaging().row, block.columns);
    for (int32_t column = 0; column < block.columns; ++column) {
        uint64_t packed = task.scale;
        if (task.inputs[kScaleRow].origin != nullptr) {
            std::memcpy(&packed,
                        task.inputs[kScaleRow].origin + static_cast<size_t>(block.column + column) * sizeof(packed),
                        sizeof(packed));
        }
        const float sum = task.input == ElementType::Int8 ? static_cast<float>(static_cast<int32_t>(sums[column]))
                                                          : std::bit_cast<float>(sums[column]);
        row[column] = sum * std::bit_cast<float>(static_cast<uint32_t>(packed) & 0xffffe000);
        if (task.output == ElementType::Int8) {
            const auto offset = static_cast<int64_t>(packed << 18) >> 55;  // Bits 37 to 45, signed.
            row[column] =
                std::fmin(std::fmax(std::nearbyint(row[column]) + static_cast<float>(offset), -128.0F), 127.0F);
        }
    }
    return row;
}

/// A row of sums in C's element type.
const std::byte* AsOutput(const CubeTask& task, const uint32_t* sums, const TileExtent& block) {
    if (SizeOf(task.output) == sizeof(uint32_t)) {
        return reinterpret_cast<const std::byte*>(sums);
    }
    const auto count = static_cast<size_t>(block.columns);
    const float* values = task.scaled ? Scaled(task, sums, block) : reinterpret_cast<const float*>(sums);
    std::byte* converted = AtLeast(CoreStaging().converted, int64_t{2} * block.columns);
    if (task.output == ElementType::Half) {
        FromFloats(values, reinterpret_cast<half*>(converted), count);
    } else if (task.output == ElementType::Bfloat16) {
        FromFloats(values, reinterpret_cast<bfloat16_t*>(converted), count);
    } else {
        std::transform(values, values + count, reinterpret_cast<int8_t*>(converted),
                       [](float value) { return static_cast<int8_t>(value); });
    }
    return converted;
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

void MultiplyAndStore(const CubeTask& task) {
    if (task.c.stripWidth == 0 && task.atomic == AtomicOp::None && SizeOf(task.output) == sizeof(uint32_t)) {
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
            MultiplyInto(task, block, sums, block.columns);
            StoreFrom(task, block, sums);
        }
    }
}

}  // namespace

void Execute(const CubeTask& task) {
    gWaiter.Step();
    const ScopedSpan span(Span::Matmul, task.isAot ? 1 : 0, {task.m, task.n, task.multiplies ? task.k : 0});
    const LongWork working;
    if (task.multiplies) {
        ++gRecord->counters.matmulTiles;
        gRecord->counters.aotTiles += task.isAot ? 1 : 0;
    }
    if (task.multiplies && task.stores) {
        MultiplyAndStore(task);
        return;
    }
    uint32_t* held = AtLeast(CoreStaging().heldTiles[{task.ownerSlot, task.owner}], int64_t{task.m} * task.n);
    if (task.multiplies) {
        MultiplyInto(task, {0, 0, task.m, task.n}, held, task.n);
    } else {
        StoreFrom(task, {0, 0, task.m, task.n}, held);
    }
}

void DropAccumulators() {
    CoreStaging().heldTiles.clear();
}

}  // namespace cubegroup::detail
