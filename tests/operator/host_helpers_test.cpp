#include <cmath>

#include "cubegroup/base/error.h"
#include "cubegroup/operator/atvoss_tiling.h"
#include "cubegroup/operator/current_platform.h"
#include "cubegroup/operator/host_math.h"
#include "cubegroup/operator/shape_util.h"
#include "cubegroup/operator/tiling_template.h"
#include "cubegroup/tiling/tiling_data.h"
#include "operator/chip_operator.h"
#include "support/catch.h"
#include "tiling/bound_structs.h"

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

TEST_CASE("the toolkit's splits cover a length, and its overflow tests are exact", "[operator]") {
    Ops::Base::SplitResult split;
    for (int64_t length = 1; length < 40; ++length) {
        CAPTURE(length);
        REQUIRE(Ops::Base::SplitIntoEqualByParts(length, 6, split));
        CHECK(split.splitCount <= 6);
        CHECK((split.splitCount - 1) * split.splitFactor + split.splitTailFactor == length);
        CHECK((split.splitTailFactor > 0 && split.splitTailFactor <= split.splitFactor));
    }
    CHECK_FALSE(Ops::Base::SplitIntoEqualByFactor(8, 0, split));
    CHECK(Ops::Base::LastPow2(64) == 64);
    CHECK(Ops::Base::LastPow2(127) == 64);
    CHECK(Ops::Base::MurmurHash("ab", 2) != Ops::Base::MurmurHash("ba", 2));
    CHECK(Ops::Base::IsFloatEqual(INFINITY, INFINITY));

    uint8_t small = 0;
    CHECK_FALSE(ge::MulOverflow(15, int64_t{17}, small));
    CHECK(small == 255);
    CHECK(ge::AddOverflow(small, 1, small));
}

BEGIN_TILING_DATA_DEF(BoundTiling)
TILING_DATA_FIELD_DEF(int32_t, rows);
TILING_DATA_FIELD_DEF(int32_t, columns);
END_TILING_DATA_DEF

TEST_CASE("SetDataPtr binds a struct to the tiling buffer until the tiling function ends", "[operator]") {
    std::array<int32_t, 4> buffer{};
    BoundTiling tiling;
    {
        const detail::TilingBindingScope scope(std::as_writable_bytes(std::span(buffer)));
        CHECK_THROWS_WITH(tiling.SetDataPtr(&buffer[3]), Says("the 8 bytes of BoundTiling must be in"));
        tiling.SetDataPtr(&buffer[2]);
        tiling.set_rows(5);
        tiling.columns = 6;
        CHECK(buffer == std::array{0, 0, 5, 0});
        CHECK(BoundTiling::GetDataSize() == 8);
    }
    tiling.set_rows(7);
    CHECK(buffer == std::array{0, 0, 5, 6});
    CHECK_THROWS_WITH(tiling.SetDataPtr(buffer.data()), Says("use SaveToBuffer"));
}

TEST_CASE("opdev names the default chip, and an atvoss tiling fails", "[operator]") {
    CHECK(op::ToString(op::GetCurrentPlatformInfo().GetSocVersion()) == "Ascend910B");
    CHECK(op::ToString(op::SocVersion::ASCEND350) == "Ascend350");
    CHECK(Ops::Base::ElewiseBaseTiling(nullptr).DoTiling<Ops::Base::DAGSch<void>>() == ge::GRAPH_FAILED);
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
