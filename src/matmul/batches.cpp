// The calls of a matmul object that compute a batch of products. Each product is an ordinary one, at an offset and with
// a row pitch that the operand's layout gives.
#include <algorithm>
#include <cstring>

#include "core/core.h"
#include "core/instruction.h"
#include "matmul/task_issue.h"
#include "matmul/usage_rules.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// A tiling's LayoutInfo fields for one operand.
struct BatchAxes {
    int64_t b;
    int64_t s;
    int64_t n;
    int64_t g;
    int64_t d;
};

/// One matrix of a batch, in elements.
struct BatchMember {
    int64_t offset;
    int32_t pitch;
};

/// The elements from one matrix to the next, where each is stored whole.
int64_t ElementsOfMatrix(const OperandType& type, int64_t rows, int64_t columns) {
    const auto perBlock = int64_t{ElementsPerBlock(type.element)};
    if (type.format == CubeFormat::NZ) {
        return RoundUp<int64_t>(rows, kFractalRows) * RoundUp(columns, perBlock);
    }
    return rows * (type.format == CubeFormat::ND_ALIGN ? RoundUp(columns, perBlock) : columns);
}

/// `rows` and `columns` are those of one matrix, as stored.
BatchMember MemberOf(const OperandType& type, const BatchAxes& axes, int64_t index, int32_t rows, int32_t columns) {
    if (type.layout != LayoutMode::BSNGD && type.layout != LayoutMode::SBNGD) {
        return {index * ElementsOfMatrix(type, rows, columns), columns};
    }
    const int64_t heads = axes.n * axes.g;
    if (std::min({axes.b, axes.s, axes.n, axes.g, axes.d}) <= 0 ||
        static_cast<double>(axes.b) * static_cast<double>(heads) * static_cast<double>(axes.d) > INT32_MAX) {
        Fault(rule::kInvalidTiling,
              "has a tiling whose layout is {}x{}x{}x{}x{}\nBSNGD and SBNGD need SetALayout, SetBLayout and SetCLayout",
              axes.b, axes.s, axes.n, axes.g, axes.d);
    }
    if (type.layout == LayoutMode::SBNGD) {
        return {index * axes.d, static_cast<int32_t>(axes.b * heads * axes.d)};
    }
    return {(index / heads * axes.s * heads + index % heads) * axes.d, static_cast<int32_t>(heads * axes.d)};
}

/// Points an input of `state` at one matrix of its batch. `whole` holds the extents that give the matrix its pitch.
void ChooseMatrix(GivenInput& input, const OperandType& type, const BatchAxes& axes, int64_t index, uint32_t stride,
                  std::pair<int32_t&, int32_t&> whole) {
    int32_t& rows = input.transposed ? whole.second : whole.first;
    int32_t& columns = input.transposed ? whole.first : whole.second;
    const BatchMember member = MemberOf(type, axes, index, rows, columns);
    input.tensor = Advanced(input.tensor, stride != 0 ? index * stride : member.offset, type.element);
    columns = member.pitch;
}

/// The state of one product of a batch. N of B and of C may have different pitches, so C's goes in `orgKc`.
MatmulState StateOfProduct(const MatmulTypes& types, MatmulState state, const Batch& batch, int64_t product) {
    const TCubeTiling& t = state.tiling;
    const int64_t products = std::max(batch.countA, batch.countB);
    state.orgM = state.m;
    state.orgN = state.n;
    state.orgKa = state.orgKb = state.k;
    ChooseMatrix(state.inputs[kMatrixA], types.a,
                 {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD},
                 product / (products / batch.countA), batch.strideA, {state.orgM, state.orgKa});
    ChooseMatrix(state.inputs[kMatrixB], types.b,
                 {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD},
                 product / (products / batch.countB), batch.strideB, {state.orgKb, state.orgN});
    return state;
}

/// How many products are summed into each matrix of C: those along G, if C has no G axis.
int64_t ProductsOfEachResult(const MatmulTypes& types, const TCubeTiling& t) {
    const bool hasAxes = types.c.layout != LayoutMode::NORMAL && types.c.layout != LayoutMode::NONE;
    return hasAxes && t.CLayoutInfoG == 1 ? std::max({t.ALayoutInfoG, t.BLayoutInfoG, 1}) : 1;
}

/// The elements of C that one batch gives.
int64_t ElementsOfBatch(const MatmulTypes& types, const MatmulState& state, int64_t products) {
    return CeilDiv(products, ProductsOfEachResult(types, state.tiling)) * ElementsOfMatrix(types.c, state.m, state.n);
}

void CheckBatch(const char* call, const MatmulTypes& types, const Batch& batch) {
    if (types.a.layout == LayoutMode::NONE || types.b.layout == LayoutMode::NONE) {
        Fault(rule::kInvalidMatmul, "calls {} on a matmul whose A or B has LayoutMode::NONE", call);
    }
    const auto [fewer, more] = std::minmax(batch.countA, batch.countB);
    if (fewer == 0 || more % fewer != 0) {
        Fault(rule::kInvalidMatmul,
              "calls {} with {} matrices of A and {} of B\nboth are positive, and one divides the other", call,
              batch.countA, batch.countB);
    }
    if (batch.partialSum) {
        Fault(rule::kUnsupported, "calls {} with enPartialSum, which cubegroup has only for Iterate", call);
    }
    if (!types.constants.cfg.doNorm) {
        Flag(CheckedRule::InvalidMatmulWarning, "calls {}, which the chip has only under the Norm configuration", call);
    }
    if (types.a.element == ElementType::Int4) {
        Flag(CheckedRule::NotOnChip, "calls {} on matrices of int4b_t, which the chip cannot batch", call);
    }
    if (NeedsScale(types)) {
        Flag(CheckedRule::InvalidMatmulWarning, "calls {} on a quantised matmul, which the chip cannot batch", call);
    }
}

}  // namespace

