// The calls of a matmul object that compute one product, and hand over its tiles.
#include "core/instruction.h"
#include "matmul/cube_service.h"
#include "matmul/cube_traits.h"
#include "matmul/shared_product.h"
#include "matmul/task_issue.h"
#include "matmul/usage_rules.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// Whether `c` has room for each packed tile to begin a full tile after the one before, as on the chip. Warns if not.
bool HasRoomForFullTiles(const TileOrder& order, const TensorRef& c, size_t elementBytes) {
    int64_t lastElements = 0;
    for (int64_t place = 0; const std::optional<Tile> tile = order.Next(place);) {
        lastElements = int64_t{tile->block.rows} * tile->block.columns;
    }
    const auto bytes =
        static_cast<uint64_t>((order.Count() - 1) * order.FullTileElements() + lastElements) * elementBytes;
    if (HasRoom(c, bytes)) {
        return true;
    }
    Flag(CheckedRule::OutOfBoundsWarning,
         "writes matrix C sequentially, which needs {} bytes and leaves its allocation\non the chip each tile begins "
         "baseM * baseN elements after the last, even at an edge",
         bytes);
    return false;
}

}  // namespace

void MatmulEngine::BeginPass(const char* call) {
    pass_ = {};
    if (!state_.remote) {
        return;
    }
    const bool hasMatrices = state_.inputs[kMatrixA].tensor.given || state_.inputs[kMatrixA].isScalar;
    if (!unsent_.matrix && hasMatrices) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "begins another product by {} with no SetTensorA or SetTensorB since the last\nfrom an AIV, only those "
             "start the chip on a product, and carry a new tail or bias to it",
             call);
    }
    state_.hasBias = unsent_.bias;
    unsent_ = {};
}

bool MatmulEngine::SharesProducts() const {
    return state_.remote && types_->a.shared && types_->b.shared && gCore.shape.AivCountOf(PairedAic()) > 1;
}

void MatmulEngine::Submit(const char* call, PlannedTask& plan, const RequestMode& mode, SourceLine at) {
    if (plan.task.m == 0 || plan.task.n == 0) {
        return;  // The second half of a split tile that has one row or column.
    }
    if (!state_.remote && !gCore.IsAic()) {
        Fault(rule::kInvalidMatmul,
              "multiplies, but an AIV has no cube\nregister the object with REGIST_MATMUL_OBJ, or guard the "
              "code with `if ASCEND_IS_AIC`");
    }
    plan.task.owner = this;
    plan.task.ownerSlot = gCore.slot;
    for (const std::optional<CallbackCopy>& copy : plan.copiesIn) {
        if (copy) {
            SubmitCallbackCopy(call, *copy, at);
        }
    }
    if (plan.task.multiplies || plan.task.stores) {
        if (state_.remote) {
            RequestFromAiv(call, plan, mode, at);
        } else {
            RunOnAic(call, plan, at);
        }
    }
    if (plan.copyOut) {
        SubmitCallbackCopy(call, *plan.copyOut, at);
    }
}

void MatmulEngine::SubmitCallbackCopy(const char* call, CallbackCopy copy, SourceLine at) {
    copy.call = call;
    copy.at = WithoutAutoSync(at);
    copy.owner = this;
    copy.ownerSlot = gCore.slot;
    copy.registration = registration_;
    if (state_.remote) {
        RequestCallbackCopy(copy);
    } else {
        RunCallbackCopy(copy, types_->callbacks);
        Enter(at);
    }
}

void MatmulEngine::ComputePiece(const char* call, const MatmulState& state, const Destination& c, bool waits,
                                SourceLine at) {
    const auto compute = [&](const Tile& tile, const Destination& target) {
        PlannedTask plan;
        PlanMultiply(*types_, state, tile, plan);
        PlanStore(*types_, state, tile.block, target, plan);
        Submit(call, plan, {.waits = waits}, at);
    };
    if (state.m == 0 || state.n == 0) {
        return;
    }
    const TileChoice choice = TileChoiceOf(*types_, state);
    if (!c.packed && choice != TileChoice::UpperTriangle && choice != TileChoice::LowerTriangle) {
        const bool splits = choice != TileChoice::All && c.tensor.isLocal;
        const TileExtent piece{0, 0, state.m, state.n};
        compute({splits ? OwnPartOf(piece, choice) : piece, 0, state.k}, {c.tensor, c.atomic, splits});
        return;
    }
    const TileOrder order(*types_, state);
    const size_t elementBytes = SizeOf(types_->c.element);
    const bool spaced = c.packed && state.remote && HasRoomForFullTiles(order, c.tensor, elementBytes);
    Destination target = c;
    for (int64_t place = 0; const std::optional<Tile> tile = order.Next(place);) {
        compute(*tile, target);
        if (c.packed) {
            const int64_t elements =
                spaced ? order.FullTileElements() : int64_t{tile->block.rows} * tile->block.columns;
            target.tensor = Advanced(target.tensor, elements, types_->c.element);
        }
    }
}

