// The host side of an operator project: z = alpha * x + y, in half or float.
#include <algorithm>

#include "register/op_def_registry.h"
#include "scale_add_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus TileScaleAdd(gert::TilingContext* context) {
    constexpr uint32_t kLeastPerBlock = 1024;
    const auto total = static_cast<uint32_t>(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
    if (total == 0 || context->GetInputShape(1)->GetStorageShape().GetShapeSize() != total) {
        return ge::GRAPH_FAILED;
    }
    const uint32_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
    const uint32_t perBlock = ((total - 1) / (cores * kLeastPerBlock) + 1) * kLeastPerBlock;

    ScaleAddTiling tiling;
    tiling.set_total(total);
    tiling.set_perBlock(perBlock);
    tiling.set_alpha(*context->GetAttrs()->GetFloat(0));
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(ScaleAddTiling::GetDataSize());
    context->SetBlockDim((total - 1) / perBlock + 1);
    context->SetTilingKey(tiling.get_alpha() == 1 ? 1 : 2);
    return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class ScaleAdd : public OpDef {
public:
    explicit ScaleAdd(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Input("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("z").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Attr("alpha").AttrType(OPTIONAL).Float(1);
        SetInferShape([](gert::InferShapeContext* context) {
            *context->GetOutputShape(0) = *context->GetInputShape(0);
            return ge::GRAPH_SUCCESS;
        });
        AICore().SetTiling(optiling::TileScaleAdd).AddConfig("ascend910b");
    }
};

OP_ADD(ScaleAdd);

}  // namespace ops
