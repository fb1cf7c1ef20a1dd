#include "matmul/callback_copy.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "core/core.h"
#include "core/instruction.h"
#include "matmul/cube_task.h"

namespace cubegroup::detail {
namespace {

using AscendC::TPosition;

constexpr int32_t kColumnsOfL0cStrip = 16;

std::map<std::pair<int, MatmulInput>, std::vector<std::byte>> gGatheredInputs;

/// A kernel's own buffers fill a store from its bottom, so the matmul's block is at the top.
LocalSpan BlockAtTopOf(TPosition position, size_t bytes, SourceLine at) {
    const size_t capacity = gCore.memory.Capacity(StoreOf(position));
    return PlaceLocalBuffer(position, capacity - std::min(bytes, capacity), bytes, at);
}

/// Calls `visit(part)` for each base block of the copy's block, row by row.
template <class Visitor>
void ForEachBaseBlock(const CallbackCopy& copy, Visitor visit) {
    const TileExtent& block = copy.block;
    for (int32_t row = 0; row < block.rows; row += copy.baseRows) {
        for (int32_t column = 0; column < block.columns; column += copy.baseColumns) {
            visit(TileExtent{row, column, std::min(copy.baseRows, block.rows - row),
                             std::min(copy.baseColumns, block.columns - column)});
        }
    }
}

/// The bytes from one strip of a block in L1 to the next. Rows along K are padded to a whole block of elements.
size_t StripBytesInL1(const CallbackCopy& copy, int32_t storedRows) {
    const bool rowsRunAlongK = (copy.matrix == CallbackCopy::Matrix::A) == copy.transposed;
    const int32_t unit = std::max<int32_t>(kFractalRows, rowsRunAlongK ? ElementsPerBlock(copy.element) : 1);
    return static_cast<size_t>(RoundUp(storedRows, unit)) * kBlockBytes;
}

void CopyInput(const CallbackCopy& copy, MatmulInput input, CopyInFunction function) {
    const auto asStored = [&](const TileExtent& extent) { return copy.transposed ? Transposed(extent) : extent; };
    const TileExtent whole = asStored(copy.block);
    const size_t pitch = BytesOf(whole.columns, copy.element);
    std::vector<std::byte>& gathered = gGatheredInputs[{copy.ownerSlot, input}];
    gathered.resize(static_cast<size_t>(whole.rows) * pitch);

    ForEachBaseBlock(copy, [&](const TileExtent& part) {
        const TileExtent stored = asStored(part);
        const auto rows = static_cast<size_t>(stored.rows);
        const size_t rowBytes = BytesOf(stored.columns, copy.element);
        const auto strips = CeilDiv<size_t>(rowBytes, kBlockBytes);
        const size_t stripBytes = StripBytesInL1(copy, stored.rows);
        const LocalSpan inL1 =
            BlockAtTopOf(input == kMatrixA ? TPosition::A1 : TPosition::B1, strips * stripBytes, copy.at);
        function({inL1, inL1.bufferBytes}, copy.gm, (copy.block.row + part.row) / copy.baseRows,
                 (copy.block.column + part.column) / copy.baseColumns, part.rows, part.columns, copy.arguments.userInfo,
                 copy.arguments.userData);

        OrderPipes(copy.call, Pipe::Mte2, Pipe::Mte1, copy.at);
        {
            const std::array operands{Footprint{.tensor = inL1,
                                                .role = "a block that a copy function has filled",
                                                .runBytes = rows * kBlockBytes,
                                                .axes = {Axis{strips, stripBytes}},
                                                .flow = Flow::Opaque}};
            const Issued load({copy.call, Family::Cube, Pipe::Mte1, copy.at, operands});
            std::byte* target =
                gathered.data() + static_cast<size_t>(stored.row) * pitch + BytesOf(stored.column, copy.element);
            for (size_t row = 0; row < rows; ++row) {
                for (size_t strip = 0; strip < strips; ++strip) {
                    std::memcpy(target + row * pitch + strip * kBlockBytes,
                                load.Operand(0) + strip * stripBytes + row * kBlockBytes,
                                std::min<size_t>(kBlockBytes, rowBytes - strip * kBlockBytes));
                }
            }
        }
        OrderPipes(copy.call, Pipe::Mte1, Pipe::Mte2, copy.at);
    });
}

/// Puts a base block of the held tile in L0C, as Mmad would have left it.
LocalSpan PlaceInL0c(const CallbackCopy& copy, const TileExtent& part) {
    const MatrixView view{.pitch = RoundUp<int64_t>(part.rows, kFractalRows) * kColumnsOfL0cStrip,
                          .stripWidth = kColumnsOfL0cStrip};
    const auto bytes = static_cast<size_t>(CeilDiv(part.columns, kColumnsOfL0cStrip) * view.pitch) * sizeof(uint32_t);
    const LocalSpan inL0c = BlockAtTopOf(TPosition::CO1, bytes, copy.at);
    const std::array operands{Footprint{
        .tensor = inL0c, .access = Access::Write, .role = "a block of C", .runBytes = bytes, .flow = Flow::Opaque}};
    const Issued product({copy.call, Family::Cube, Pipe::M, copy.at, operands});
    auto* target = reinterpret_cast<uint32_t*>(product.Operand(0));
    std::memset(target, 0, bytes);
    const uint32_t* sums = HeldTile(copy.ownerSlot, copy.owner, int64_t{copy.block.rows} * copy.block.columns);
    for (int64_t row = 0; row < part.rows; ++row) {
        for (int64_t column = 0; column < part.columns; ++column) {
            target[view.OffsetOf(row, column)] = sums[(part.row + row) * copy.block.columns + part.column + column];
        }
    }
    return inL0c;
}

AscendC::DataCopyOutParams ParamsOfBlock(const CallbackCopy& copy, const TileExtent& part) {
    constexpr int32_t kBlocksInRowOfStrip = kColumnsOfL0cStrip * sizeof(uint32_t) / kBlockBytes;
    const int32_t paddingRows = RoundUp<int32_t>(part.rows, kFractalRows) - part.rows;
    const int64_t gapInGm = (copy.pitch - int64_t{part.rows} * copy.stripWidth) / ElementsPerBlock(copy.element);
    return {.cBurstNum = static_cast<uint16_t>(CeilDiv(part.columns, kColumnsOfL0cStrip)),
            .burstLen = static_cast<uint16_t>(part.rows * kBlocksInRowOfStrip),
            .srcStride = static_cast<uint16_t>(paddingRows * kBlocksInRowOfStrip),
            .dstStride = static_cast<uint32_t>(copy.stripWidth == 0 ? copy.pitch : gapInGm),
            .oriNSize = static_cast<uint16_t>(part.columns),
            .quantScalar = copy.scale,
            .curM = (copy.block.row + part.row) / copy.baseRows,
            .curN = (copy.block.column + part.column) / copy.baseColumns};
}

void CopyResult(const CallbackCopy& copy, CopyOutFunction function) {
    CoreRegisters& registers = gCore.registers;
    const std::pair kernelsAtomics{registers.atomic, registers.atomicType};
    if (copy.atomic != AtomicOp::None) {
        registers.atomic = copy.atomic;
        registers.atomicType = copy.element;
    }
    const MatrixView inGm{.pitch = copy.pitch, .stripWidth = copy.stripWidth};
    ForEachBaseBlock(copy, [&](const TileExtent& part) {
        OrderPipes(copy.call, Pipe::Fix, Pipe::M, copy.at);
        const LocalSpan inL0c = PlaceInL0c(copy, part);
        OrderPipes(copy.call, Pipe::M, Pipe::Fix, copy.at);
        const AscendC::DataCopyOutParams params = ParamsOfBlock(copy, part);
        function(static_cast<const std::byte*>(copy.gm) + BytesOf(inGm.OffsetOf(part.row, part.column), copy.element),
                 {inL0c, inL0c.bufferBytes}, &params, copy.arguments.userInfo, copy.arguments.userData);
    });
    std::tie(registers.atomic, registers.atomicType) = kernelsAtomics;
}

}  // namespace

void RunCallbackCopy(const CallbackCopy& copy, const CopyCallbacks& callbacks) {
    switch (copy.matrix) {
        case CallbackCopy::Matrix::A: return CopyInput(copy, kMatrixA, callbacks.copyA);
        case CallbackCopy::Matrix::B: return CopyInput(copy, kMatrixB, callbacks.copyB);
        case CallbackCopy::Matrix::C: return CopyResult(copy, callbacks.copyOut);
    }
}

std::byte* GatheredInput(int ownerSlot, MatmulInput input) {
    return gGatheredInputs[{ownerSlot, input}].data();
}

}  // namespace cubegroup::detail
