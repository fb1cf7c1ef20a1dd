#include "matmul/task_profile.h"

#include "profile/core_profile.h"

namespace cubegroup::detail {
namespace {

uint32_t AtLeastOne(int32_t field) {
    return static_cast<uint32_t>(std::max(field, 1));
}

ProductMatrix ProfiledMatrix(const Footprint& operand, const MatrixView& view, ElementType type, bool transposed) {
    ProductMatrix matrix{.pitch = BytesOf(view.pitch, type),
                         .stripWidth = static_cast<uint32_t>(view.stripWidth),
                         .elementBits = ElementBitsOf(type),
                         .transposed = transposed};
    if (operand.Empty()) {
        return matrix;
    }
    if (operand.InStore() == Store::Gm) {
        matrix.route = gProfile->RouteOf(operand.Start(), operand.Writes());
        matrix.address = gGm.map.OffsetOf(operand.Start());
    } else if (operand.InStore() == Store::Ub) {
        matrix.route = GmRows::Route::InL2;
    }
    return matrix;
}

ProductWork::Control ControlOf(const MatmulTypes& types) {
    if (types.constants.baseM > 0) {
        return ProductWork::Control::Constant;
    }
    const MatmulConfig& config = types.constants.cfg;
    return config.doMultiDataLoad || config.doSpecialMDL ? ProductWork::Control::Mdl : ProductWork::Control::Norm;
}

void DescribeTiling(const MatmulTypes& types, const TCubeTiling& tiling, ProductWork& product) {
    const MatmulConfig& config = types.constants.cfg;
    // The other templates copy one base block at a time.
    const bool copiesSteps = config.doMultiDataLoad || config.doSpecialMDL;
    product.baseM = AtLeastOne(tiling.baseM);
    product.baseK = AtLeastOne(tiling.baseK);
    product.baseN = AtLeastOne(tiling.baseN);
    product.l1OfA = {AtLeastOne(tiling.depthA1), copiesSteps ? AtLeastOne(tiling.stepKa) : 1};
    product.l1OfB = {AtLeastOne(tiling.depthB1), copiesSteps ? AtLeastOne(tiling.stepKb) : 1};
    product.l0Blocks = AtLeastOne(std::min(tiling.dbL0A, tiling.dbL0B));
    product.l0cTiles = AtLeastOne(tiling.dbL0C);
    product.unitFlag = config.enUnitFlag;
    product.groupsRows = tiling.iterateOrder == 1;
    product.groupSize = AtLeastOne(product.groupsRows ? tiling.stepM : tiling.stepN);
    product.control = ControlOf(types);
}

}  // namespace

void ProfileTask(const char* call, const PlannedTask& plan, SourceLine at) {
    const CubeTask& task = plan.task;
    if (gProfile == nullptr || plan.state == nullptr) [[likely]] {
        return;
    }
    ProductWork product{.name = call,
                        .at = at,
                        .m = static_cast<uint32_t>(task.m),
                        .n = static_cast<uint32_t>(task.n),
                        .stores = task.stores && plan.result.InStore() != Store::L0c};
    DescribeTiling(*plan.types, plan.state->tiling, product);
    if (task.multiplies) {
        product.k = static_cast<uint32_t>(task.k);
        product.beginsPass = plan.tile.block.row == 0 && plan.tile.block.column == 0;
        product.hf32 = task.hf32 != Hf32Rounding::Off;
        product.biasBits = plan.inputs[kBiasRow].Empty() ? 0 : ElementBitsOf(task.biasType);
        product.a = ProfiledMatrix(plan.inputs[kMatrixA], task.inputs[kMatrixA], task.input, task.transA);
        product.b = ProfiledMatrix(plan.inputs[kMatrixB], task.inputs[kMatrixB], task.input, task.transB);
    }
    if (product.stores) {
        product.c = ProfiledMatrix(plan.result, task.c, task.output, false);
    }
    gProfile->NoteProduct(product);
}

}  // namespace cubegroup::detail
