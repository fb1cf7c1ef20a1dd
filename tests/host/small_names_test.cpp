#include "cubegroup/core/scalar.h"
#include "cubegroup/core/utilities.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

TEST_CASE("the scalar bit counts find a bit in each place", "[host]") {
    for (int place = 0; place < 63; ++place) {
        INFO("bit " << place);
        const uint64_t bit = uint64_t{1} << place;
        CHECK(AscendC::GetSFFValue<1>(bit | bit << 1) == place);
        CHECK(AscendC::ScalarGetSFFValue<0>(~bit) == place);
        CHECK(AscendC::GetBitCount<0>(bit - 1) == 64 - place);
        CHECK(AscendC::ScalarCountLeadingZero(bit) == 63 - place);
        CHECK(AscendC::CountBitsCntSameAsSignBit(static_cast<int64_t>(~bit)) == 62 - place);
    }
    CHECK(AscendC::GetSFFValue<1>(0) == -1);
    CHECK(AscendC::CountBitsCntSameAsSignBit(-1) == -1);
}

TEST_CASE("scalar casts round as their mode says", "[host]") {
    using enum AscendC::RoundMode;
    CHECK(AscendC::Cast<float, int32_t, CAST_RINT>(2.5F) == 2);
    CHECK(AscendC::Cast<float, int32_t, CAST_ROUND>(-2.5F) == -3);
    CHECK(AscendC::Cast<float, int32_t, CAST_FLOOR>(-2.25F) == -3);
    CHECK(AscendC::ScalarCast<float, int32_t, CAST_CEIL>(1e20F) == INT32_MAX);
    CHECK(AscendC::Cast<float, half, CAST_ODD>(2048.5F).Bits() == 0x6801);
    CHECK(AscendC::Cast(AscendC::Cast(257.0F)) == 256.0F);
    CHECK(AscendC::GetScalarBitcodeValue<uint32_t, float>(0x40400000) == 3.0F);
    CHECK(AscendC::GetScalarBitcodeValue(half(1)) == 0x3c00);
}

TEST_CASE("DivCeil and AlignUp wrap at 32 bits, as on the chip", "[host]") {
    constexpr int64_t kLarge = (int64_t{1} << 32) + 33;
    CHECK(AscendC::DivCeil(kLarge, 32) == 2);
    CHECK(AscendC::AlignUp(kLarge, 32) == 64);
    CHECK(AscendC::CeilAlign(kLarge, 32) == kLarge + 31);
}

}  // namespace
}  // namespace cubegroup::test
