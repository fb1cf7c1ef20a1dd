#include "matmul/task_planning.h"

#include "matmul/cube_traits.h"
#include "matmul/isa.h"
#include "matmul/usage_rules.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// How a matrix lies in its tensor.
struct Layout {
    ElementType element;
    int32_t stripWidth;  ///< 0 for ND. A column-major matrix is strips of one column.
    int64_t rows;        ///< Of the whole matrix, as stored.
    int64_t columns;
};

/// A block of a matrix, as an instruction and as the cube see it.
struct Placed {
    Footprint footprint;
    MatrixView view;
};

Placed Place(const TensorRef& tensor, const Layout& layout, const TileExtent& block, Access access, const char* role) {
    const auto bytes = [&](int64_t elements) { return BytesOf(elements, layout.element); };
    Footprint footprint{.tensor = tensor,
                        .access = access,
                        .role = role,
                        .type = layout.element,
                        .elementBits = ElementBitsOf(layout.element),
                        .flow = Flow::Opaque,
                        .alignment = kAnyAlignment};
    if (layout.stripWidth == 0) {
        if (block.rows > 1 && block.column + block.columns > layout.columns) {
            Fault(rule::kInvalidMatmul,
                  "uses {} columns of {}, whose rows are {} long\nthe tiling or SetOrgShape gives the row length",
                  block.column + block.columns, role, layout.columns);
        }
        if (layout.element == ElementType::Int4 && (layout.columns % 2 != 0 || block.columns % 2 != 0)) {
            Fault(rule::kInvalidMatmul, "uses {} columns of {}, whose rows are {} long\nfor int4b_t, both must be even",
                  block.columns, role, layout.columns);
        }
        footprint.offset = bytes(block.row * layout.columns + block.column);
        footprint.runBytes = bytes(block.columns);
        footprint.axes[0] = {static_cast<uint64_t>(block.rows), bytes(layout.columns)};
        return {footprint, {.pitch = layout.columns}};
    }
    const int32_t width = layout.stripWidth;
    const int64_t pitch = layout.rows * width;
    const int32_t firstColumn = block.column % width;
    footprint.offset = bytes(block.column / width * pitch + int64_t{block.row} * width);
    footprint.runBytes = bytes(int64_t{block.rows} * width);
    footprint.axes[0] = {static_cast<uint64_t>(CeilDiv(firstColumn + block.columns, width)), bytes(pitch)};
    return {footprint, {.pitch = pitch, .stripWidth = width, .firstColumn = firstColumn}};
}

/// The row pitch of a piece in UB, on a chip that pads its rows. A buffer that is too small for that is read unpadded.
int64_t PaddedPitch(const TensorRef& tensor, ElementType type, const TileExtent& piece, int64_t unpadded,
                    const char* role) {
    const int64_t pitch = RoundUp(piece.columns, ElementsPerBlock(type));
    if (HasRoom(tensor, BytesOf((piece.rows - 1) * pitch + piece.columns, type))) {
        return pitch;
    }
    Flag(CheckedRule::OutOfBoundsWarning,
         "reads {} past its buffer in UB\nthe chip takes each of its {} rows to be padded to 32 bytes", role,
         piece.rows);
    return unpadded;
}

/// Blocks of an input, in its mathematical orientation.
struct InputExtents {
    TileExtent whole;
    TileExtent piece;
    TileExtent used;
};

void PlanCopyIn(const MatmulState& state, MatmulInput input, const TileExtent& used, bool transposed,
                PlannedTask& plan) {
    const TCubeTiling& tiling = state.tiling;
    const bool isA = input == kMatrixA;
    plan.copiesIn[input] = CallbackCopy{.matrix = isA ? CallbackCopy::Matrix::A : CallbackCopy::Matrix::B,
                                        .block = used,
                                        .baseRows = isA ? tiling.baseM : tiling.baseK,
                                        .baseColumns = isA ? tiling.baseK : tiling.baseN,
                                        .element = plan.task.input,
                                        .gm = state.inputs[input].tensor.gm,
                                        .arguments = state.callbackArguments,
                                        .transposed = transposed};
    const int32_t columns = transposed ? used.rows : used.columns;
    const int32_t perByte = plan.task.input == ElementType::Int4 ? 2 : 1;
    plan.task.inputs[input] = {.pitch = RoundUp(columns, perByte), .isGathered = true};
}

