#include "formats/aot_header_1.h"
#include "register/tilingdata_base.h"
#include "support/catch.h"
#include "support/twins.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(uint16_t, small);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(InnerOp, Inner)

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF_ARR(uint16_t, 3, list);
TILING_DATA_FIELD_DEF(int8_t, sign);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(float, scale);
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(SomeOperator, Outer)

}  // namespace optiling

namespace cubegroup::test {
namespace {

static_assert(LayoutOf<optiling::Outer>().size == 232 && LayoutOf<optiling::Outer>().padding == 12 &&
              LayoutOf<optiling::Outer>().smallestSize == 224);

/// A kernel may read the host's struct through a plain one with the same fields.
struct PlainMirror {
    uint32_t first;
    AscendC::tiling::TCubeTiling cube;
};
static_assert(offsetof(PlainMirror, cube) == 8);

/// The manual's way to read bytes that were stored when TCubeTiling was aligned to 4.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wpacked-not-aligned"
#endif
#pragma pack(push, 4)
struct StoredEarlier {
    uint32_t first;
    AscendC::tiling::TCubeTiling cube;
};
#pragma pack(pop)
#pragma GCC diagnostic pop
static_assert(offsetof(StoredEarlier, cube) == 4 && sizeof(StoredEarlier) == 204);

TEST_CASE("tiling data is saved by the 8-byte rule, and a kernel reads it back", "[tiling]") {
    optiling::Outer outer;
    const uint16_t list[] = {0x0302, 0x0504, 0x0706};
    outer.set_flag(1);
    outer.set_list(list);
    outer.set_sign(-1);
    outer.inner.set_small(0x0908);
    outer.set_scale(2);
    outer.cube.set_M(77);

    Device device = MakeDevice(1, 1);
    const auto saved = device.Allocate<uint8_t>(optiling::Outer::GetDataSize());
    std::fill(saved.begin(), saved.end(), 0xee);
    outer.SaveToBuffer(saved.data(), saved.size());
    CHECK(std::vector<uint8_t>(saved.begin(), saved.begin() + 40) ==
          std::vector<uint8_t>{1, 0, 2, 3, 4, 5, 6, 7,  255, 0, 0, 0, 0, 0, 0, 0, 8,  9, 0, 0,
                               0, 0, 0, 0, 0, 0, 0, 64, 0,   0, 0, 0, 0, 0, 0, 0, 77, 0, 0, 0});
    CHECK_THROWS_WITH(outer.SaveToBuffer(saved.data(), 231), Says("232") && Says("231"));

    const auto result = device.Allocate<CoreResult>(1);
    device.Launch(
        [](GM_ADDR gm, CoreResult* found) {
            GET_TILING_DATA(whole, gm);
            GET_TILING_DATA_WITH_STRUCT(optiling::Inner, start, gm);
            GET_TILING_DATA_MEMBER(optiling::Outer, cube, cube, gm);
            if ASCEND_IS_AIV {
                *found = {{whole.list[2], whole.inner.small, start.small, cube.M}};
                CleanLine(found);
            }
        },
        saved.gm(), result.data());
    CHECK(std::vector(result[0].values, result[0].values + 4) == std::vector<int64_t>{0x0706, 0x0908, 1, 77});
}

TEST_CASE("tiling data that runs past its allocation is reported", "[tiling]") {
    CheckTwins(
        [](GM_ADDR gm, bool faulty) {
            GET_TILING_DATA(data, gm + (faulty ? kTwinBytes - 8 : 0));  // reported
        },
        {"out-of-bounds"});
}

TEST_CASE("a header of format 1 dispatches, and a miss is explained", "[tiling]") {
    TCubeTiling tiling = format_1::Holder100x200x300::value;
    const auto matches = [&tiling] {
        bool held = false;
        format_1::Dispatcher::dispatch(
            tiling, [&]<class Holder>(Holder) { held = std::is_same_v<Holder, format_1::Holder100x200x300>; });
        return held;
    };
    CHECK((tiling.M == 100 && tiling.N == 200 && tiling.Kb == 300));
    CHECK(matches());
    CHECK(format_1::Dispatcher::explain(tiling).differences.empty());

    tiling.Ka = 301;
    tiling.isBias = 1;
    CHECK_FALSE(matches());
    const aot::Explanation why = format_1::Dispatcher::explain(tiling);
    CHECK(why.nearest == 1);
    REQUIRE(why.differences.size() == 2);
    CHECK((why.differences[0].field == "Ka" && why.differences[0].given == "301" && why.differences[0].held == "300"));
    CHECK_THAT(ToString(why), Says("isBias"));
    CHECK_FALSE(aot::AOTDispatcher<TCubeTiling, aot::AOTRegistry<>>::explain(tiling).nearest);
}

}  // namespace
}  // namespace cubegroup::test
