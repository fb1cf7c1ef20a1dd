#include <numeric>

#include "c_api/asc_simd.h"
#include "support/catch.h"
#include "support/twins.h"

namespace cubegroup::test {
namespace {

TEST_CASE("a kernel in the C API copies, computes, adds atomically and synchronises", "[c_api]") {
    Device device = MakeDevice(2, 4);
    const auto in = device.Allocate<int32_t>(4 * 64);
    const auto out = device.Allocate<int32_t>(4 * 64);
    std::iota(in.begin(), in.end(), 0);
    device.Launch(
        [](int32_t* x, int32_t* sums) {
            if ASCEND_IS_AIC {
                return;
            }
            asc_init();
            alignas(32) __ubuf__ int32_t tile[64];
            const int64_t core = asc_get_block_idx() * asc_get_sub_block_num() + asc_get_sub_block_id();
            asc_copy_gm2ub(tile, x + 64 * core, sizeof(tile));
            asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID0);
            asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0);
            asc_mul_scalar_sync(tile, tile, 2, 64);
            asc_set_atomic_add_int32();
            asc_copy_ub2gm_align(sums, tile, 63 * sizeof(int32_t));
            asc_set_atomic_none();
            asc_sync_inter_arrive(PIPE_MTE3, 0);
            asc_sync_inter_wait(PIPE_S, 0);
            if (core == 3) {
                asc_copy_gm2ub_sync(tile, sums, sizeof(tile));
                asc_copy_ub2gm(sums + 64, tile, 2, 4, 0, 4);
                sums[255] = static_cast<int32_t>(asc_get_block_num());
                asc_dcci_single(sums + 255);
            }
        },
        in.data(), out.data());
    for (size_t index = 0; index < 64; ++index) {
        REQUIRE(out[index] == (index < 63 ? static_cast<int32_t>(8 * index + 768) : 0));
        REQUIRE(out[64 + index + index / 32 * 32] == out[index]);
    }
    CHECK(out[255] == 2);
}

TEST_CASE("a null pointer or a bad count in the C API is named", "[c_api]") {
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            alignas(32) float tile[64] = {};
            if ASCEND_IS_AIV {
                asc_abs(tile, faulty ? nullptr : tile, 64);  // reported
            }
        },
        {"invalid-operand", {"asc_abs", "null"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            alignas(32) float tile[64] = {};
            if (faulty) {
                asc_add_scalar(nullptr, tile, 0.5F, 64);  // reported
            }
        },
        {"invalid-operand", {"asc_add_scalar", "null"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            alignas(32) float tile[64] = {};
            if ASCEND_IS_AIV {
                asc_relu(tile, tile, faulty ? UINT32_MAX : 0);  // reported
            }
        },
        {"invalid-operand", {"count of -1"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            alignas(32) float tile[64] = {};
            if ASCEND_IS_AIV {
                asc_relu(tile, tile, faulty ? 65 : 64);  // reported
            }
        },
        {"out-of-bounds"});
}

}  // namespace
}  // namespace cubegroup::test
