#include <algorithm>
#include <numeric>

#include "support/catch.h"
#include "vector/ub_image.h"

namespace cubegroup::test {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;

template <class T>
void CheckCompareAndSelect(const UbImage& image) {
    constexpr uint32_t kCount = 1024;
    constexpr uint32_t kLanes = 256 / sizeof(T);
    std::mt19937 engine(4);
    T* a = image.Part<T>(1);
    T* b = image.Part<T>(2);
    for (const CMPMODE mode : {CMPMODE::LT, CMPMODE::GT, CMPMODE::EQ, CMPMODE::LE, CMPMODE::GE, CMPMODE::NE}) {
        for (T* values : {a, b}) {
            std::generate_n(values, kCount, [&] { return static_cast<T>(static_cast<int>(engine() % 5) - 2); });
        }
        std::fill_n(image.Part<T>(0), 3 * kCount, static_cast<T>(9));
        image.Run<T>(
            [](auto d, auto x, auto y, CMPMODE test) {
                const auto bits = x[kCount].template ReinterpretCast<uint8_t>();
                AscendC::Compare(bits, x, y, test, kCount);
                AscendC::Select(d, bits, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, kCount - 3);
                AscendC::Select(d[kCount], bits, x, y, SELMODE::VSEL_CMPMASK_SPR, kLanes - 1, kCount / kLanes, {});
                AscendC::CompareScalar(bits[256], x, 1, test, kLanes, kCount / kLanes, {});
                AscendC::Select(d[2 * kCount], bits[256], x, 7, SELMODE::VSEL_TENSOR_SCALAR_MODE, kCount);
            },
            mode);
        const auto holds = [mode](float x, float y) {
            return std::array{x<y, x> y, x == y, x <= y, x >= y, x != y}.at(static_cast<size_t>(mode));
        };
        std::vector<T> expected(3 * kCount, T(9));
        std::vector<uint8_t> bits(kCount / 8);
        for (size_t index = 0; index < kCount; ++index) {
            const size_t lane = index % kLanes;
            bits[index / 8] |= static_cast<uint8_t>(holds(a[index], b[index]) << index % 8);
            if (index < kCount - 3) {
                expected[index] = (holds(a[index], b[index]) ? a : b)[index];
            }
            if (lane < kLanes - 1) {
                expected[kCount + index] = (holds(a[lane], b[lane]) ? a : b)[index];
            }
            expected[2 * kCount + index] = holds(a[index], 1) ? a[index] : T(7);
        }
        INFO(sizeof(T) << "-byte elements, mode " << static_cast<int>(mode));
        RequireElements(reinterpret_cast<uint8_t*>(a + kCount), bits);
        RequireElements(image.Part<T>(0), expected);
    }
}

TEST_CASE("Compare writes a bit for each element, and Select follows them in its three modes", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckCompareAndSelect<half>(image);
    CheckCompareAndSelect<float>(image);
}

TEST_CASE("the compare register holds bits, their address or a scalar for Select", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::mt19937 engine(2);
    image.Randomise<float>(1, engine);
    image.Randomise<float>(2, engine);
    image.Run<float>([](auto d, auto x, auto y) {
        using namespace AscendC;
        const auto bits = d[1024].template ReinterpretCast<uint8_t>();
        const auto held = d[2048].template ReinterpretCast<uint32_t>();
        Compare(x, y, CMPMODE::GT, 64, {});
        Select<float, SELMODE::VSEL_CMPMASK_SPR>(d, x, y, 1, {});
        GetCmpMask(bits);
        Duplicate(held, static_cast<uint32_t>(bits.GetPhyAddr()), 8);
        SetCmpMask(held);
        Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(d[64], y, x, 1, {});
        Duplicate(held, std::bit_cast<uint32_t>(2.5F), 8);
        SetCmpMask(held);
        Select(d[128], bits, x, 1, {});
        Duplicate(held, uint32_t{1024 * sizeof(float)}, 8);  // The same bits, by their address on the chip.
        SetCmpMask(held);
        Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(d[192], x, y, 1, {});
    });
    std::vector<float> expected(256);
    for (size_t lane = 0; lane < 64; ++lane) {
        const float x = image.Part<float>(1)[lane];
        const float y = image.Part<float>(2)[lane];
        expected[lane] = expected[192 + lane] = std::max(x, y);
        expected[64 + lane] = std::min(x, y);
        expected[128 + lane] = x > y ? x : 2.5F;
    }
    RequireElements(image.Part<float>(0), expected);
}

TEST_CASE("reductions over everything, repeats, blocks and pairs", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    auto* a = image.Part<float>(1);
    std::mt19937 engine(6);
    std::generate_n(a, 1000, [&] { return static_cast<float>(engine() % 200) - 100; });
    a[700] = a[900] = 500;
    image.Run<float>([](auto d, auto x, auto scratch) {
        using namespace AscendC;
        const TPipe pipe;
        ReduceSum(d, x, scratch, 1000);
        d.SetValue(1, GetAccVal<float>());
        ReduceSum(d[8], x, scratch, 10, 3, 16);
        ReduceMax(d[16], x, scratch, 1000, true);
        ReduceMin(d[24], x, scratch, 1000);
        ReduceRepeat<ReduceType::SUM, float>(d[32], x, 50, 3, 2, 1, 8);
        WholeReduceMax(d[40], x[640], 64, 2, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE);
        GetReduceMaxMinCount(d(2), d(3));
        RepeatReduceSum(d[4], x, 2, 5, 0, 1, 2, 1);
        BlockReduceSum(d[48], x, 2, 20, 1, 1, 8);
        PairReduceSum(d[64], x, 1, 64, 1, 1, 8);
    });
    const auto sum = [a](size_t first, size_t count) { return std::accumulate(a + first, a + first + count, 0.0F); };
    const float* d = image.Part<float>(0);
    CHECK(d[0] == sum(0, 1000));
    CHECK(d[1] == d[0]);
    CHECK(std::pair(d[2], std::bit_cast<uint32_t>(d[3])) == std::pair(500.0F, 60U));
    CHECK(std::vector(d + 4, d + 7) == std::vector<float>{sum(0, 5), 0, sum(8, 5)});
    CHECK(d[8] == sum(0, 10) + sum(128, 10) + sum(256, 10));
    CHECK(std::pair(d[16], std::bit_cast<uint32_t>(d[17])) == std::pair(500.0F, 700U));
    CHECK(std::pair(d[24], d[25]) == std::pair(*std::min_element(a, a + 1000), 0.0F));
    CHECK(std::vector(d + 32, d + 37) == std::vector<float>{sum(0, 50), 0, sum(64, 50), 0, sum(128, 50)});
    CHECK(std::pair(std::bit_cast<uint32_t>(d[40]), d[41]) == std::pair(60U, 500.0F));
    CHECK(d[43] == *std::max_element(a + 704, a + 768));
    CHECK(std::vector(d + 49, d + 52) == std::vector<float>{sum(8, 8), sum(16, 4), 0});
    CHECK(d[56] == sum(64, 8));
    CHECK(d[95] == sum(62, 2));
}

TEST_CASE("a sum of halves is rounded at each level of its tree", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    // (2048 + 1) + (1 + 0) stays 2048, and (2048 + 0) + (1 + 1) does not.
    std::copy_n(std::array<half, 3>{2048, 1, 1}.begin(), 3, image.Part<half>(1));
    std::copy_n(std::array<half, 4>{2048, 0, 1, 1}.begin(), 4, image.Part<half>(1) + 128);
    image.Run<half>([](auto d, auto x, auto /*unused*/) { AscendC::WholeReduceSum(d, x, 128, 2, 1, 1, 8); });
    CHECK(std::vector<float>(image.Part<half>(0), image.Part<half>(0) + 2) == std::vector<float>{2048, 2050});
}

}  // namespace
}  // namespace cubegroup::test
