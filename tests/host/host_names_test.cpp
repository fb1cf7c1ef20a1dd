#include <array>
#include <string>

#include "opdev/bfloat16.h"
#include "opdev/fp16_t.h"
#include "securec.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

TEST_CASE("the host's 16-bit floats have the chip's bits", "[host]") {
    static_assert(sizeof(op::fp16_t) == 2 && sizeof(op::bfloat16) == 2);
    op::fp16_t value(uint16_t{0x3c00});
    CHECK(value.toFloat() == 1);
    value = uint16_t{3};
    CHECK(value.val == 0x4200);
    CHECK((op::fp16_t(2048) + op::fp16_t(1.0F)).val == 0x6800);
    value *= 0.5F;
    CHECK(op::bfloat16(value).value == 0x3fc0);
    CHECK(op::fp16_t(op::bfloat16(257)).toFloat() == 256);
    const op::fp16_t infinite(1'000'000);
    CHECK(infinite.val == 0x7c00);
    CHECK((infinite / infinite).toFloat() == 1);
    CHECK((infinite * op::fp16_t(-0.25F)).toFloat() == -16384);
}

TEST_CASE("the bounds-checked string functions refuse what does not fit", "[host]") {
    char text[6] = "x";
    CHECK(strcat_s(text, sizeof(text), "abcd") == EOK);
    CHECK(std::string(text) == "xabcd");
    CHECK(strcpy_s(text, sizeof(text), "abcdef") == ERANGE);
    CHECK(text[0] == '\0');
    CHECK(sprintf_s(text, sizeof(text), "%d", 12345) == 5);
    CHECK(sprintf_s(text, sizeof(text), "%d", 123456) == -1);
    CHECK(text[0] == '\0');
    CHECK(snprintf_s(text, sizeof(text), 3, "%d", 123456) == -1);
    CHECK(std::string(text) == "123");

    long number = 0;
    CHECK(sscanf_s("v8.1/x 50% 42", "v%9[^/]/%*s %*d%% %ld", text, 6, &number) == 2);
    CHECK(std::string(text) == "8.1");
    CHECK(number == 42);
    CHECK(sscanf_s("toolong", "%s", text, 6) == 0);
    CHECK(sscanf_s("", "%ld", &number) == -1);
}

}  // namespace
}  // namespace cubegroup::test