void MatmulEngine::SetBatches(int32_t ofA, int32_t ofB, SourceLine at) {
    RequireInit("SetBatchNum", at);
    if (ofA <= 0 || ofB <= 0) {
        Fault(rule::kInvalidMatmul, "calls SetBatchNum({}, {}); both must be positive", ofA, ofB);
    }
    state_.batchesOfA = static_cast<uint32_t>(ofA);
    state_.batchesOfB = static_cast<uint32_t>(ofB);
}

void MatmulEngine::ComputeBatch(const char* call, const Batch& batch, uint32_t loop, const Destination& c, bool waits,
                                SourceLine at) {
    const TCubeTiling& t = state_.tiling;
    const int64_t products = std::max(batch.countA, batch.countB);
    const int64_t summed = std::min(ProductsOfEachResult(*types_, t), products);
    OperandType typeOfC = types_->c;
    if (c.packed) {
        typeOfC.layout = LayoutMode::NORMAL;
    }
    for (int64_t index = 0; index < products; ++index) {
        const int64_t product = loop * products + index;
        MatmulState state = StateOfProduct(*types_, state_, batch, product);
        if (Config().isBiasBatch) {
            TensorRef& bias = state.inputs[kBiasRow].tensor;
            bias = Advanced(bias, product / summed * state.n, types_->bias.element);
        }
        const BatchMember result =
            MemberOf(typeOfC, {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2},
                     index / summed, state.m, state.n);
        state.orgKc = result.pitch;
        const Destination target{Advanced(c.tensor, result.offset, typeOfC.element), c.atomic, c.packed};
        if (summed == 1) {
            ComputePiece(call, state, target, waits, at);
            continue;
        }
        const Tile whole{{0, 0, state.m, state.n}, 0, state.k};
        PlannedTask sum;
        PlanMultiply(*types_, state, whole, sum);
        sum.task.accumulates = index % summed != 0;
        Submit(call, sum, {.waits = false}, at);
        if ((index + 1) % summed == 0 || index + 1 == products) {
            PlannedTask store;
            PlanStore(*types_, state, whole.block, target, store);
            Submit(call, store, {.waits = waits}, at);
        }
    }
    held_ = {};
}

void MatmulEngine::IterateBatch(const Batch& batch, const Destination& c, Waiting waiting, SourceLine at) {
    constexpr const char* kCall = "IterateBatch";
    RequireInit(kCall, at);
    CheckIterateMode(Config(), ITERATE_MODE_BATCH, kCall);
    CheckBatch(kCall, *types_, batch);
    owedWaits_ += !waiting.now && waiting.later ? 1 : 0;
    BeginPass(kCall);
    ComputeBatch(kCall, batch, 0, c, waiting.now, at);
}

void MatmulEngine::IterateBatches(uint32_t loops, const Batch& batch, bool packed, Waiting waiting, SourceLine at) {
    constexpr const char* kCall = "IterateNBatch";
    RequireInit(kCall, at);
    CheckIterateMode(Config(), ITERATE_MODE_N_BATCH, kCall);
    CheckEnabled(Config().isNBatch, kCall, "isNBatch");
    CheckBatch(kCall, *types_, batch);
    if (!state_.workspace.given) {
        Fault(rule::kInvalidMatmul, "calls IterateNBatch before SetWorkspace");
    }
    owedWaits_ += !waiting.now && waiting.later ? 1 : 0;
    BeginPass(kCall);
    const int64_t elements = ElementsOfBatch(*types_, state_, std::max(batch.countA, batch.countB));
    for (uint32_t loop = 0; loop < loops; ++loop) {
        const TensorRef target = Advanced(state_.workspace, loop * elements, types_->c.element);
        ComputeBatch(kCall, batch, loop, {.tensor = target, .packed = packed}, waiting.now, at);
    }
    batchesComputed_ = loops;
    batchesFetched_ = 0;
}

const void* MatmulEngine::GetBatch(uint32_t matrices, const TensorRef& local, SourceLine at) {
    constexpr const char* kCall = "GetBatchTensorC";
    RequireInit(kCall, at);
    if (batchesFetched_ == batchesComputed_) {
        Fault(rule::kInvalidMatmul, "calls GetBatchTensorC for more batches than the {} of its IterateNBatch",
              batchesComputed_);
    }
    if (state_.remote) {
        AwaitAic(kCall, at);
    }
    const int64_t elements = ElementsOfBatch(*types_, state_, matrices);
    const TensorRef source = Advanced(state_.workspace, batchesFetched_++ * elements, types_->c.element);
    if (local.given) {
        const uint64_t bytes = static_cast<uint64_t>(elements) * SizeOf(types_->c.element);
        const std::array operands{
            Footprint{.tensor = source, .role = "a batch of C", .runBytes = bytes, .flow = Flow::Opaque},
            Footprint{
                .tensor = local, .access = Access::Write, .role = "matrix C", .runBytes = bytes, .flow = Flow::Opaque}};
        {
            const Issued copy({kCall, Family::Cube, Pipe::Mte2, WithoutAutoSync(at), operands});
            std::memcpy(copy.Operand(1), copy.Operand(0), bytes);
        }
        WaitForTile(at);
    }
    return source.gm;
}

}  // namespace cubegroup::detail
