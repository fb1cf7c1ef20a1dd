// The C API's compares, reductions, gathers, transposes and sorts.
#include <numeric>

#include "c_api/raw_ub.h"

namespace cubegroup::test {
namespace {

/// Both sources hold whole numbers from -4 to 4, so that many are equal and every sum is exact.
struct SmallFloats {
    SmallFloats() {
        std::mt19937 engine(5);
        std::generate(image.Part<float>(1), image.Part<float>(3), [&] { return static_cast<float>(engine() % 9) - 4; });
    }

    Device device = MakeDevice(1, 1);
    UbImage image{device};
    float* result = image.Part<float>(0);
    float* first = image.Part<float>(1);
    float* second = image.Part<float>(2);
};

TEST_CASE_METHOD(SmallFloats, "the C API compares into a tensor or the register, and selects", "[c_api]") {
    RunOnPointers<float>(image, [](float* d, float* a, float* b) {
        auto* bits = reinterpret_cast<uint8_t*>(d + 256);
        asc_lt(bits, a, b, 2, 1, 1, 1, 8, 8, 8);
        asc_ge_scalar(bits + 32, a, 1, 2, 1, 1, 8, 8);
        asc_ne_sync(a, b, 1, 1, 1, 1, 8, 8, 8);
        asc_get_cmp_mask(bits + 64);
        asc_sync();
        asc_set_cmp_mask(bits);
        asc_select(d, a, b, 64);
    });
    const auto* bits = reinterpret_cast<const uint8_t*>(result + 256);
    const auto bitAt = [bits](size_t index) { return (bits[index / 8] >> index % 8 & 1) != 0; };
    for (size_t index = 0; index < 128; ++index) {
        INFO("element " << index);
        REQUIRE(bitAt(index) == (first[index] < second[index]));
        REQUIRE(bitAt(256 + index) == (first[index] >= 1));
        REQUIRE(bitAt(512 + index % 64) == (first[index % 64] != second[index % 64]));
        REQUIRE(result[index] == (index < 64 ? std::min(first[index], second[index]) : 0));
    }
}

TEST_CASE_METHOD(SmallFloats, "the C API reduces pairs, blocks and repeats", "[c_api]") {
    first[100] = 9;
    RunOnPointers<float>(image, [](float* d, float* a, float* /*b*/) {
        asc_pair_reduce_sum(d, a, 2, 1, 1, 8);
        asc_datablock_reduce_min(d + 64, a, 2, 1, 1, 8);
        asc_repeat_reduce_max_index_value(d + 96, a, 2, 2, 1, 8);
        asc_sync();
        uint32_t index = 0;
        asc_get_reduce_max_cnt(d[120], index);
        d[121] = static_cast<float>(index);
        asc_repeat_reduce_sum_sync(d + 112, a, 100);
        d[122] = std::bit_cast<float>(static_cast<uint32_t>(asc_get_acc_val()));
    });
    const auto sum = [this](size_t from, size_t to) { return std::accumulate(first + from, first + to, 0.0F); };
    RequireElements(result, Tabulate<float>(64, [&](size_t pair) { return sum(2 * pair, 2 * pair + 2); }));
    RequireElements(result + 64, Tabulate<float>(16, [&](size_t block) {
                        return *std::min_element(first + 8 * block, first + 8 * block + 8);
                    }));
    CHECK(std::bit_cast<uint32_t>(result[96]) == std::max_element(first, first + 64) - first);
    CHECK(std::bit_cast<uint32_t>(result[100]) == 36);
    CHECK(result[101] == 9);
    RequireElements(result + 112, {sum(0, 64), sum(64, 100), 0});
    RequireElements(result + 120, {9, 100, sum(0, 100)});
}

TEST_CASE("the C API gathers, packs, spreads and transposes", "[c_api]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::iota(image.Part<uint16_t>(1), image.Part<uint16_t>(2), 0);
    std::ranges::copy(Tabulate<uint32_t>(128, [](size_t index) { return 32 * (index * 7 % 50); }),
                      image.Part<uint32_t>(2));
    std::fill_n(image.Part<uint16_t>(2) + 256, 8, 0x0101);
    RunOnPointers<uint16_t>(image, [](uint16_t* d, uint16_t* a, uint16_t* b) {
        auto* offsets = reinterpret_cast<uint32_t*>(b);
        asc_gather_datablock(d + 256, a, offsets, 16, 2, 1);
        asc_brcb(d + 512, a + 16, 1, 8, 1);
        asc_transpose(d + 768, a);
        uint16_t* targets[16];
        uint16_t* sources[16];
        for (size_t row = 0; row < 16; ++row) {
            targets[row] = d + 1024 + 16 * row;
            sources[row] = a + 64 * row;
        }
        asc_set_va_reg(VA0, targets);
        asc_set_va_reg(VA1, targets + 8);
        asc_set_va_reg(VA2, sources);
        asc_set_va_reg(VA3, sources + 8);
        asc_transto5hd_b16(VA0, VA2, 2, 16, 1);
        asc_reduce(d + 1536, a, b, 2, 1, 4, 8, 0);
        asc_squeeze(d + 1664, a, b + 256, 2, 1, 1, 1, 8, 8, 0);
        asc_reduce_sync(d + 1792, a, b + 256, 20);
        d[2000] = static_cast<uint16_t>(asc_get_rsvd_count());
        asc_gather(d, a, offsets, 100);
        asc_copy(d + 1920, a + 16, 5);
    });
    const auto require = [&](size_t first, size_t count, size_t (*value)(size_t)) {
        INFO("from element " << first);
        RequireElements(image.Part<uint16_t>(0) + first, Tabulate<uint16_t>(count, value));
    };
    require(0, 128, [](size_t at) { return at < 100 ? 16 * (at * 7 % 50) : 0; });
    require(256, 256, [](size_t at) { return at % 32 < 16 ? 16 * (at / 32 * 7 % 50) + at % 32 : 0; });
    require(512, 128, [](size_t at) { return 16 + at / 16; });
    require(768, 256, [](size_t at) { return at % 16 * 16 + at / 16; });
    require(1024, 512, [](size_t at) { return at % 16 * 64 + at / 16; });
    require(1536, 64, [](size_t at) { return 4 * at + 1; });
    require(1664, 32, [](size_t at) { return 8 * at; });
    require(1792, 4, [](size_t at) { return at < 3 ? 8 * at : 0; });
    require(1920, 6, [](size_t at) { return at < 5 ? 16 + at : 0; });
    CHECK(image.Part<uint16_t>(0)[2000] == 3);
}

TEST_CASE_METHOD(SmallFloats, "the C API and the intrinsics sort and merge", "[c_api]") {
    std::iota(image.Part<uint32_t>(2), image.Part<uint32_t>(2) + 96, 0);
    RunOnPointers<float>(image, [](float* d, float* a, float* b) {
        float* runs = d + 1024;
        asc_bitsort_sync(runs, a, reinterpret_cast<uint32_t*>(b), 3);
        float* lists[4] = {runs, runs + 64, runs + 128, nullptr};
        asc_mrgsort4(d, lists, 1, 32, 32, 32, 0, false, 7);
        vmrgsort4(d + 256, lists, 0x0020'0020'0020, 0x701);
        asc_mrgsort4_sync(d + 512, lists, 1, 32, 1, 0, 0, true, 3);
        asc_get_vms4_sr(reinterpret_cast<uint16_t*>(d + 768));
    });
    std::vector<uint32_t> order = Tabulate<uint32_t>(96, std::identity());
    std::ranges::stable_sort(order, std::greater(), [this](uint32_t index) { return first[index]; });
    const auto entries = Tabulate<uint32_t>(192, [&](size_t word) {
        return word % 2 == 0 ? std::bit_cast<uint32_t>(first[order[word / 2]]) : order[word / 2];
    });
    RequireElements(image.Part<uint32_t>(0), entries);
    RequireElements(image.Part<uint32_t>(0) + 256, entries);
    CHECK(reinterpret_cast<const uint16_t*>(result + 768)[1] == 1);
}

}  // namespace
}  // namespace cubegroup::test
