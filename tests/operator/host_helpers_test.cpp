#include <cmath>

#include "cubegroup/base/error.h"
#include "cubegroup/operator/math_util.h"
#include "cubegroup/operator/shape_util.h"
#include "cubegroup/operator/tiling_template.h"
#include "operator/chip_operator.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

TEST_CASE("the toolkit's CeilDiv rounds up for every sign, and does not overflow", "[operator]") {
    for (int value = -9; value <= 9; ++value) {
        for (const int unit : {-4, -1, 1, 3}) {
            CAPTURE(value, unit);
            CHECK(Ops::Base::CeilDiv(value, unit) == static_cast<int>(std::ceil(static_cast<double>(value) / unit)));
        }
    }
    CHECK(Ops::Base::CeilDiv(UINT32_MAX, 2U) == 1U << 31);
    CHECK(Ops::Base::CeilDiv(7, 0) == 7);
    CHECK(Ops::Base::CeilAlign(7, 0) == 0);
    CHECK(Ops::Base::FloorAlign(70, 32) == 64);
}

TEST_CASE("the toolkit's helpers broadcast and reduce shapes", "[operator]") {
    const gert::Shape column{3, 1};
    const gert::Shape rows{2, 1, 5};
    gert::Shape result;
    REQUIRE(Ops::Base::BroadcastShape(&column, &rows, &result));
    CHECK(result == gert::Shape{2, 3, 5});

    gert::Shape reduced;
    CHECK(Ops::Base::ReduceAxes(result, {0, -1}, true, reduced) == ge::GRAPH_SUCCESS);
    CHECK(reduced == gert::Shape{1, 3, 1});
    CHECK(Ops::Base::ReduceAxes(result, {1}, false, reduced) == ge::GRAPH_SUCCESS);
    CHECK(reduced == gert::Shape{2, 5});
    CHECK(Ops::Base::ReduceAxes(result, {3}, false, reduced) == ge::GRAPH_FAILED);
    CHECK_FALSE(Ops::Base::BroadcastShape(&result, &reduced, &result));
}

TEST_CASE("a tiling key packs values, and the places of unsigned ones, from its lowest bit", "[operator]") {
    const std::vector<detail::TemplateParameter> parameters{
        ASCENDC_TPL_DTYPE_DECL(kType, 10, 20), ASCENDC_TPL_UINT_DECL(kTiles, 2, ASCENDC_TPL_UI_MIX, 1, 4, 6, 99, 100),
        ASCENDC_TPL_BOOL_DECL(kSplits, 0, 1)};
    CHECK(detail::EncodeTilingKey(parameters, {20, 99, true}) == (20 | 3 << 8 | 1 << 10));
    CHECK_THROWS_WITH(detail::EncodeTilingKey(parameters, {20, 100, true}), Says("does not fit in its 2 bits"));
    CHECK_THROWS_WITH(detail::EncodeTilingKey(parameters, {30, 4, true}), Says("kType is 30"));
    CHECK_THROWS_WITH(detail::EncodeTilingKey(parameters, {20}), Says("has 3 parameters"));
}

TEST_CASE("a DataTypeList goes with every combination, and Follow adds none", "[operator]") {
    ops::OpDef definition("Mixed");
    definition.Input("a").DataType({ge::DT_FLOAT, ge::DT_INT8});
    definition.Input("b").DataTypeList({ge::DT_BOOL, ge::DT_INT32, ge::DT_BF16});
    definition.Output("c").Follow("b");
    const detail::ChipOperator op(definition.Definition(), Arch::Ascend910B);
    REQUIRE(op.combinations.size() == 6);
    CHECK(op.combinations[4][0].type == ge::DT_INT8);
    CHECK(op.combinations[4][1].type == ge::DT_INT32);
    CHECK(op.combinations[4][2].type == ge::DT_INT32);

    definition.Input("d").DataType({ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_FLOAT});
    CHECK_THROWS_WITH(detail::ChipOperator(definition.Definition(), Arch::Ascend910B), Says("gives 'd' 3 data types"));
}

}  // namespace
}  // namespace cubegroup::test
