#include "cubegroup/matmul/detail/engine.h"

#include <algorithm>

#include "core/core.h"
#include "cubegroup/tiling/tiler.h"
#include "matmul/cube_service.h"
#include "matmul/task_issue.h"
#include "memory/gm_access.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

/// The given tiling with the configuration's constants laid over it. With none given, the piece is the whole product.
TCubeTiling EffectiveTiling(const TCubeTiling* given, const MatmulApiStaticTiling& constants) {
    TCubeTiling tiling = given != nullptr ? *given : TCubeTiling{};
#define CUBEGROUP_OVERLAY(name) tiling.name = constants.name >= 0 ? constants.name : tiling.name;
    CUBEGROUP_FOR_EACH_TILING_FIELD(CUBEGROUP_OVERLAY)
#undef CUBEGROUP_OVERLAY
    if (given == nullptr) {
        tiling.usedCoreNum = 1;
        tiling.M = tiling.singleCoreM = constants.singleCoreM > 0 ? constants.singleCoreM : constants.baseM;
        tiling.N = tiling.singleCoreN = constants.singleCoreN > 0 ? constants.singleCoreN : constants.baseN;
        tiling.Ka = tiling.Kb = tiling.singleCoreK =
            constants.singleCoreK > 0 ? constants.singleCoreK : constants.baseK;
    } else if (constants.singleCoreM > 0) {
        // A constant piece is an upper bound, whatever the product.
        tiling.singleCoreM = std::min(tiling.singleCoreM, tiling.M);
        tiling.singleCoreN = std::min(tiling.singleCoreN, tiling.N);
        tiling.singleCoreK = std::min({tiling.singleCoreK, tiling.Ka, tiling.Kb});
        tiling.usedCoreNum = 1;
    }
    if (constants.cfg.iterateOrder != IterateOrder::UNDEF) {
        tiling.iterateOrder = static_cast<int32_t>(constants.cfg.iterateOrder);
    }
    return tiling;
}

std::optional<std::string> FindMdlViolation(const TCubeTiling& t) {
    if (t.singleCoreK / t.baseK > t.stepKa && t.stepM != 1) {
        return "under CFG_MDL, stepM must be 1 unless stepKa blocks cover K";
    }
    if (t.singleCoreK / t.baseK > t.stepKb && t.stepN != 1) {
        return "under CFG_MDL, stepN must be 1 unless stepKb blocks cover K";
    }
    const auto loadsA = CeilDiv<int64_t>(t.singleCoreK, int64_t{t.baseK} * t.stepKa);
    const auto loadsB = CeilDiv<int64_t>(t.singleCoreK, int64_t{t.baseK} * t.stepKb);
    if (loadsA % loadsB != 0 && loadsB % loadsA != 0) {
        return fmt::format("under CFG_MDL, A's {} loads along K and B's {} must divide one another", loadsA, loadsB);
    }
    return std::nullopt;
}

void CheckTiling(const TCubeTiling& tiling, const MatmulTypes& types) {
    const TilingTarget target{types.a.element,      types.bias,        types.a.mayTranspose,
                              types.b.mayTranspose, gCore.deviceCores, CapacitiesOf(gCore.chip->arch)};
    std::optional<std::string> violation = FindTilingViolation(tiling, target);
    if (!violation && types.constants.cfg.doMultiDataLoad) {
        violation = FindMdlViolation(tiling);
    }
    if (violation) {
        Fault(rule::kInvalidTiling, "has a tiling in which {}", *violation);
    }
}

void CheckTranspose(const OperandType& type, bool transposed, char name) {
    if (transposed && !type.mayTranspose) {
        Fault(rule::kInvalidMatmul, "sets a transposed {0}, but the MatmulType of {0} does not have ISTRANS = true",
              name);
    }
}

}  // namespace

void MatmulEngine::Init(const TCubeTiling* tiling, const FixedKernels* fixed, SourceLine at) {
    Enter(at);
    if (tiling == nullptr && types_->constants.baseM <= 0) {
        Fault(rule::kInvalidTiling, "passes a null tiling to a matmul whose configuration has no constant one");
    }
    if (gGm.cache != nullptr) {
        gGm.cache->Load(tiling, sizeof(*tiling));
    }
    const bool remote = state_.remote;
    state_ = {};
    state_.remote = remote;
    state_.tiling = EffectiveTiling(tiling, types_->constants);
    CheckTiling(state_.tiling, *types_);
    state_.fixed = fixed;
    state_.initialised = true;
    state_.orgM = state_.tiling.M;
    state_.orgN = state_.tiling.N;
    state_.orgKa = state_.tiling.Ka;
    state_.orgKb = state_.tiling.Kb;
    state_.m = state_.tiling.singleCoreM;
    state_.n = state_.tiling.singleCoreN;
    state_.k = state_.tiling.singleCoreK;
    held_ = {};
    Restart();
}

