// A matmul object's Init and Set calls.
#include "cubegroup/matmul/detail/engine.h"

#include <algorithm>
#include <cstring>

#include "core/core.h"
#include "matmul/operand_copies.h"
#include "matmul/task_planning.h"
#include "matmul/usage_rules.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

void Overlay(int32_t& field, int32_t constant) {
    if (constant >= 0) {
        field = constant;
    }
}

/// The given tiling with the configuration's constants laid over it. With none given, the piece is the whole product.
TCubeTiling EffectiveTiling(const TCubeTiling* given, const MatmulApiStaticTiling& constants) {
    TCubeTiling tiling = given != nullptr ? *given : TCubeTiling{};
#define CUBEGROUP_OVERLAY(name) Overlay(tiling.name, constants.name);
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
    // The chip takes 0 for a single buffer, and a tiling that was written by hand often ends before these.
    for (int32_t* copies : {&tiling.dbL0A, &tiling.dbL0B, &tiling.dbL0C}) {
        if (*copies == 0) {
            *copies = 1;
        }
    }
    const MatmulConfig& config = constants.cfg;
    if (config.scheduleType == ScheduleType::OUTER_PRODUCT && config.iterateOrder != IterateOrder::UNDEF) {
        tiling.iterateOrder = static_cast<int32_t>(config.iterateOrder);
    }
    return tiling;
}

/// The matrices of one operand in a batch: the tiling's count, or fewer if the operand is broadcast.
uint32_t BatchesOf(const TCubeTiling& tiling, LayoutMode layout, int32_t ownB, int32_t ownG) {
    if (layout == LayoutMode::NORMAL) {
        return static_cast<uint32_t>(std::max(ownB, 1));
    }
    const int64_t mostG = std::max({tiling.ALayoutInfoG, tiling.BLayoutInfoG, 1});
    return static_cast<uint32_t>(std::max<int64_t>(int64_t{tiling.BatchNum} * ownG / mostG, 1));
}

}  // namespace

void MatmulEngine::MakeRemote(int registration) {
    registration_ = registration;
    state_.remote = true;
    subBlock_ = static_cast<uint8_t>(gCore.subBlock);
}

void MatmulEngine::Init(const TCubeTiling* tiling, const FixedKernels* fixed, SourceLine at) {
    Enter(at);
    if (tiling == nullptr && types_->constants.baseM <= 0) {
        Fault(rule::kInvalidTiling, "passes a null tiling to a matmul whose configuration has no constant one");
    }
    if (gGm.cache != nullptr) {
        gGm.cache->Load(tiling, sizeof(*tiling));
    }
    const TCubeTiling t = EffectiveTiling(tiling, types_->constants);
    MatmulState fresh{.tiling = t,
                      .fixed = fixed,
                      .initialised = true,
                      .remote = state_.remote,
                      .orgM = t.M,
                      .orgN = t.N,
                      .orgKa = t.Ka,
                      .orgKb = t.Kb,
                      .m = t.singleCoreM,
                      .n = t.singleCoreN,
                      .k = t.singleCoreK,
                      .batchesOfA = BatchesOf(t, types_->a.layout, t.ALayoutInfoB, t.ALayoutInfoG),
                      .batchesOfB = BatchesOf(t, types_->b.layout, t.BLayoutInfoB, t.BLayoutInfoG)};
    for (size_t input = 0; input < kMatmulInputs; ++input) {
        fresh.inputs[input].copy = state_.inputs[input].copy;  // Its room serves again.
    }
    fresh.callbackArguments = state_.callbackArguments;
    state_ = fresh;
    CheckMatmulSetup(*types_, state_);
    unsent_ = {};
    held_ = {};
    pass_ = {};
}

void MatmulEngine::RequireInit(const char* call, SourceLine at) const {
    Enter(at);
    if (!state_.initialised) [[unlikely]] {
        Fault(rule::kInvalidMatmul,
              "calls {} on a matmul that has no tiling\ngive it one through Init or REGIST_MATMUL_OBJ first", call);
    }
}

void MatmulEngine::SetOrgShape(int m, int n, int ka, int kb, int kc, SourceLine at) {
    RequireInit("SetOrgShape", at);
    CheckEnabled(Config().enableSetOrgShape, "SetOrgShape", "enableSetOrgShape");
    if (std::min({m, n, ka, kb, kc}) < 0) {
        Fault(rule::kInvalidMatmul, "calls SetOrgShape({}, {}, {}, {}, {}) with a negative extent", m, n, ka, kb, kc);
    }
    if (state_.remote && (unsent_.matrix || unsent_.bias || unsent_.shape)) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "calls SetOrgShape after it has set the tensors, the bias or the single-core shape\nfrom an AIV, the chip "
             "then forgets those; call SetOrgShape first");
        unsent_.bias = false;  // The rest is kept, since the kernel could not go on without it.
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
    Overlay(state_.m, m);
    Overlay(state_.n, n);
    Overlay(state_.k, k);
    unsent_.shape = true;
    pass_ = {};
}

