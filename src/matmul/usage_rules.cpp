#include "matmul/usage_rules.h"

#include "cubegroup/tiling/tiler.h"
#include "matmul/cube_task.h"
#include "matmul/cube_traits.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr int64_t kLongestPlainRow = 65535;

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

void RequireLegalTiling(const TCubeTiling& tiling, const MatmulTypes& types) {
    TilingTarget target{types.a.element,      types.bias.element, types.a.mayTranspose,
                        types.b.mayTranspose, gCore.deviceCores,  CapacitiesOf(gCore.chip->arch)};
    target.buffers.l1 = gCore.memory.Capacity(Store::L1);  // A tiler leaves its last bytes free, but a kernel need not.
    std::optional<std::string> violation = FindTilingViolation(tiling, target);
    if (!violation && types.constants.cfg.doMultiDataLoad) {
        violation = FindMdlViolation(tiling);
    }
    if (violation) {
        Fault(rule::kInvalidTiling, "has a tiling in which {}", *violation);
    }
}

/// The documents ask for once or twice the steps. Any multiple passes, since the vendor's samples lower a step alone.
void CheckDepth(const char* name, int32_t depth, const char* steps, int64_t blocks) {
    if (depth % blocks != 0) {
        Flag(CheckedRule::InvalidTilingWarning,
             "has a tiling in which {} is {}, and {} is {}\nthe depth must be that product, or twice it for a double "
             "buffer in L1",
             name, depth, steps, blocks);
    }
}

void CheckBasicBlock(const MatmulConfig& config, const TCubeTiling& t) {
    if (t.baseM != int64_t{config.basicM} || t.baseN != int64_t{config.basicN} || t.baseK != int64_t{config.basicK}) {
        Flag(CheckedRule::InvalidTilingWarning,
             "has a tiling whose base block is {}x{}x{}, and GetBasicConfig was given {}x{}x{}\nthe two must agree",
             t.baseM, t.baseN, t.baseK, config.basicM, config.basicN, config.basicK);
    } else if (t.singleCoreM % t.baseM != 0 || t.singleCoreN % t.baseN != 0) {
        Flag(CheckedRule::InvalidTilingWarning,
             "has a tiling whose base block of {}x{} does not divide its single-core shape of {}x{}\na matmul from "
             "GetBasicConfig has no code for a tail",
             t.baseM, t.baseN, t.singleCoreM, t.singleCoreN);
    }
}

void CheckFeatures(const MatmulTypes& types, bool remote) {
    const MatmulConfig& config = types.constants.cfg;
    const auto anyIs = [&](CubeFormat format) {
        return types.a.format == format || types.b.format == format || types.c.format == format;
    };
    if (anyIs(CubeFormat::COLUMN_MAJOR) && !CubeOfThisChip().hasColumnMajor) {
        Flag(CheckedRule::NotOnChip, "has a matmul with a COLUMN_MAJOR matrix, which only arch 3510 has");
    }
    if (types.tiles == TileChoice::SplitM || types.tiles == TileChoice::SplitN) {
        if (!CubeOfThisChip().sharesLocalResults) {
            Flag(CheckedRule::NotOnChip, "has a matmul with a SplitM or SplitN policy, which only arch 3510 has");
        } else if (!types.a.shared || !types.b.shared || StoreOf(types.c.position) != Store::Ub) {
            Flag(CheckedRule::InvalidMatmulWarning,
                 "has a matmul with a SplitM or SplitN policy\nthat needs IBSHARE on A and B, and C in UB");
        }
    }
    if (config.enableRelu && !CubeOfThisChip().hasRelu) {
        Flag(CheckedRule::NotOnChip, "has a matmul with enableRelu, which only arch 3510 has");
    }
    if (config.isEnableChannelSplit && (types.c.format != CubeFormat::NZ || types.c.element != ElementType::Float)) {
        Flag(CheckedRule::InvalidMatmulWarning, "has a matmul with isEnableChannelSplit whose C is not NZ of float");
    }
    if (config.scheduleType == ScheduleType::OUTER_PRODUCT && remote && types.a.layout == LayoutMode::NONE) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "has a matmul with OUTER_PRODUCT, which only a cube-only kernel may use");
    }
}