void MatmulEngine::IterateAll(const Destination& c, Waiting waiting, bool fake, SourceLine at) {
    constexpr const char* kCall = "IterateAll";
    RequireInit(kCall, at);
    CheckIterateMode(Config(), ITERATE_MODE_ALL, kCall);
    owedWaits_ += !waiting.now && waiting.later ? 1 : 0;
    if (fake && !Config().doIBShareNorm && !types_->a.shared && !types_->b.shared) {
        Flag(CheckedRule::InvalidMatmulWarning, "passes fakeMsg to a matmul that does not use IBSHARE");
    }
    if (c.packed && !state_.remote && TileOrder(*types_, state_).Count() > 1) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "calls IterateAll with enSequentialWrite on an AIC\nthe chip's library ignores the argument there; use "
             "Iterate and GetTensorC");
    }
    const bool shared = SharesProducts() && !c.tensor.isLocal;
    if (SharesProducts() && c.tensor.isLocal && !CubeOfThisChip().sharesLocalResults) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "has a matmul with IBSHARE on A and B write to a LocalTensor\nits C must go to GM");
    }
    if (!fake) {
        BeginPass(kCall);
    }
    if (shared && !JoinSharedProduct(kCall, at)) {
        if (waiting.now) {
            AwaitSharedProducts(at);
        }
        return;
    }
    if (!fake) {
        ComputePiece(kCall, state_, c, waiting.now, at);
    }
    if (shared) {
        PublishSharedProduct(kCall, at);
    }
}

void MatmulEngine::ComputeNextTile(const char* call, bool partialSum, const RequestMode& mode, SourceLine at) {
    const Tile tile = TileOrder(*types_, state_).Next(pass_.nextPlace).value_or(Tile{});
    ++pass_.computed;
    PlannedTask plan;
    PlanMultiply(*types_, state_, tile, plan);
    plan.task.accumulates = partialSum && held_.rows == tile.block.rows && held_.columns == tile.block.columns;
    held_ = tile.block;
    Submit(call, plan, mode, at);
}

bool MatmulEngine::IterateAsync(int64_t tiles, SourceLine at) {
    if (pass_.asyncIterates == 1 && pass_.computed == tiles) {
        BeginPass("Iterate");  // One call started the last pass, and this one starts the next.
    }
    if (pass_.asyncIterates == 0) {
        IssueRequest("Iterate", WithoutAutoSync(at));
    }
    return ++pass_.asyncIterates <= tiles;
}

bool MatmulEngine::Iterate(bool partialSum, bool sync, SourceLine at) {
    constexpr const char* kCall = "Iterate";
    RequireInit(kCall, at);
    CheckIterateMode(Config(), ITERATE_MODE_NORMAL, kCall);
    const int64_t tiles = TileOrder(*types_, state_).Count();
    if (partialSum && tiles > 1) {
        Fault(rule::kInvalidMatmul, "calls Iterate with enPartialSum on a piece of {} tiles; it must be one", tiles);
    }
    if (SharesProducts() && !CubeOfThisChip().sharesLocalResults) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "calls Iterate on a matmul with IBSHARE on A and B\nonly IterateAll may be used");
    }
    const bool isAsync = !sync && state_.remote;
    if (isAsync && !state_.workspace.given && (tiles > 1 || StoreOf(types_->c.position) == Store::Ub)) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "calls Iterate<false> with no SetWorkspace before it\nthe chip keeps the tiles there until GetTensorC "
             "fetches them");
    }
    if (pass_.computed == 0 && pass_.asyncIterates == 0) {
        BeginPass(kCall);
    }
    if (isAsync && tiles > 1) {
        if (IterateAsync(tiles, at)) {
            return true;
        }
    } else if (pass_.computed < tiles) {
        ComputeNextTile(kCall, partialSum, {.waits = sync}, at);
        return true;
    }
    pass_ = {};
    return false;
}

