#include "matmul/task_planning.h"

#include "core/core.h"
#include "matmul/isa.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// How a matrix lies in its tensor.
struct Layout {
    size_t elementBytes;
    int32_t stripWidth;  ///< 0 for ND.
    int64_t rows;        ///< Of the whole matrix, as stored.
    int64_t columns;
};

/// A block of a matrix, as an instruction and as the cube see it.
struct Placed {
    Footprint footprint;
    MatrixView view;
};

Footprint RowsOf(const TensorRef& tensor, size_t offset, const Region& rows, Access access, const char* what) {
    return {.tensor = tensor,
            .offset = offset,
            .access = access,
            .role = what,
            .runBytes = rows.rowBytes,
            .axes = {{{rows.rows, rows.pitch}}},
            .flow = Flow::Opaque,
            .alignment = kAnyAlignment};
}

Placed ViewOf(const TensorRef& tensor, const Layout& layout, const TileExtent& block, Access access, const char* what) {
    const auto bytes = [&](int64_t elements) { return static_cast<size_t>(elements) * layout.elementBytes; };
    if (layout.stripWidth == 0) {
        if (block.rows > 1 && block.column + block.columns > layout.columns) {
            Fault(rule::kInvalidMatmul,
                  "uses {} columns of {}, whose rows are {} long\nthe tiling or SetOrgShape gives the row length",
                  block.column + block.columns, what, layout.columns);
        }
        const Region rows{nullptr, bytes(block.columns), static_cast<size_t>(block.rows), bytes(layout.columns)};
        return {RowsOf(tensor, bytes(block.row * layout.columns + block.column), rows, access, what),
                {nullptr, layout.columns}};
    }
    const int32_t width = layout.stripWidth;
    const int64_t pitch = RoundUp<int64_t>(layout.rows, kFractalRows) * width;
    const int32_t firstColumn = block.column % width;
    const Region strips{nullptr, bytes(int64_t{block.rows} * width),
                        static_cast<size_t>(CeilDiv(firstColumn + block.columns, width)), bytes(pitch)};
    const size_t offset = bytes(block.column / width * pitch + int64_t{block.row} * width);
    return {RowsOf(tensor, offset, strips, access, what), {nullptr, pitch, width, firstColumn}};
}

/// `whole` and `block` are in the operand's mathematical orientation.
Placed InputView(const TensorRef& tensor, const OperandType& type, bool transposed, TileExtent whole, TileExtent block,
                 const char* what) {
    if (!tensor.given) {
        Fault(rule::kInvalidMatmul, "multiplies before it has set {}", what);
    }
    if (transposed) {
        std::swap(whole.rows, whole.columns);
        block = {block.column, block.row, block.columns, block.rows};
    }
    const size_t bytes = SizeOf(type.element);
    const auto width = static_cast<int32_t>(type.format == CubeFormat::NZ ? kBlockBytes / bytes : 0);
    return ViewOf(tensor, {bytes, width, whole.rows, whole.columns}, block, Access::Read, what);
}

Footprint RowOf(const TensorRef& tensor, size_t elementBytes, const TileExtent& tile, const char* what) {
    return RowsOf(tensor, static_cast<size_t>(tile.column) * elementBytes,
                  {nullptr, static_cast<size_t>(tile.columns) * elementBytes}, Access::Read, what);
}

}  // namespace

bool NeedsScale(const MatmulTypes& types) {
    return types.c.element == ElementType::Int8 ||
           (types.a.element == ElementType::Int8 && types.c.element != ElementType::Int32);
}