void MatmulEngine::RequireInit(const char* call, SourceLine at) const {
    Enter(at);
    if (!state_.initialised) [[unlikely]] {
        Fault(rule::kInvalidMatmul,
              "calls {} on a matmul that has no tiling\ngive it one through Init or REGIST_MATMUL_OBJ first", call);
    }
}

void MatmulEngine::Restart() {
    nextTile_ = 0;
    asyncIterates_ = 0;
}

void MatmulEngine::SetOrgShape(int m, int n, int ka, int kb, int kc, SourceLine at) {
    RequireInit("SetOrgShape", at);
    if (std::min({m, n, ka, kb, kc}) < 0) {
        Fault(rule::kInvalidMatmul, "calls SetOrgShape({}, {}, {}, {}, {}) with a negative extent", m, n, ka, kb, kc);
    }
    state_.orgM = m;
    state_.orgN = n;
    state_.orgKa = ka;
    state_.orgKb = kb;
    state_.orgKc = kc;
}

void MatmulEngine::SetShape(int m, int n, int k, SourceLine at) {
    RequireInit("SetTail or SetSingleShape", at);
    if (std::min({m, n, k}) < -1 || k == 0) {
        Fault(rule::kInvalidMatmul, "sets its piece to {} x {} x {}\nan extent is positive, or -1 to keep it", m, n, k);
    }
    state_.m = m >= 0 ? m : state_.m;
    state_.n = n >= 0 ? n : state_.n;
    state_.k = k >= 0 ? k : state_.k;
    Restart();
}

void MatmulEngine::SetA(const TensorRef& a, bool transposed, SourceLine at) {
    RequireInit("SetTensorA", at);
    CheckTranspose(types_->a, transposed, 'A');
    state_.a = a;
    state_.transA = transposed;
    Restart();
}

void MatmulEngine::SetB(const TensorRef& b, bool transposed, SourceLine at) {
    RequireInit("SetTensorB", at);
    CheckTranspose(types_->b, transposed, 'B');
    state_.b = b;
    state_.transB = transposed;
    Restart();
}

void MatmulEngine::SetBias(const TensorRef& bias, SourceLine at) {
    RequireInit("SetBias", at);
    const ElementType type = types_->bias;
    const bool isFloating = type == ElementType::Float || type == ElementType::Half || type == ElementType::Bfloat16;
    if (types_->a.element == ElementType::Int8 ? type != ElementType::Int32 : !isFloating) {
        Fault(rule::kInvalidMatmul,
              "adds a bias of {} to a product of {}\nit must be int32_t for int8_t, and float or half otherwise",
              ToString(type), ToString(types_->a.element));
    }
    if (!types_->constants.cfg.enableSetBias) {
        Fault(rule::kInvalidMatmul, "calls SetBias on a matmul whose configuration turns the bias off");
    }
    state_.bias = bias;
    state_.hasBias = true;
}

void MatmulEngine::SetScale(uint64_t scale, const TensorRef* perColumn, SourceLine at) {
    RequireInit("SetQuantScalar or SetQuantVector", at);
    if (!NeedsScale(*types_)) {
        Fault(rule::kInvalidMatmul, "sets a scale on a matmul from {} to {}, which is not quantised",
              ToString(types_->a.element), ToString(types_->c.element));
    }
    state_.hasScale = true;
    state_.scale = scale;
    state_.scalePerColumn = perColumn != nullptr;
    state_.scales = perColumn != nullptr ? *perColumn : TensorRef{};
}

int64_t MatmulEngine::TileCount() const {
    return CeilDiv<int64_t>(state_.m, state_.tiling.baseM) * CeilDiv<int64_t>(state_.n, state_.tiling.baseN);
}

TileExtent MatmulEngine::TileAt(int64_t index) const {
    const TCubeTiling& tiling = state_.tiling;
    const auto down = CeilDiv<int64_t>(state_.m, tiling.baseM);
    const auto across = CeilDiv<int64_t>(state_.n, tiling.baseN);
    const bool alongN = tiling.iterateOrder == 1;
    const auto row = static_cast<int32_t>((alongN ? index / across : index % down) * tiling.baseM);
    const auto column = static_cast<int32_t>((alongN ? index % across : index / down) * tiling.baseN);
    return {row, column, std::min(tiling.baseM, state_.m - row), std::min(tiling.baseN, state_.n - column)};
}