/// Returns whether the cube must read the input transposed.
bool PlanMatrix(const MatmulTypes& types, const MatmulState& state, MatmulInput input, InputExtents extents,
                PlannedTask& plan) {
    const GivenInput& given = state.inputs[input];
    const OperandType& type = input == kMatrixA ? types.a : types.b;
    const char* role = kInputRoles[input];
    if (given.isScalar) {
        plan.task.inputs[input] = {.isScalar = true, .scalarBits = given.scalarBits};
        return false;
    }
    if (!given.tensor.given) {
        Fault(rule::kInvalidMatmul, "multiplies before it has set {}", role);
    }
    const bool transposed = given.transposed != (type.format == CubeFormat::COLUMN_MAJOR);
    const CopyInFunction copyIn = input == kMatrixA ? types.callbacks.copyA : types.callbacks.copyB;
    if (copyIn != nullptr && !given.tensor.isLocal) {
        PlanCopyIn(state, input, extents.used, transposed, plan);
        return transposed;
    }
    if (transposed) {
        extents = {Transposed(extents.whole), Transposed(extents.piece), Transposed(extents.used)};
    }
    const TensorRef& tensor = given.tensor;
    Layout layout{type.element, 0, extents.whole.rows, extents.whole.columns};
    if (type.format == CubeFormat::NZ) {
        // A local NZ tensor holds the piece alone.
        layout.stripWidth = ElementsPerBlock(type.element);
        layout.rows = RoundUp<int64_t>((tensor.isLocal ? extents.piece : extents.whole).rows, kFractalRows);
    } else if (!tensor.isLocal) {
        CheckRowLength(types.constants.cfg, layout.columns, role);
    } else if (StoreOf(tensor.local.position) == Store::Ub && CubeOfThisChip().padsRowsInUb) {
        layout.columns = PaddedPitch(tensor, type.element, extents.piece, layout.columns, role);
    }
    const Placed placed = Place(tensor, layout, extents.used, Access::Read, role);
    plan.inputs[input] = placed.footprint;
    plan.copies[input] = given.copy;
    plan.task.inputs[input] = placed.view;
    return transposed;
}

void PlanRow(const MatmulState& state, MatmulInput input, ElementType type, const TileExtent& block,
             PlannedTask& plan) {
    const GivenInput& given = state.inputs[input];
    plan.inputs[input] = Place(given.tensor, {type, 0, 1, state.n}, {0, block.column, 1, block.columns}, Access::Read,
                               kInputRoles[input])
                             .footprint;
    plan.copies[input] = given.copy;
}

/// The index has a row for each column of B, with two bits for each element that is kept.
void PlanSparseIndex(const MatmulState& state, const Tile& tile, PlannedTask& plan) {
    constexpr int32_t kDepthPerByte = 8;
    constexpr int32_t kStripBytes = 8;
    const TensorRef& index = state.inputs[kSparseIndex].tensor;
    if (!index.given || !plan.task.transB) {
        Fault(rule::kInvalidMatmul,
              "multiplies by a sparse B, which needs SetSparseIndex and SetTensorB(b, true) first");
    }
    const Placed placed =
        Place(index, {ElementType::Uint8, kStripBytes, RoundUp<int64_t>(state.orgN, kFractalRows), 0},
              {tile.block.column, tile.firstK / kDepthPerByte, tile.block.columns, CeilDiv(tile.depth, kDepthPerByte)},
              Access::Read, kInputRoles[kSparseIndex]);
    plan.inputs[kSparseIndex] = placed.footprint;
    plan.task.inputs[kSparseIndex] = placed.view;
    plan.task.isSparse = true;
}

void ChooseKernel(const FixedKernels* fixedKernels, CubeTask& task) {
    const ElementType widened = SumsIntegers(task.input) ? ElementType::Int8 : task.input;
    const KernelChoices* kernels = &RuntimeKernels(widened);
    for (size_t index = 0; fixedKernels != nullptr && index < fixedKernels->size(); ++index) {
        const FixedKernel& fixed = (*fixedKernels)[index];
        if (fixed.m == task.m && fixed.n == task.n && fixed.k == task.k) {
            kernels = &fixed.kernels;
            task.isAot = true;
        }
    }
    task.kernel = PickKernel(*kernels, gKernelSet, widened);
}