void PlanMultiply(const MatmulTypes& types, const MatmulState& state, const TileExtent& tile, PlannedTask& plan) {
    CubeTask& task = plan.task;
    // A local NZ tensor holds the piece alone.
    const auto isPiece = [](const TensorRef& tensor, const OperandType& type) {
        return tensor.isLocal && type.format == CubeFormat::NZ;
    };
    const TileExtent wholeA =
        isPiece(state.a, types.a) ? TileExtent{0, 0, state.m, state.k} : TileExtent{0, 0, state.orgM, state.orgKa};
    const TileExtent wholeB =
        isPiece(state.b, types.b) ? TileExtent{0, 0, state.k, state.n} : TileExtent{0, 0, state.orgKb, state.orgN};
    if (types.a.element == ElementType::Float) {
        Flag(CheckedRule::FloatCube, "multiplies float matrices\nthe cube does that at a quarter of its rate for half");
    }
    task.multiplies = true;
    task.m = tile.rows;
    task.n = tile.columns;
    task.k = state.k;
    task.input = types.a.element;
    task.transA = state.transA;
    task.transB = state.transB;
    const Placed a = InputView(state.a, types.a, state.transA, wholeA, {tile.row, 0, tile.rows, state.k}, "matrix A");
    const Placed b =
        InputView(state.b, types.b, state.transB, wholeB, {0, tile.column, state.k, tile.columns}, "matrix B");
    plan.inputs[kMatrixA] = a.footprint;
    plan.inputs[kMatrixB] = b.footprint;
    task.inputs[kMatrixA] = a.view;
    task.inputs[kMatrixB] = b.view;
    if (state.hasBias) {
        task.biasType = types.bias;
        plan.inputs[kBiasRow] = RowOf(state.bias, SizeOf(types.bias), tile, "the bias");
    }
    const KernelChoices* kernels = &RuntimeKernels(task.input);
    for (size_t index = 0; state.fixed != nullptr && index < state.fixed->size(); ++index) {
        const FixedKernel& fixed = (*state.fixed)[index];
        if (fixed.m == task.m && fixed.n == task.n && fixed.k == task.k) {
            kernels = &fixed.kernels;
            task.isAot = true;
        }
    }
    task.kernel = PickKernel(*kernels, gKernelSet, task.input);
}

void PlanStore(const MatmulTypes& types, const MatmulState& state, const TileExtent& tile, const TensorRef& c,
               uint8_t atomic, bool packed, PlannedTask& plan) {
    CubeTask& task = plan.task;
    if (atomic > static_cast<uint8_t>(AtomicOp::Min) || (atomic != 0 && c.isLocal)) {
        Fault(rule::kInvalidMatmul, "passes enAtomic {}; it must be 0, or for output to GM 1 (add), 2 (max) or 3 (min)",
              atomic);
    }
    if (atomic == 0 && !c.isLocal && !state.remote) {
        atomic = static_cast<uint8_t>(gCore.registers.atomic);  // SetAtomicAdd also holds for the cube's own stores.
    }
    if (NeedsScale(types) && !state.hasScale) {
        Fault(rule::kInvalidMatmul,
              "stores a {} product as {} with no scale\ncall SetQuantScalar or SetQuantVector first",
              ToString(types.a.element), ToString(types.c.element));
    }
    task.stores = true;
    task.m = tile.rows;
    task.n = tile.columns;
    task.input = types.a.element;
    task.output = types.c.element;
    task.atomic = static_cast<AtomicOp>(atomic);
    task.scaled = state.hasScale;
    task.scale = state.scale;
    if (state.scalePerColumn) {
        plan.inputs[kScaleRow] = RowOf(state.scales, sizeof(uint64_t), tile, "the quantisation scales");
    }

    Layout layout{SizeOf(task.output), 0, state.orgM, state.orgN};
    if (packed) {
        layout.rows = tile.rows;
        layout.columns = tile.columns;
    } else if (c.isLocal) {
        layout.rows = state.m;
        layout.columns = state.n;
    }
    if (state.orgKc > 0 && !packed) {
        layout.columns = state.orgKc;
    }
    if (types.c.format == CubeFormat::NZ) {
        layout.stripWidth = layout.elementBytes == 1 ? 32 : 16;
    } else if (types.c.format == CubeFormat::ND_ALIGN) {
        layout.columns = RoundUp(layout.columns, static_cast<int64_t>(kBlockBytes / layout.elementBytes));
    }
    const Placed result = ViewOf(c, layout, packed ? TileExtent{0, 0, tile.rows, tile.columns} : tile,
                                 atomic != 0 ? Access::AtomicUpdate : Access::Write, "matrix C");
    plan.result = result.footprint;
    task.c = result.view;
}

}  // namespace cubegroup::detail
