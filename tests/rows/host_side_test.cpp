#include <cstring>

#include "cubegroup/base/error.h"
#include "rows/tensor_bench.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(NestedRowTilings)
TILING_DATA_FIELD_DEF(uint32_t, first);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
END_TILING_DATA_DEF;

}  // namespace optiling

namespace cubegroup::test {
namespace {

using namespace AscendC;

static_assert(sizeof(SoftMaxTiling) == 64 && sizeof(LayerNormTiling) == 104 && sizeof(TopkTiling) == 112);
static_assert(alignof(SoftMaxTiling) == alignof(optiling::SoftMaxTiling));

TEST_CASE("a softmax's tiling covers its rows within the scratch, and nests in an operator's", "[rows]") {
    const TensorShape shape = ShapeOf({5, 20, 128});
    const uint32_t least = GetSoftMaxMinTmpSize(shape, 4, false);
    CHECK(GetSoftMaxMaxTmpSize(shape, 4, false) == 100 * least);
    for (const auto& [fitting, taken] :
         {std::pair(0U, 0U), {1U, 1U}, {7U, 7U}, {30U, 24U}, {100U, 100U}, {500U, 100U}}) {
        optiling::NestedRowTilings nested;
        SoftMaxTilingFunc(shape, 4, fitting * least, nested.softmax);
        std::array<std::byte, 72> bytes{};
        nested.SaveToBuffer(bytes.data(), bytes.size());
        SoftMaxTiling tiling;
        std::memcpy(&tiling, &bytes[8], sizeof(tiling));
        CHECK(tiling.srcK == 128);
        CHECK(tiling.splitM == taken);
        CHECK(tiling.splitM * tiling.rangeM + tiling.tailM == (taken == 0 ? 0 : 100));
        CHECK_FALSE(IsBasicBlockInSoftMax(nested.softmax, 4));
    }
    SoftMaxTiling basic;
    SoftMaxTilingFunc(ShapeOf({40, 128}), 4, 30 * least, basic);
    CHECK(IsBasicBlockInSoftMax(basic, 4));
}

TEST_CASE("the host's functions refuse what their calls cannot take", "[rows]") {
    Sizes sizes;
    RmsNormTiling rms;
    TopkTiling topK;
    const TensorShape shape = ShapeOf({2, 3, 64});
    REQUIRE(GetRmsNormMaxMinTmpSize(shape, 2, sizes.most, sizes.least));
    CHECK(sizes.least < sizes.most);
    CHECK_FALSE(GetRmsNormTilingInfo(shape, shape, sizes.least - 32, 2, rms));
    CHECK_FALSE(GetRmsNormMaxMinTmpSize(shape, 2, sizes.most, sizes.least, true));
    CHECK_FALSE(GetRmsNormMaxMinTmpSize(ShapeOf({6, 64}), 2, sizes.most, sizes.least));
    CHECK_FALSE(GetDeepNormMaxMinTmpSize(ShapeOf({1, 1, 2048}), 4, false, false, sizes.most, sizes.least));
    CHECK_FALSE(TopKTilingFunc(ThePlatform(), 48, 1, 4, 4, false, TopKMode::TOPK_NORMAL, true, topK));
    CHECK_FALSE(TopKTilingFunc(ThePlatform(), 64, 1, 4, 4, false, TopKMode::TOPK_NSMALL, true, topK));
    CHECK_THROWS_WITH(GetSoftMaxMinTmpSize(ShapeOf({-1, 8}), 4, false),
                      Says("GetSoftMaxMinTmpSize: the shape [-1, 8] has a negative"));
    CHECK_THROWS_WITH(GetSoftMaxMinTmpSize(shape, 0, false), Says("the size of an element is 0"));
    CHECK_THROWS_WITH(GetPadMaxMinTmpSize(shape, 4, sizes.most, sizes.least), Says("must have 2 extents"));
    CHECK_THROWS_WITH(GetGroupNormMaxMinTmpSize(ShapeOf({1, 6, 2, 2}), 4, false, 4, sizes.most, sizes.least),
                      Says("4 groups do not divide 6 channels"));
    CHECK_THROWS_AS(GetTransposeMaxMinTmpSize(shape, 2, 13, sizes.most, sizes.least), UsageError);
}

TEST_CASE("a reduction of one axis gets the scratch of one row", "[rows]") {
    Sizes vector;
    Sizes row;
    GetReduceSumMaxMinTmpSize(ShapeOf({1000}), ge::DT_FLOAT, ReducePattern::R, true, false, vector.most, vector.least);
    GetReduceSumMaxMinTmpSize(ShapeOf({1, 1000}), ge::DT_FLOAT, ReducePattern::AR, true, false, row.most, row.least);
    CHECK(vector.least == 2048);
    CHECK(row.least == 2048);
}

TEST_CASE("Sort's scratch holds a list of all its entries", "[rows]") {
    CHECK(GetSortTmpSize(ThePlatform(), 128, 2) == GetSortLen<half>(128) * sizeof(half));
    CHECK(GetSortTmpSize(ThePlatform(), 100, 4) == GetSortLen<float>(128) * sizeof(float));
    Sizes sizes;
    GetSortMaxMinTmpSize(ShapeOf({100}), ge::DT_FLOAT, ge::DT_UINT32, false, {}, sizes.most, sizes.least);
    CHECK(sizes.least >= GetSortTmpSize(ThePlatform(), 100, 4));
}

}  // namespace
}  // namespace cubegroup::test