AtomicOp AtomicOpOf(const Destination& c, bool remote) {
    if (c.atomic > static_cast<uint8_t>(AtomicOp::Min) || (c.atomic != 0 && c.tensor.isLocal)) {
        Fault(rule::kInvalidMatmul, "passes enAtomic {}; it must be 0, or for output to GM 1 (add), 2 (max) or 3 (min)",
              c.atomic);
    }
    if (remote || c.tensor.isLocal) {
        return static_cast<AtomicOp>(c.atomic);
    }
    if (c.atomic == 0) {
        return gCore.registers.atomic;  // SetAtomicAdd also holds for the cube's own stores.
    }
    gCore.registers.atomic = AtomicOp::None;  // The chip sets the mode for this store, and then turns it off.
    return static_cast<AtomicOp>(c.atomic);
}

int32_t StripWidthOfResult(const MatmulTypes& types) {
    const bool splits = types.constants.cfg.isEnableChannelSplit && types.c.element == ElementType::Float;
    return splits || SizeOf(types.c.element) == 1 ? ElementsPerBlock(types.c.element) : 16;
}

Layout LayoutOfResult(const MatmulTypes& types, const MatmulState& state, const TileExtent& block,
                      const Destination& c) {
    Layout layout{types.c.element, 0, state.orgM, state.orgN};
    if (c.packed) {
        layout.rows = block.rows;
        layout.columns = block.columns;
    } else if (c.tensor.isLocal || types.c.layout != LayoutMode::NONE) {
        layout.rows = state.m;
        layout.columns = c.tensor.isLocal ? state.n : state.orgN;
    }
    if (state.orgKc > 0 && !c.packed) {
        layout.columns = state.orgKc;
    }
    if (types.c.format == CubeFormat::NZ) {
        layout.stripWidth = StripWidthOfResult(types);
        // In GM, strips are as long as the matrix is high.
        if (c.tensor.isLocal) {
            layout.rows = RoundUp<int64_t>(layout.rows, kFractalRows);
        }
    } else if (types.c.format == CubeFormat::COLUMN_MAJOR) {
        layout.stripWidth = 1;
    } else if (types.c.format == CubeFormat::ND_ALIGN) {
        layout.columns = RoundUp<int64_t>(layout.columns, ElementsPerBlock(layout.element));
    }
    return layout;
}

/// Widens `stored` to whole blocks, for the padding GetTensorC.
void PadRows(const RowPadding& padding, TileExtent& stored, Layout& layout) {
    if (padding.height != static_cast<uint32_t>(stored.rows) ||
        padding.width != static_cast<uint32_t>(stored.columns) || padding.srcGap != 0 || layout.stripWidth != 0) {
        Fault(rule::kUnsupported,
              "pads {} x {} elements with a srcGap of {}\ncubegroup pads only a whole ND tile, which is {} x {} here, "
              "with "
              "a srcGap of 0",
              padding.height, padding.width, padding.srcGap, stored.rows, stored.columns);
    }
    const int32_t perBlock = ElementsPerBlock(layout.element);
    stored.columns = RoundUp(stored.columns, perBlock);
    layout.columns = stored.columns + int64_t{padding.dstGap} * perBlock;
}

/// Turns the planned store into calls of the kernel's DataCopyOut, which take the tile that the AIC holds.
void PlanCopyOut(const MatmulState& state, const TileExtent& block, const Placed& result, PlannedTask& plan) {
    if (state.scalePerColumn) {
        Fault(rule::kUnsupported, "has both SetQuantVector and a DataCopyOut function, which cubegroup cannot combine");
    }
    plan.task.stores = false;
    plan.copyOut = CallbackCopy{.matrix = CallbackCopy::Matrix::C,
                                .block = block,
                                .baseRows = state.tiling.baseM,
                                .baseColumns = state.tiling.baseN,
                                .element = plan.task.output,
                                .gm = result.footprint.Start(),
                                .arguments = state.callbackArguments,
                                .pitch = result.view.pitch,
                                .stripWidth = result.view.stripWidth,
                                .atomic = plan.task.atomic,
                                .scale = state.scale};
}

}  // namespace

bool NeedsScale(const MatmulTypes& types) {
    return types.c.element == ElementType::Int8 ||
           (SumsIntegers(types.a.element) && types.c.element != ElementType::Int32);
}