bool MatmulEngine::IterateIntoL0c(bool partialSum, const TensorRef& sums, SourceLine at) {
    constexpr const char* kCall = "Iterate";
    RequireInit(kCall, at);
    if (state_.remote || StoreOf(sums.local.position) != Store::L0c) {
        Fault(rule::kInvalidMatmul,
              "passes Iterate a tensor for its result\nonly an AIC may, and the tensor is in CO1");
    }
    const std::optional<Tile> tile = TileOrder(*types_, state_).Next(pass_.nextPlace);
    if (!tile) {
        pass_ = {};
        return false;
    }
    ++pass_.computed;
    PlannedTask plan;
    PlanMultiply(*types_, state_, *tile, plan);
    PlanStore(*types_, state_, tile->block, {.tensor = sums, .packed = true}, plan);
    plan.task.accumulates = partialSum;
    Submit(kCall, plan, {}, at);
    return true;
}

AscendC::MatrixOffset MatmulEngine::OffsetOfHeldTile() const {
    const int32_t pitch = state_.orgKc > 0 ? state_.orgKc : state_.orgN;
    return {held_.row * pitch + held_.column, held_.row / std::max(state_.tiling.baseM, 1),
            held_.column / std::max(state_.tiling.baseN, 1), held_.rows, held_.columns};
}

void MatmulEngine::StoreHeldTile(const Destination& c, bool sync, SourceLine at) {
    const bool isAsync = pass_.asyncIterates > 0;
    Destination target = c;
    target.packed = c.packed || (isAsync && c.tensor.isLocal);
    PlannedTask plan;
    PlanStore(*types_, state_, held_, target, plan);
    Submit("GetTensorC", plan, {.posts = !isAsync, .holdsV = sync}, at);
}

void MatmulEngine::GetTile(const Destination& c, bool sync, SourceLine at) {
    constexpr const char* kCall = "GetTensorC";
    RequireInit(kCall, at);
    CheckEnabled(Config().enableGetTensorC, kCall, "enableGetTensorC");
    if (pass_.asyncIterates > 0) {
        if (pass_.computed == TileOrder(*types_, state_).Count()) {
            Fault(rule::kInvalidMatmul, "calls GetTensorC after the last tile");
        }
        ComputeNextTile(kCall, false, {.posts = false, .waits = false}, at);
    } else if (held_.rows == 0 && held_.columns == 0) {
        Fault(rule::kInvalidMatmul, "calls GetTensorC before Iterate has computed a tile");
    }
    StoreHeldTile(c, sync, at);
}

void MatmulEngine::GetTileTwice(const Destination& inGm, const TensorRef& local, bool sync, SourceLine at) {
    GetTile(inGm, sync, at);
    if (!state_.remote) {
        Flag(CheckedRule::InvalidMatmulWarning, "calls GetTensorC with two tensors, which a cube-only kernel may not");
    }
    StoreHeldTile({.tensor = local, .packed = inGm.packed}, sync, at);
}

const void* MatmulEngine::GetTileInWorkspace(uint8_t atomic, SourceLine at) {
    RequireInit("GetTensorC", at);
    if (!state_.workspace.given) {
        Fault(rule::kInvalidMatmul, "asks for a tile in the workspace before SetWorkspace");
    }
    if (atomic != 0) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "passes enAtomic {} to the GetTensorC that returns a tile in the workspace\nthat call stores nothing, so "
             "the "
             "argument has no effect",
             atomic);
    }
    const int64_t index = pass_.asyncIterates > 0 ? pass_.computed : std::max<int64_t>(pass_.computed - 1, 0);
    const TensorRef target =
        Advanced(state_.workspace, index * TileOrder(*types_, state_).FullTileElements(), types_->c.element);
    GetTile({.tensor = target, .packed = true}, true, at);
    return target.gm;
}

void MatmulEngine::WaitForTile(SourceLine at) const {
    Enter(at);
    if (state_.remote) {
        OrderPipes("WaitGetTensorC", Pipe::Mte2, Pipe::V, WithoutAutoSync(at));
    }
}

void MatmulEngine::WaitForResult(const char* call, const char* argument, SourceLine at) {
    Enter(at);
    if (!state_.remote) {
        return;
    }
    if (owedWaits_ == 0) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "calls {}, and on the chip would wait for ever\nit needs an earlier call with sync = false and {} = true",
             call, argument);
    } else {
        --owedWaits_;
    }
    AwaitAic(call, at);
    if (SharesProducts()) {
        AwaitSharedProducts(at);
    }
}

void MatmulEngine::End(SourceLine at) {
    Enter(at);
    CheckEnabled(Config().enableEnd, "End", "enableEnd");
    if (state_.remote) {
        AwaitCubeTasks();  // The chip does not wait here, so the observers are told of no order.
    }
    pass_ = {};
    held_ = {};
}

}  // namespace cubegroup::detail
