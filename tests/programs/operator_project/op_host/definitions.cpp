#include "register/op_def_registry.h"

namespace optiling {
ge::graphStatus TileKeepAbove(gert::TilingContext* context);
}  // namespace optiling

namespace ops {

/// y = x + steps * shift, or the negative of that. Its kernel is a tiling template.
struct Affine : OpDef {
    explicit Affine(const char* name) : OpDef(name) {
        Input("x")
            .DataTypeList({ge::DT_INT16, ge::DT_FLOAT, ge::DT_INT32})
            .FormatList({ge::FORMAT_ND})
            .AutoContiguous();
        Input("shift").Follow("x", FollowType::DTYPE).Scalar().To("x");
        Attr("steps").Int();
        Attr("negates").AttrType(OPTIONAL).Bool(false);
        Output("y").Follow("x").AutoContiguous();
        AICore().AddConfig("ascend910b");
    }
};
OP_ADD(Affine);

/// The sum of each tensor of a list, times its weight. Key 2 has weights, and a tiling struct and a type of its own.
struct SumEach : OpDef {
    explicit SumEach(const char* name) : OpDef(name) {
        Input("parts").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
        Attr("weights").ListInt({});
        Output("sums").DataType({ge::DT_FLOAT}).InitValue({ScalarType::FLOAT32, 100});

        OpAICoreConfig config;
        config.Input("parts").ParamType(DYNAMIC).DataType({ge::DT_INT32});
        config.Output("sums").DataType({ge::DT_INT32}).InitValue({ScalarType::INT32, 100});
        AICore().AddConfig("ascend950").AddConfig("ascend910b", config);
    }
};
OP_ADD(SumEach);

/// The elements above a limit, which the tiling function reads. Only the kernel learns how many they are.
struct KeepAbove : OpDef {
    explicit KeepAbove(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_INT32});
        Input("limit").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
        Output("kept").DataType({ge::DT_INT32}).OutputShapeDependOnCompute();
        AICore().SetTiling(optiling::TileKeepAbove).AddConfig("ascend310p");
    }
};
OP_ADD(KeepAbove);

}  // namespace ops