void MatmulEngine::Submit(const char* call, PlannedTask& task, const RequestMode& mode, SourceLine at) {
    task.task.owner = this;
    task.task.ownerSlot = gCore.slot;
    if (state_.remote) {
        RequestFromAiv(call, task, mode, at);
    } else if (gCore.IsAic()) {
        RunOnAic(call, task, at);
    } else {
        Fault(rule::kInvalidMatmul,
              "multiplies, but an AIV has no cube\nregister the object with REGIST_MATMUL_OBJ, or guard the "
              "code with `if ASCEND_IS_AIC`");
    }
}

void MatmulEngine::IterateAll(const TensorRef& c, uint8_t atomic, bool sequential, bool wait, SourceLine at) {
    RequireInit("IterateAll", at);
    Restart();
    const int64_t tasks = sequential ? TileCount() : (state_.m > 0 && state_.n > 0 ? 1 : 0);
    TensorRef target = c;
    for (int64_t index = 0; index < tasks; ++index) {
        const TileExtent tile = sequential ? TileAt(index) : TileExtent{0, 0, state_.m, state_.n};
        PlannedTask task;
        PlanMultiply(*types_, state_, tile, task);
        PlanStore(*types_, state_, tile, target, atomic, sequential, task);
        Submit("IterateAll", task, {.waits = wait}, at);
        if (sequential) {
            target.gm = static_cast<const std::byte*>(target.gm) +
                        static_cast<size_t>(tile.rows * tile.columns) * SizeOf(types_->c.element);
        }
    }
}

bool MatmulEngine::Iterate(bool partialSum, bool sync, SourceLine at) {
    RequireInit("Iterate", at);
    const int64_t tiles = TileCount();
    if (partialSum && tiles > 1) {
        Fault(rule::kInvalidMatmul, "calls Iterate with enPartialSum on a piece of {} tiles; it must be one", tiles);
    }
    if (!sync && state_.remote && !partialSum && tiles > 1) {
        if (asyncIterates_ == 1 && nextTile_ == tiles) {
            Restart();  // One call started the last pass, and this one starts the next.
        }
        if (++asyncIterates_ <= tiles) {
            return true;
        }
    } else if (nextTile_ < tiles) {
        const TileExtent tile = TileAt(nextTile_++);
        PlannedTask task;
        PlanMultiply(*types_, state_, tile, task);
        task.task.accumulates = partialSum && held_.rows == tile.rows && held_.columns == tile.columns;
        held_ = tile;
        Submit("Iterate", task, {.waits = sync}, at);
        return true;
    }
    Restart();
    return false;
}

void MatmulEngine::GetTile(const TensorRef& c, uint8_t atomic, bool sequential, SourceLine at) {
    RequireInit("GetTensorC", at);
    const bool pending = asyncIterates_ > 0;
    if (pending ? nextTile_ == TileCount() : held_.rows == 0) {
        Fault(rule::kInvalidMatmul, "calls GetTensorC {}",
              pending ? "after the last tile" : "before Iterate has computed a tile");
    }
    const TileExtent tile = pending ? TileAt(nextTile_++) : held_;
    PlannedTask task;
    if (pending) {
        PlanMultiply(*types_, state_, tile, task);
    }
    PlanStore(*types_, state_, tile, c, atomic, sequential || (pending && c.isLocal), task);
    Submit("GetTensorC", task, {}, at);
}

void* MatmulEngine::GetTileInWorkspace(SourceLine at) {
    RequireInit("GetTensorC", at);
    if (!state_.workspace.given) {
        Fault(rule::kInvalidMatmul, "asks for a tile in the workspace before SetWorkspace");
    }
    const int64_t index = asyncIterates_ > 0 ? nextTile_ : std::max<int64_t>(nextTile_ - 1, 0);
    const auto offset =
        static_cast<size_t>(index * state_.tiling.baseM * state_.tiling.baseN) * SizeOf(types_->c.element);
    TensorRef target = state_.workspace;
    target.gm = static_cast<const std::byte*>(target.gm) + offset;
    GetTile(target, 0, true, at);
    return const_cast<void*>(target.gm);
}

void MatmulEngine::Drain(SourceLine at) const {
    Enter(at);
    if (state_.remote) {
        AwaitAic("a matmul", at);
    }
}

void MatmulEngine::End(SourceLine at) {
    Drain(at);
    Restart();
    held_ = {};
}

}  // namespace cubegroup::detail
