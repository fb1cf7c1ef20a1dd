#include "../../operator_neighbour/op_host/sum_each_tiling.h"
#include "../op_kernel/affine_key.h"
#include "../op_kernel/weighted_sums.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/pad/broadcast_tiling.h"
#include "util/const_util.h"
#include "util/platform_util.h"

// Tiling files open both namespaces, and count on the host having only one TPosition.
using namespace AscendC;
using namespace matmul_tiling;
static_assert(std::is_same_v<TPosition, matmul_tiling::TPosition>);

namespace optiling {
namespace {

struct AffineCompileInfo {
    uint32_t systemWorkspace = 0;
};

ge::graphStatus ParseAffine(gert::TilingParseContext* context) {
    context->GetCompiledInfo<AffineCompileInfo>()->systemWorkspace = Ops::Base::GetWorkspaceSize(context);
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus TileAffine(gert::TilingContext* context) {
    const int64_t steps = *context->GetAttrs()->GetInt(0);
    OP_LOGD("a line with no operator");
    OP_CHECK_IF(steps < 0, OP_LOGE(context, "steps is %ld", steps), return ge::GRAPH_FAILED);
    context->GetTilingData<AffineTiling>()->count = context->GetInputTensor(0)->GetShapeSize();
    context->GetWorkspaceSizes(1)[0] = context->GetCompileInfo<AffineCompileInfo>()->systemWorkspace + 64;
    ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), steps, *context->GetAttrs()->GetBool(1));
    return context->SetBlockDim(1);
}

void Save(TilingDef& tiling, gert::TilingData& raw) {
    tiling.SaveToBuffer(raw.GetData(), raw.GetCapacity());
    raw.SetDataSize(tiling.GetDataSize());
}

ge::graphStatus TileSumEach(gert::TilingContext* context) {
    const auto count = static_cast<uint32_t>(context->GetIrInputInstanceInfo(0)->GetInstanceNum());
    const auto* weights = context->GetAttrs()->GetListInt(0);
    if (weights->GetSize() == 0) {
        PlainSums tiling;
        tiling.set_count(count);
        Save(tiling, *context->GetRawTilingData());
    } else {
        WeightedSums tiling;
        tiling.SetDataPtr(context->GetRawTilingData()->GetData());
        std::copy_n(weights->GetData(), weights->GetSize(), tiling.weights.get_values());
        context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
        tiling.set_count(count);
    }
    context->SetTilingKey(weights->GetSize() == 0 ? 1 : 2);
    context->SetNeedAtomic(true);
    return context->SetBlockDim(1);
}

}  // namespace

/// The definition names this one.
ge::graphStatus TileKeepAbove(gert::TilingContext* context) {
    int64_t limit = 0;
    if (!Ops::Base::GetConstInt(context, 1, limit)) {
        return ge::GRAPH_FAILED;
    }
    context->GetRawTilingData()->Append(context->GetInputTensor(0)->GetShapeSize());
    context->GetRawTilingData()->Append(limit);
    return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Affine).Tiling(TileAffine).TilingParse<AffineCompileInfo>(ParseAffine);
IMPL_OP_OPTILING(SumEach).Tiling(TileSumEach);

}  // namespace optiling
