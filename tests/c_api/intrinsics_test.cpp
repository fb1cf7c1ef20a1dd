#include <numeric>

#include "c_api/raw_ub.h"
#include "support/twins.h"
#include "utils/debug/asc_assert.h"

namespace cubegroup::test {
namespace {

constexpr size_t kSoftmaxRows = 8;
constexpr size_t kSoftmaxColumns = 50;

/// As older kernels are written: fixed places in UB, one of them a mere number, and a barrier between all calls.
void SoftmaxByIntrinsics(half* x, half* y) {
    auto* narrow = reinterpret_cast<half*>(get_imm(0));
    auto* wide = reinterpret_cast<float*>(uintptr_t{4096});
    auto* ofRow = reinterpret_cast<float*>(get_imm(8192));
    auto* spread = ofRow + 64;
    const auto barrier = [] { pipe_barrier(PIPE_ALL); };
    copy_gm_to_ubuf_align_b16(narrow, x, 0, kSoftmaxRows, 2 * kSoftmaxColumns, 0, 0, 0, 0);
    set_vector_mask(0, (uint64_t{1} << kSoftmaxColumns) - 1);
    barrier();
    vconv_f162f32(wide, narrow, kSoftmaxRows, 1, 1, 8, 4);
    barrier();
    vcmax(ofRow, wide, kSoftmaxRows, 1, 1, 8, ONLY_VALUE);
    barrier();
    vbrcb(spread, ofRow, 1, 8, 1);
    barrier();
    vsub(wide, wide, spread, kSoftmaxRows, 1, 1, 0, 8, 8, 1);
    barrier();
    vexp(wide, wide, kSoftmaxRows, 1, 1, 8, 8);
    barrier();
    vcadd(ofRow, wide, kSoftmaxRows, 1, 1, 8);
    barrier();
    vbrcb(spread, ofRow, 1, 8, 1);
    barrier();
    vdiv(wide, wide, spread, kSoftmaxRows, 1, 1, 0, 8, 8, 1);
    barrier();
    vconv_f322f16(static_cast<half*>(nullptr), wide, kSoftmaxRows, 1, 1, 4, 8);
    barrier();
    copy_ubuf_to_gm_align_b16(y, narrow, 0, kSoftmaxRows, 2 * kSoftmaxColumns, 0, 0, 0, 0);
}

TEST_CASE("a softmax in intrinsics agrees with one in double", "[c_api]") {
    Device device = MakeDevice(1, 1);
    const auto in = device.Allocate<half>(kSoftmaxRows * kSoftmaxColumns);
    const auto out = device.Allocate<half>(in.size());
    std::mt19937 engine(3);
    std::generate(in.begin(), in.end(), [&] { return static_cast<float>(engine() % 64) / 16; });
    device.Launch(SoftmaxByIntrinsics, in.data(), out.data());
    for (size_t index = 0; index < in.size(); ++index) {
        const half* row = in.data() + index / kSoftmaxColumns * kSoftmaxColumns;
        const double sum = std::accumulate(row, row + kSoftmaxColumns, 0.0,
                                           [](double total, half value) { return total + std::exp(double{value}); });
        INFO("element " << index);
        REQUIRE(std::abs(out[index] * sum / std::exp(double{in[index]}) - 1) < 1e-3);
    }
}

TEST_CASE("each elementwise intrinsic computes what its name says", "[c_api]") {
    struct Case {
        const char* name;
        void (*run)(float* d, float* a, float* b);
        float expected;  ///< From d = 2, a = 4 and b = -8, or the scalar 3.
    };
#define CUBEGROUP_OF_TWO(name) #name, [](float* d, float* a, float* b) { name(d, a, b, 1, 1, 1, 1, 8, 8, 8); }
#define CUBEGROUP_WITH_THREE(name) #name, [](float* d, float*, float* b) { name(d, b, 3, 1, 1, 1, 8, 8); }
#define CUBEGROUP_OF_ONE(name, source) \
#name, [](float* d, float* a, float* b) { name(d, std::array{a, b}[source], 1, 1, 1, 8, 8); }
    const std::vector<Case> cases{{CUBEGROUP_OF_TWO(vadd), -4},
                                  {CUBEGROUP_OF_TWO(vsub), 12},
                                  {CUBEGROUP_OF_TWO(vmul), -32},
                                  {CUBEGROUP_OF_TWO(vdiv), -0.5F},
                                  {CUBEGROUP_OF_TWO(vmax), 4},
                                  {CUBEGROUP_OF_TWO(vmin), -8},
                                  {CUBEGROUP_OF_TWO(vaddrelu), 0},
                                  {CUBEGROUP_OF_TWO(vsubrelu), 12},
                                  {CUBEGROUP_OF_TWO(vmla), -30},
                                  {CUBEGROUP_OF_TWO(vmadd), 0},
                                  {CUBEGROUP_WITH_THREE(vadds), -5},
                                  {CUBEGROUP_WITH_THREE(vmuls), -24},
                                  {CUBEGROUP_WITH_THREE(vmaxs), 3},
                                  {CUBEGROUP_WITH_THREE(vmins), -8},
                                  {CUBEGROUP_WITH_THREE(vlrelu), -24},
                                  {CUBEGROUP_WITH_THREE(vaxpy), -22},
                                  {CUBEGROUP_OF_ONE(vrelu, 1), 0},
                                  {CUBEGROUP_OF_ONE(vabs, 1), 8},
                                  {CUBEGROUP_OF_ONE(vsqrt, 0), 2},
                                  {CUBEGROUP_OF_ONE(vrsqrt, 0), 0.5F},
                                  {CUBEGROUP_OF_ONE(vrec, 0), 0.25F},
                                  {CUBEGROUP_OF_ONE(vln, 0), std::log(4.0F)},
                                  {CUBEGROUP_OF_ONE(vcopy, 1), -8},
                                  {"vector_dup", [](float* d, float*, float*) { vector_dup(d, 7, 1, 1, 0, 8, 0); }, 7}};
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    for (const Case& tried : cases) {
        INFO(tried.name);
        std::fill_n(image.Part<float>(0), 64, 2.0F);
        std::fill_n(image.Part<float>(1), 64, 4.0F);
        std::fill_n(image.Part<float>(2), 64, -8.0F);
        RunOnPointers<float>(image, tried.run);
        RequireElements(image.Part<float>(0), std::vector<float>(64, tried.expected));
    }
}

TEST_CASE("intrinsics take addresses and scalars through registers", "[c_api]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::iota(image.Part<float>(1), image.Part<float>(1) + 128, 0.0F);
    std::ranges::copy(Tabulate<uint32_t>(64, [](size_t index) { return 4 * (63 - index); }), image.Part<uint32_t>(2));
    RunOnPointers<float>(image, [](float* d, float* a, float* b) {
        vgather(d, reinterpret_cast<uint32_t*>(b), static_cast<uint32_t>(reinterpret_cast<uint64_t>(a + 8)), 8, 1);
        auto* bits = reinterpret_cast<uint8_t*>(b + 64);
        vcmpvs_lt(bits, a, 70, 2, 1, 1, 8, 8);
        vector_dup(b + 128, -1, 1, 1, 1, 8, 8);
        pipe_barrier(PIPE_V);
        set_cmpmask(b + 128);
        vsel(d + 64, a, bits, 2, 1, 1, 1, 8, 8, 0, 1);
        set_mask_count();
        set_vector_mask(0, 100);
        vreducev2(d + 256, a, a, 1, 1, 2, 8, 0);
        vcadd(d + 320, a, 1, 1, 1, 8, true);
        pipe_barrier(PIPE_ALL);
        d[321] = static_cast<float>(get_rsvd_cnt());
        d[322] = std::bit_cast<float>(static_cast<uint32_t>(get_acc_val()));
        d[323] = static_cast<float>(get_ctrl() >> 56 & 1);
        set_ctrl(sbitset0(static_cast<uint64_t>(get_ctrl()), 56));
        d[324] = static_cast<float>(get_ctrl() >> 56 & 1);
    });
    const float* result = image.Part<float>(0);
    RequireElements(result, Tabulate<float>(64, [](size_t index) { return 71 - index; }));
    RequireElements(result + 64,
                    Tabulate<float>(128, [](size_t index) { return index < 70 ? static_cast<int>(index) : -1; }));
    RequireElements(result + 256, Tabulate<float>(51, [](size_t index) { return index < 50 ? 2 * index + 1 : 0; }));
    RequireElements(result + 320, {0, 50, 4950, 1, 0});
}

TEST_CASE("the older cross-core calls order an AIC's store before its AIVs' atomic copies", "[c_api]") {
    Device device = MakeDevice(1, 2);
    const auto words = device.Allocate<int32_t>(64);
    device.Launch(
        [](int32_t* gm) {
            constexpr uint64_t kFlagThreeToAivs = 1 | 2 << 4 | 3 << 8;
            set_ffts_base_addr(77);
            if ASCEND_IS_AIC {
                gm[1] = static_cast<int32_t>(get_ffts_base_addr());
                dcci(gm, SINGLE_CACHE_LINE, CACHELINE_OUT);
                dsb(DSB_DDR);
                ffts_cross_core_sync(PIPE_FIX, kFlagThreeToAivs);
                return;
            }
            auto* tile = reinterpret_cast<int32_t*>(get_imm(64));
            wait_flag_dev(3);
            copy_gm_to_ubuf(tile, gm, 0, 1, 1, 0, 0);
            pipe_barrier(PIPE_ALL);
            set_atomic_s32();
            set_atomic_add();
            copy_ubuf_to_gm(gm + 32, tile, 0, 1, 1, 0, 0);
            set_atomic_none();
        },
        words.data());
    CHECK(words[33] == 154);
}

TEST_CASE("the scalar calls of the C API give the documented values", "[c_api]") {
    CHECK(asc_set_nthbit(1, -1) == 0x8000000000000001);
    CHECK(asc_clear_nthbit(7, 65) == 5);
    CHECK(std::array{asc_ffs(40), asc_ffz(7), asc_ffs(0), asc_popc(40), asc_zero_bits_cnt(40), asc_clz(40)} ==
          std::array<int64_t, 6>{3, 3, -1, 2, 62, 58});
    CHECK(asc_sflbits(0x0f00000000000000) == 3);
    CHECK(std::array{asc_float2int32_rn(-2.5F), asc_float2int32_rna(-2.5F), asc_float2int32_rd(2.75F),
                     asc_float2int32_ru(2.25F)} == std::array{-2, -3, 2, 3});
}

TEST_CASE("a misuse of a register or an assertion with a message is named", "[c_api]") {
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            auto* block = reinterpret_cast<half*>(asc_get_phy_buf_addr(0));
            half* const list[8] = {block, block, block, block, block, block, block, block};
            asc_set_va_reg(VA0, list);
            asc_set_va_reg(faulty ? VA2 : VA1, list);
            asc_transto5hd_b16(VA0, VA0, 0, 0, 0);  // reported
        },
        {"invalid-operand", {"has not filled VA1"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            if (faulty) {
                asc_get_status();  // reported
            }
        },
        {"unsupported", {"asc_get_status"}});
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            assert(!faulty, "faulty is %d\n", faulty);  // reported
        },
        {"core-crashed", {"`!faulty`"}});
}

}  // namespace
}  // namespace cubegroup::test
