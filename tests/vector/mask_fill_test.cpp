#include <numeric>

#include "c_api/asc_simd.h"
#include "support/catch.h"
#include "vector/ub_image.h"

namespace cubegroup::test {
namespace {

using Floats = AscendC::LocalTensor<float>;

/// Sets to 1 the elements that the mask register covers, in one repeat unless it counts.
void MarkByRegister(const Floats& d) {
    AscendC::Duplicate<float, false>(d, 1, AscendC::MASK_PLACEHOLDER, 1, 1, 8);
}

void Count(int32_t elements) {
    AscendC::SetMaskCount();
    AscendC::SetVectorMask<float, AscendC::MaskMode::COUNTER>(elements);
}

struct MaskCase {
    const char* what;
    void (*calls)(Floats d, Floats a, Floats b);
    int onesOn2201;
    int onesOn3510 = onesOn2201;
};

std::vector<MaskCase> MaskCases() {
    using namespace AscendC;
    return {
        {"counter mode",
         [](Floats d, Floats, Floats) {
             Count(200);
             MarkByRegister(d);
         },
         200},
        {"bits",
         [](Floats d, Floats, Floats) {
             SetVectorMask<float>(0, 0b1101);
             MarkByRegister(d);
         },
         3},
        {"a count form restores the register",
         [](Floats d, Floats a, Floats) {
             Count(200);
             Abs(a, a, 5);
             MarkByRegister(d);
         },
         64},
        {"Compare leaves it alone",
         [](Floats d, Floats a, Floats b) {
             Count(200);
             Compare(b.ReinterpretCast<uint8_t>(), a, a, CMPMODE::EQ, 64);
             MarkByRegister(d);
         },
         200, 64},
        {"Brcb keeps the mode",
         [](Floats d, Floats a, Floats b) {
             SetMaskCount();
             Brcb(b, a, 1, {});
             SetVectorMask<float, MaskMode::COUNTER>(200);
             MarkByRegister(d);
         },
         200},
        {"a C call leaves its count as bits",
         [](Floats d, Floats a, Floats) {
             asc_duplicate(reinterpret_cast<uint32_t*>(a.GetPhyAddr()), 0, 5);
             MarkByRegister(d);
         },
         2, 64},
        {"a number in counter mode becomes bits",
         [](Floats d, Floats a, Floats) {
             SetMaskCount();
             Exp(d, a, 5, 1, {});
         },
         31, 5},
        {"a mask above the lanes is a whole repeat", [](Floats d, Floats a, Floats) { Exp(d, a, 128, 1, {}); }, 64},
        {"isSetMask of a count form",
         [](Floats d, Floats a, Floats) {
             Count(200);
             Adds<float, false>(d, a, 1, 7);
         },
         200, 7},
        {"Select ignores isSetMask",
         [](Floats d, Floats a, Floats b) {
             SetVectorMask<float>(3);
             Select<float, float, false>(d, b, a, 1, SELMODE::VSEL_TENSOR_SCALAR_MODE, 10, 1, {});
         },
         10},
        {"Select of two tensors in the scalar mode",
         [](Floats d, Floats a, Floats b) {
             Exp(a, a, 64);
             Select(d, b, a, a, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
         },
         0},
        {"int32_t is compared for equality",
         [](Floats d, Floats a, Floats b) {
             Compares(b.ReinterpretCast<uint8_t>(), a.ReinterpretCast<int32_t>(), 1, CMPMODE::LT, 64);
             Select(d, b, a, 1.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
         },
         64, 0},
    };
}

TEST_CASE("what each call does with the mask register, on each architecture", "[vector]") {
    for (const Arch arch : {Arch::Ascend910B, Arch::Ascend950}) {
        Device device = MakeDevice(1, 1, {.arch = arch});
        const UbImage image(device);
        for (const MaskCase& row : MaskCases()) {
            INFO(row.what << ", on arch " << static_cast<int>(arch));
            image.Clear();
            image.Run<float>(row.calls);
            CHECK(std::count(image.Part<float>(0), image.Part<float>(1), 1.0F) ==
                  (arch == Arch::Ascend910B ? row.onesOn2201 : row.onesOn3510));
        }
    }
}

/// What `calls` should leave in element `index` of a zeroed destination, when element i of the source is i.
struct FillCase {
    const char* what;
    void (*calls)(Floats d, Floats a, Floats b);
    int (*element)(int index);
};

std::vector<FillCase> FillCases() {
    using namespace AscendC;
    return {
        {"Copy",
         [](Floats d, Floats a, Floats) {
             Copy(d, a, 64, 2, {1, 2, 8, 16});
         },
         [](int index) { return index < 128 ? index + index / 8 * 8 : 0; }},
        {"Copy's default block strides are 0", [](Floats d, Floats a, Floats) { Copy(d, a[8], 64, 1, {}); },
         [](int index) { return index < 8 ? index + 8 : 0; }},
        {"Copy counts each repeat",
         [](Floats d, Floats a, Floats) {
             Count(80);
             Copy<float, false>(d, a, MASK_PLACEHOLDER, 2, {1, 2, 10, 1});
         },
         [](int index) { return index < 160 ? index / 80 * 8 + index % 80 + index % 80 / 8 * 8 : 0; }},
        {"Brcb",
         [](Floats d, Floats a, Floats) {
             Brcb(d, a, 2, {2, 1});
         },
         [](int index) { return index < 128 ? index / 8 % 2 * 8 + index / 16 : 0; }},
        {"CreateVecIndex", [](Floats d, Floats, Floats) { CreateVecIndex(d, 3.0F, 100); },
         [](int index) { return index < 100 ? index + 3 : 0; }},
        {"CreateVecIndex with a mask", [](Floats d, Floats, Floats) { CreateVecIndex(d, 3.0F, 10, 2, 1, 2); },
         [](int index) { return index < 32 && index % 16 < 10 ? index / 16 * 64 + index % 16 + 3 : 0; }},
        {"a progression fills its last block", [](Floats d, Floats, Floats) { ArithProgression(d, 1.0F, 2.0F, 12); },
         [](int index) { return index < 16 ? 2 * index + 1 : 0; }},
        {"unless that is its first", [](Floats d, Floats, Floats) { Arange(d, 1.0F, 2.0F, 5); },
         [](int index) { return index < 5 ? 2 * index + 1 : 0; }},
    };
}

TEST_CASE("copies, broadcasts and progressions", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    for (const FillCase& row : FillCases()) {
        INFO(row.what);
        image.Clear();
        std::iota(image.Part<float>(1), image.Part<float>(2), 0.0F);
        image.Run<float>(row.calls);
        std::vector<float> expected(512);
        std::generate(expected.begin(), expected.end(),
                      [&, index = 0]() mutable { return static_cast<float>(row.element(index++)); });
        RequireElements(image.Part<float>(0), expected);
    }
}

TEST_CASE("a progression in half rounds at each step", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    // 2048 + 16 * 0.0625 is a tie, which goes back to 2048. A repeat's step of 8 is exact.
    image.Run<half>([](auto d, auto /*a*/, auto /*b*/) { AscendC::Arange<half>(d, 2048, 0.0625, 256); });
    std::vector<half> expected(256, 2048);
    std::fill(expected.begin() + 128, expected.end(), 2056);
    RequireElements(image.Part<half>(0), expected);
}

TEST_CASE("a reduction leaves junk in as much of its scratch as the chip uses", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::iota(image.Part<float>(1), image.Part<float>(2), 0.0F);
    image.Run<float>([](Floats d, Floats a, Floats scratch) {
        const AscendC::TPipe pipe;
        AscendC::ReduceSum(d, a, scratch[8], 128);
        AscendC::ReduceMax(scratch, a, scratch, 128);
        AscendC::ReduceSum(d, a, scratch[16], 64, 2, 8);
    });
    RequireElements<float>(image.Part<float>(2), {127, NAN, NAN, NAN, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, NAN, NAN, 0});
}

}  // namespace
}  // namespace cubegroup::test