void MatmulEngine::SetTail(int m, int n, int k, SourceLine at) {
    SetShape(m, n, k, at);
    CheckEnabled(Config().enableSetTail, "SetTail", "enableSetTail");
}

void MatmulEngine::TakeInput(const char* call, MatmulInput input, const TensorRef& tensor, uint64_t usedBytes,
                             SourceLine at) {
    GivenInput& given = state_.inputs[input];
    given.tensor = tensor;
    given.isScalar = false;
    if (state_.remote && tensor.isLocal && StoreOf(tensor.local.position) == Store::Ub) {
        CopyOutOfUb(call, given, usedBytes, kInputRoles[input], at);
    }
}

void MatmulEngine::SetMatrix(MatmulInput input, const TensorRef& tensor, bool transposed, SourceLine at) {
    const bool isA = input == kMatrixA;
    const char* call = isA ? "SetTensorA" : "SetTensorB";
    const OperandType& type = isA ? types_->a : types_->b;
    RequireInit(call, at);
    CheckPosition(type, tensor, kInputRoles[input]);
    if (transposed && !type.mayTranspose) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "sets {} transposed, but its MatmulType does not have ISTRANS = true\nthe vendor's documents say that the "
             "result is then wrong",
             kInputRoles[input]);
    }
    TakeInput(call, input, tensor, BytesOf(int64_t{isA ? state_.m : state_.n} * state_.k, type.element), at);
    state_.inputs[input].transposed = transposed;
    unsent_.matrix = true;
    pass_ = {};
}

void MatmulEngine::SetScalar(MatmulInput input, const void* element, SourceLine at) {
    RequireInit(input == kMatrixA ? "SetTensorA" : "SetTensorB", at);
    const ElementType type = types_->a.element;
    if (type != ElementType::Half && type != ElementType::Float) {
        Flag(CheckedRule::NotOnChip, "sets {} to a scalar of {}\nthe chip takes only half and float",
             kInputRoles[input], ToString(type));
    }
    GivenInput& given = state_.inputs[input];
    given.isScalar = true;
    std::memcpy(&given.scalarBits, element, SizeOf(type));
    unsent_.matrix = true;
    pass_ = {};
}

void MatmulEngine::SetBias(const TensorRef& bias, SourceLine at) {
    RequireInit("SetBias", at);
    CheckBias(*types_, state_);
    CheckPosition(types_->bias, bias, kInputRoles[kBiasRow]);
    TakeInput("SetBias", kBiasRow, bias, static_cast<uint64_t>(state_.n) * SizeOf(types_->bias.element), at);
    state_.hasBias = unsent_.bias = true;
}

void MatmulEngine::SetScale(uint64_t scale, const TensorRef* perColumn, SourceLine at) {
    const char* call = perColumn != nullptr ? "SetQuantVector" : "SetQuantScalar";
    RequireInit(call, at);
    CheckEnabled(Config().enableQuantVector, call, "enableQuantVector");
    if (!NeedsScale(*types_)) {
        Fault(rule::kInvalidMatmul, "sets a scale on a matmul from {} to {}, which is not quantised",
              ToString(types_->a.element), ToString(types_->c.element));
    }
    state_.hasScale = true;
    state_.scale = scale;
    state_.scalePerColumn = perColumn != nullptr;
    if (perColumn != nullptr) {
        TakeInput(call, kScaleRow, *perColumn, static_cast<uint64_t>(state_.n) * sizeof(uint64_t), at);
    }
}

void MatmulEngine::SetSparseIndex(const TensorRef& index, SourceLine at) {
    RequireInit("SetSparseIndex", at);
    if (!types_->b.sparse) {
        Fault(rule::kInvalidMatmul, "calls SetSparseIndex on a matmul whose B is not a SparseMatmulType");
    }
    state_.inputs[kSparseIndex].tensor = index;
}

void MatmulEngine::SetUserInfo(uint64_t info, SourceLine at) {
    Enter(at);
    CheckEnabled(Config().enableSetDefineData, "SetUserDefInfo", "enableSetDefineData");
    state_.callbackArguments.userInfo = info;
}

void MatmulEngine::SetUserData(uint64_t data, SourceLine at) {
    Enter(at);
    CheckEnabled(Config().enableSetDefineData, "SetSelfDefineData", "enableSetDefineData");
    if (state_.remote && unsent_.matrix) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "calls SetSelfDefineData after SetTensorA or SetTensorB\nthe vendor's documents require it to come first");
    }
    state_.callbackArguments.userData = data;
}

void MatmulEngine::SetHf32(bool enabled, int32_t tieMode, SourceLine at) {
    RequireInit("SetHF32", at);
    if (tieMode != 0 && tieMode != 1) {
        Fault(rule::kInvalidMatmul, "calls SetHF32 with transMode {}; it must be 0 or 1", tieMode);
    }
    const Hf32Rounding rounding = tieMode == 0 ? Hf32Rounding::TiesToEven : Hf32Rounding::TiesAway;
    state_.hf32 = enabled && types_->a.element == ElementType::Float ? rounding : Hf32Rounding::Off;
}

}  // namespace cubegroup::detail