TensorRef Advanced(TensorRef tensor, int64_t elements, ElementType type) {
    const int64_t bytes = elements * ElementBitsOf(type) / 8;
    if (tensor.isLocal) {
        tensor.local.offset += bytes;
    } else if (tensor.gm != nullptr) {
        tensor.gm = static_cast<const std::byte*>(tensor.gm) + bytes;
    }
    return tensor;
}

bool HasRoom(const TensorRef& tensor, uint64_t bytes) {
    if (tensor.isLocal) {
        return static_cast<uint64_t>(tensor.local.offset) + bytes <= tensor.local.bufferBytes;
    }
    const std::optional<Allocation> allocation = gGm.map.Find(tensor.gm);
    return allocation &&
           gGm.map.OffsetOf(tensor.gm) + bytes <= gGm.map.OffsetOf(allocation->start) + allocation->UsableBytes();
}

void PlanMultiply(const MatmulTypes& types, const MatmulState& state, const Tile& tile, PlannedTask& plan) {
    if (types.a.element == ElementType::Float && state.hf32 == Hf32Rounding::Off) {
        Flag(CheckedRule::FloatCube, "multiplies float matrices\nthe cube does that at a quarter of its rate for half");
    }
    plan.types = &types;
    plan.state = &state;
    plan.tile = tile;
    const TileExtent& block = tile.block;
    CubeTask& task = plan.task;
    task.multiplies = true;
    task.m = block.rows;
    task.n = block.columns;
    task.k = tile.depth;
    task.input = types.a.element;
    task.hf32 = state.hf32;
    task.transA = PlanMatrix(
        types, state, kMatrixA,
        {{0, 0, state.orgM, state.orgKa}, {0, 0, state.m, state.k}, {block.row, tile.firstK, block.rows, tile.depth}},
        plan);
    const auto storedOfK = [&](int32_t depth) { return types.b.sparse ? CeilDiv(depth, 2) : depth; };
    task.transB = PlanMatrix(types, state, kMatrixB,
                             {{0, 0, storedOfK(state.orgKb), state.orgN},
                              {0, 0, storedOfK(state.k), state.n},
                              {storedOfK(tile.firstK), block.column, storedOfK(tile.depth), block.columns}},
                             plan);
    if (types.b.sparse) {
        PlanSparseIndex(state, tile, plan);
    }
    if (state.hasBias && tile.firstK == 0) {
        task.biasType = types.bias.element;
        PlanRow(state, kBiasRow, task.biasType, block, plan);
    }
    ChooseKernel(state.fixed, task);
}

void PlanStore(const MatmulTypes& types, const MatmulState& state, const TileExtent& block, const Destination& c,
               PlannedTask& plan) {
    plan.types = &types;
    plan.state = &state;
    CubeTask& task = plan.task;
    task.atomic = AtomicOpOf(c, state.remote);
    if (NeedsScale(types) && !state.hasScale) {
        Fault(rule::kInvalidMatmul,
              "stores a {} product as {} with no scale\ncall SetQuantScalar or SetQuantVector first",
              ToString(types.a.element), ToString(types.c.element));
    }
    CheckPosition(types.c, c.tensor, "matrix C");
    task.stores = true;
    task.m = block.rows;
    task.n = block.columns;
    task.input = types.a.element;
    task.output = types.c.element;
    task.relu = types.constants.cfg.enableRelu;
    task.scaled = state.hasScale;
    task.scale = state.scale;
    if (state.scalePerColumn) {
        PlanRow(state, kScaleRow, ElementType::Uint64, block, plan);
    }

    Layout layout = LayoutOfResult(types, state, block, c);
    TileExtent stored = c.packed ? TileExtent{0, 0, block.rows, block.columns} : block;
    if (c.padding != nullptr) {
        PadRows(*c.padding, stored, layout);
        task.zeroColumns = stored.columns - block.columns;
    }
    const Placed result = Place(c.tensor, layout, stored,
                                task.atomic != AtomicOp::None ? Access::AtomicUpdate : Access::Write, "matrix C");
    if (types.callbacks.copyOut != nullptr && !c.tensor.isLocal) {
        PlanCopyOut(state, block, result, plan);
        return;
    }
    plan.result = result.footprint;
    task.c = result.view;
}

}  // namespace cubegroup::detail