void CheckPackedInputs(const MatmulTypes& types, bool remote) {
    const bool isInt4 = types.a.element == ElementType::Int4;
    if ((isInt4 || types.b.sparse) && !CubeOfThisChip().hasPackedInputs) {
        Flag(CheckedRule::NotOnChip, "has a matmul of int4b_t or with a sparse B, which only arch 2201 has");
    }
    if (isInt4 && types.a.mayTranspose) {
        Flag(CheckedRule::NotOnChip, "has a matmul with a transposed A of int4b_t, which the chip cannot load");
    }
    if (types.b.sparse && (remote || !types.constants.cfg.doMultiDataLoad)) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "has a matmul with a sparse B\nthe chip has that only in a cube-only kernel, and under CFG_MDL");
    }
}

}  // namespace

void CheckMatmulSetup(const MatmulTypes& types, const MatmulState& state) {
    const TCubeTiling& t = state.tiling;
    RequireLegalTiling(t, types);
    CheckDepth("depthA1", t.depthA1, "stepM * stepKa", int64_t{t.stepM} * t.stepKa);
    CheckDepth("depthB1", t.depthB1, "stepN * stepKb", int64_t{t.stepN} * t.stepKb);
    if (types.constants.cfg.doBasicBlock) {
        CheckBasicBlock(types.constants.cfg, t);
    }
    CheckFeatures(types, state.remote);
    CheckPackedInputs(types, state.remote);
}

void CheckEnabled(bool enabled, const char* call, const char* field) {
    if (!enabled) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "calls {} on a matmul whose configuration rules it out by {}\nthe chip's library then has no code for the "
             "call",
             call, field);
    }
}

void CheckIterateMode(const MatmulConfig& config, IterateMode mode, const char* call) {
    CheckEnabled((config.iterateMode & mode) != 0, call, "iterateMode");
}

void CheckPosition(const OperandType& type, const TensorRef& tensor, const char* role) {
    const Store declared = StoreOf(type.position);
    const Store actual = tensor.isLocal ? StoreOf(tensor.local.position) : Store::Gm;
    // What is declared in UB passes through GM, so a tensor in GM serves as well.
    if (declared != actual && (declared != Store::Ub || actual != Store::Gm)) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "gives a tensor in {} as {}, whose MatmulType has a position in {}\nthe chip chooses its copies by that "
             "position",
             NameOf(actual), role, NameOf(declared));
    }
}

void CheckBias(const MatmulTypes& types, const MatmulState& state) {
    const ElementType type = types.bias.element;
    const bool isFloating = type == ElementType::Float || type == ElementType::Half || type == ElementType::Bfloat16;
    if (SumsIntegers(types.a.element) ? type != ElementType::Int32 : !isFloating) {
        Fault(rule::kInvalidMatmul,
              "adds a bias of {} to a product of {}\nit must be int32_t for integers, and float or half otherwise",
              ToString(type), ToString(types.a.element));
    }
    if (!types.constants.cfg.enableSetBias) {
        Fault(rule::kInvalidMatmul, "calls SetBias on a matmul whose configuration turns the bias off");
    }
    if (type == ElementType::Bfloat16 && !CubeOfThisChip().takesBfloat16Bias) {
        Flag(CheckedRule::NotOnChip, "adds a bias of bfloat16_t, which only arch 3510 takes\nuse float or half");
    }
    // A constant tiling has room for a bias if its configuration allows one.
    const bool isConstant = types.constants.baseM > 0 && types.constants.isBias < 0;
    if (state.tiling.isBias == 0 && !isConstant) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "calls SetBias on a matmul whose tiling has isBias = 0\nthe chip keeps no room for the bias; call "
             "EnableBias(true) on the tiler");
    }
}

void CheckRowLength(const MatmulConfig& config, int64_t pitch, const char* role) {
    if (pitch > kLongestPlainRow && !config.intrinsicsCheck && CubeOfThisChip().limitsRowLength) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "multiplies {}, whose rows are {} elements long\nabove {}, the MatmulConfig needs intrinsicsCheck = true",
             role, pitch, kLongestPlainRow);
    }
}

}  // namespace cubegroup::detail
