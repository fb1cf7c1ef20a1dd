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
        int wrong = 0;
        for (size_t index = 0; index < kCount; ++index) {
            const T* d = image.Part<T>(0) + index;
            const size_t lane = index % kLanes;
            wrong += (reinterpret_cast<uint8_t*>(a + kCount)[index / 8] >> index % 8 & 1) != holds(a[index], b[index]);
            wrong += d[0] != (index >= kCount - 3 ? T(9) : (holds(a[index], b[index]) ? a : b)[index]);
            wrong += d[kCount] != (lane == kLanes - 1 ? T(9) : (holds(a[lane], b[lane]) ? a : b)[index]);
            wrong += d[2 * kCount] != (holds(a[index], 1) ? a[index] : T(7));
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("Compare writes a bit for each element, and Select follows them in its three modes", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckCompareAndSelect<half>(image);
    CheckCompareAndSelect<float>(image);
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
        ReduceSum(d, x, scratch, 1000);
        ReduceSum(d[8], x, scratch, 10, 3, 16);
        ReduceMax(d[16], x, scratch, 1000, true);
        ReduceMin(d[24], x, scratch, 1000);
        ReduceRepeat<ReduceType::SUM, float>(d[32], x, 50, 3, 2, 1, 8);
        WholeReduceMax(d[40], x[640], 64, 2, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE);
        BlockReduceSum(d[48], x, 2, 20, 1, 1, 8);
        PairReduceSum(d[64], x, 1, 64, 1, 1, 8);
    });
    const auto sum = [a](size_t first, size_t count) { return std::accumulate(a + first, a + first + count, 0.0F); };
    const float* d = image.Part<float>(0);
    CHECK(d[0] == sum(0, 1000));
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
