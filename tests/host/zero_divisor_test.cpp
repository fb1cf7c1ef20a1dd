#include "support/catch.h"
#include "support/devices.h"

#ifdef __x86_64__
namespace cubegroup::test {
namespace {

__attribute__((no_sanitize("undefined"))) void DivideByZeroes(int64_t* words) {
    if ASCEND_IS_AIV {
        const volatile uint32_t narrowZero = 0;
        words[1] = static_cast<uint32_t>(words[0]) % narrowZero;
        words[2] = words[0] / words[7];
        words[3] = 5;
        CleanLine(words);
    }
}

TEST_CASE("a core goes on after an integer division by zero, and warns", "[host][plain]") {
    Device device = MakeDevice(1, 1);
    const auto words = device.Allocate<int64_t>(8);
    words[0] = 42;
    const std::vector<Report> warnings = device.Launch(DivideByZeroes, words.data()).warnings;
    CHECK(std::vector(words.begin(), words.begin() + 4) == std::vector<int64_t>{42, 42, -1, 5});
    REQUIRE(!warnings.empty());
    CHECK_THAT(warnings[0].message, Says("divides an integer by zero"));
}

}  // namespace
}  // namespace cubegroup::test
#endif
