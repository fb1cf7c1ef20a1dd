#include "cubegroup/base/half.h"

#include <cmath>

#include "support/catch.h"

namespace cubegroup::test {
namespace {

/// From the definition of the format, in double.
double ValueOfBits(uint32_t bits, int fractionBits) {
    const int bias = (1 << (14 - fractionBits)) - 1;
    const int field = static_cast<int>(bits >> fractionBits);
    const double fraction = bits & ((1U << fractionBits) - 1);
    return std::ldexp(field == 0 ? fraction : fraction + (1 << fractionBits), std::max(field, 1) - bias - fractionBits);
}

/// Every finite value converts exactly, and the points around each midpoint round as they should.
template <class Narrow>
void CheckEveryValue(int fractionBits) {
    const uint32_t infinity = 0x7fffU >> fractionBits << fractionBits;
    int wrong = 0;
    for (uint32_t bits = 0; bits < infinity; ++bits) {
        const double value = ValueOfBits(bits, fractionBits);
        const double middle = (value + ValueOfBits(bits + 1, fractionBits)) / 2;
        wrong += static_cast<float>(Narrow::FromBits(static_cast<uint16_t>(bits))) != value;
        wrong += Narrow(-value).Bits() != (bits | 0x8000);
        wrong += Narrow(std::nextafter(middle, 0.0)).Bits() != bits;
        wrong += Narrow(middle).Bits() != bits + bits % 2;
        wrong += Narrow(std::nextafter(middle, HUGE_VAL)).Bits() != bits + 1;
    }
    CHECK(wrong == 0);
    CHECK(std::isinf(static_cast<float>(Narrow(HUGE_VAL))));
    CHECK(std::isnan(static_cast<float>(Narrow(NAN))));
}

static_assert(std::numeric_limits<half>::max() == 65504 && std::numeric_limits<half>::lowest() == -65504 &&
              std::numeric_limits<half>::min() == 0x1p-14F && std::numeric_limits<half>::epsilon() == 0x1p-10F);
static_assert(std::numeric_limits<bfloat16_t>::max() == 0x1.fep127F && std::is_trivially_copyable_v<half>);

TEST_CASE("half and bfloat16_t round once, to nearest even", "[base]") {
    CheckEveryValue<half>(10);
    CheckEveryValue<bfloat16_t>(7);
}

TEST_CASE("arithmetic on half stays in half", "[base]") {
    CHECK(static_cast<float>(half(2048) + half(1)) == 2048);
    CHECK(half(2048) + 1.0F == 2049);
    CHECK(static_cast<float>(half(-2051)) == -2052);
}

}  // namespace
}  // namespace cubegroup::test
