// The names by which host code tiles an operator that is written with the toolkit's atvoss templates.
//
// Those operators compute in the vector registers of arch 3510, and do not run here. But a host file often has both
// that tiling and the one for arch 2201, and chooses at run time. Such a file compiles. The atvoss tiling itself logs
// an error and fails.
#pragma once

#include "cubegroup/base/half.h"
#include "cubegroup/operator/log.h"

namespace Ops::Base {

struct ElewiseCompileInfo {
    uint64_t coreNum = 0;
    uint64_t ubSize = 0;
};

struct EleBaseTilingData16B {
    int64_t dim0;
    int32_t coreNum;
    int32_t ubFormer;
};
struct EleBaseTilingData : EleBaseTilingData16B {
    int64_t blockFormer;
    int64_t blockNum;
    int64_t ubLoopOfFormerBlock;
    int64_t ubLoopOfTailBlock;
    int64_t ubTailOfFormerBlock;
    int64_t ubTailOfTailBlock;
    int64_t elemNum;
    uint64_t scheMode;
};
using EleBaseTilingDataV2 = EleBaseTilingData;

class ElewiseBaseTiling {
public:
    explicit ElewiseBaseTiling(gert::TilingContext* context) : context_(context) {}

    template <class Graph, bool kChecksShapes = true, class... Arguments>
    ge::graphStatus DoTiling(const Arguments&... /*arguments*/) const {
        OP_LOGE(context_, "this tiling needs the atvoss templates, which cubegroup does not have");
        return ge::GRAPH_FAILED;
    }

private:
    gert::TilingContext* context_;
};

// The parts of the graph of operations that DoTiling is given.

template <class Operation, class... Operands>
struct Bind;
template <class... Outputs>
struct Elems;
enum class MemLevel : uint8_t { LEVEL_0, LEVEL_1, LEVEL_2 };
template <MemLevel kLevel = MemLevel::LEVEL_0, bool kReusesInputs = false>
struct MemOptCfg;
template <class Outputs, class Order = void, class Memory = void>
struct DAGSch;
template <class T>
struct AtvossConstant;
#define MAKE_CONST(Type, value) ::Ops::Base::AtvossConstant<Type>

#define CUBEGROUP_DECLARE_TEMPLATES(a, b, c, d) \
    template <class...>                         \
    struct a;                                   \
    template <class...>                         \
    struct b;                                   \
    template <class...>                         \
    struct c;                                   \
    template <class...>                         \
    struct d

namespace Placeholder {
CUBEGROUP_DECLARE_TEMPLATES(In0, In1, In2, In3);
CUBEGROUP_DECLARE_TEMPLATES(Out0, Out1, Out2, Out3);
template <class T, int kIndex>
struct Var;
}  // namespace Placeholder

namespace Vec {
CUBEGROUP_DECLARE_TEMPLATES(CopyIn, CopyOut, Copy, Duplicate);
CUBEGROUP_DECLARE_TEMPLATES(Add, Sub, Mul, Div);
CUBEGROUP_DECLARE_TEMPLATES(Adds, Subs, Muls, Divs);
CUBEGROUP_DECLARE_TEMPLATES(Max, Min, Maxs, Mins);
CUBEGROUP_DECLARE_TEMPLATES(Abs, Exp, Log, Sqrt);
CUBEGROUP_DECLARE_TEMPLATES(And, Or, Not, Reciprocal);
CUBEGROUP_DECLARE_TEMPLATES(Relu, LeakyRelu, Axpy, FusedMulAdd);
template <class Result, class T, int kRoundMode>
struct Cast;
template <class Result, class T, int kCompareMode>
struct Compare;
template <class Mask, class T, int kSelectMode>
struct Select;
}  // namespace Vec

#undef CUBEGROUP_DECLARE_TEMPLATES

}  // namespace Ops::Base
