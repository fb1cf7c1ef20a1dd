#include "maths/maths_tools.h"

namespace cubegroup::test {
namespace {

TEST_CASE("the host's range of scratch agrees with its factors", "[maths][plain]") {
    using namespace AscendC;
    using RangeFunction = void (*)(const TensorShape&, uint32_t, bool, uint32_t&, uint32_t&);
    using FactorFunction = void (*)(uint32_t, uint32_t&, uint32_t&);
    const std::vector<std::pair<RangeFunction, FactorFunction>> functions{
        {GetTanhMaxMinTmpSize, GetTanhTmpBufferFactorSize},
        {GetSinMaxMinTmpSize, GetSinTmpBufferFactorSize},
        {GetLogMaxMinTmpSize, GetLogTmpBufferFactorSize},
        {GetClampMaxMinTmpSize, GetClampTmpBufferFactorSize},
        {[](const TensorShape& shape, uint32_t typeSize, bool reuses, uint32_t& most, uint32_t& least) {
             GetPowerMaxMinTmpSize(shape, TensorShape({1}), false, typeSize, reuses, most, least);
         },
         [](uint32_t typeSize, uint32_t& copies, uint32_t& extra) {
             GetPowerTmpBufferFactorSize(true, false, false, typeSize, copies, extra);
         }},
    };
    for (const auto& [getRange, getFactors] : functions) {
        for (const uint32_t typeSize : {2U, 4U}) {
            uint32_t copies = 0;
            uint32_t extra = 0;
            uint32_t most = 0;
            uint32_t least = 0;
            getFactors(typeSize, copies, extra);
            getRange(TensorShape({8, 512}), typeSize, false, most, least);
            CHECK(most == copies * 8 * 512 * typeSize + extra);
            CHECK(least == copies * 256 + extra);
            for (const int64_t extent : {-1, 0, 3}) {
                getRange(TensorShape({extent}), typeSize, false, most, least);
                CHECK(most == least);
            }
            getRange(TensorShape({1 << 20, 1 << 20}), typeSize, false, most, least);
            CHECK(most == (copies == 0 ? 0 : UINT32_MAX));
        }
    }
}

TEST_CASE("the host asks for less scratch where the chip needs less", "[maths][plain]") {
    using namespace AscendC;
    const TensorShape shape({32, 64});
    uint32_t most = 0;
    uint32_t least = 0;
    uint32_t withReuse = 0;
    REQUIRE(GetExpMaxMinTmpSize(shape, sizeof(float), true, withReuse, least));
    REQUIRE(GetExpMaxMinTmpSize(shape, sizeof(float), false, most, least));
    CHECK(most - withReuse == size_t{32} * 64 * sizeof(float));
    CHECK_FALSE(GetExpMaxMinTmpSize(shape, 1, false, most, least));

    const TensorShape scales({1, 64});
    CHECK(GetAscendAntiQuantMaxTmpSize(shape, scales, false, ge::DT_INT8, ge::DT_FLOAT16) == 0);
    CHECK(GetAscendAntiQuantMinTmpSize(shape, scales, false, ge::DT_INT8, ge::DT_BF16) > 0);
}

}  // namespace
}  // namespace cubegroup::test
