#include <numeric>

#include "c_api/asc_simd.h"
#include "support/catch.h"
#include "support/twins.h"
#include "vector/ub_image.h"

namespace cubegroup::test {
namespace {

/// Each call, with its value from the sources x and y, the scalar s and the old result d.
#define CUBEGROUP_C_MODELS(Binary, Scalar, Unary)                                                     \
    Binary(asc_add, x + y) Binary(asc_sub, x - y) Binary(asc_mul, x* y) Binary(asc_div, x / y)        \
        Binary(asc_max, std::max(x, y)) Binary(asc_min, std::min(x, y)) Scalar(asc_add_scalar, x + s) \
            Scalar(asc_sub_scalar, x - s) Scalar(asc_mul_scalar, x* s) Scalar(asc_div_scalar, x / s)  \
                Scalar(asc_max_scalar, std::max(x, s)) Scalar(asc_min_scalar, std::min(x, s))         \
                    Scalar(asc_axpy, x* s + d) Unary(asc_abs, std::abs(x)) Unary(asc_relu, x > 0 ? x : 0)

std::vector<float> RawModels(float x, float y, float s, float d) {
#define CUBEGROUP_RAW_MODEL(name, model) model,
    return {CUBEGROUP_C_MODELS(CUBEGROUP_RAW_MODEL, CUBEGROUP_RAW_MODEL, CUBEGROUP_RAW_MODEL)};
}

/// The shape's LaneCount form stands for the `_sync` twin here.
template <class T>
void CallRaw(AscendC::LocalTensor<T> dst, AscendC::LocalTensor<T> src0, AscendC::LocalTensor<T> src1, int which,
             CallShape shape, T s) {
    T* d = reinterpret_cast<T*>(dst.GetPhyAddr());
    T* a = reinterpret_cast<T*>(src0.GetPhyAddr());
    T* b = reinterpret_cast<T*>(src1.GetPhyAddr());
    const uint8_t* block = shape.blockStride;
    const uint8_t* repeat = shape.repeatStride;
    asc_set_vector_mask(sizeof(T) == 2 ? shape.bits[1] : 0, shape.bits[0]);
#define CUBEGROUP_RAW(name, strided, ...)                                                                         \
    if (which-- == 0) {                                                                                           \
        shape.form == CallShape::Bits ? name strided                                                              \
                                      : (shape.form == CallShape::Count ? name(__VA_ARGS__, shape.count)          \
                                                                        : name##_sync(__VA_ARGS__, shape.count)); \
    }
#define CUBEGROUP_RAW_BINARY(name, model)                                                                              \
    CUBEGROUP_RAW(name, (d, a, b, shape.repeats, block[0], block[1], block[2], repeat[0], repeat[1], repeat[2]), d, a, \
                  b)
#define CUBEGROUP_RAW_SCALAR(name, model) \
    CUBEGROUP_RAW(name, (d, a, s, shape.repeats, block[0], block[1], repeat[0], repeat[1]), d, a, s)
#define CUBEGROUP_RAW_UNARY(name, model) \
    CUBEGROUP_RAW(name, (d, a, shape.repeats, block[0], block[1], repeat[0], repeat[1]), d, a)
    CUBEGROUP_C_MODELS(CUBEGROUP_RAW_BINARY, CUBEGROUP_RAW_SCALAR, CUBEGROUP_RAW_UNARY)
}

template <class T>
void CheckRawCalls(const UbImage& image) {
    constexpr uint32_t kLanes = 256 / sizeof(T);
    std::mt19937 engine(sizeof(T));
    for (int trial = 0; trial < Runs(180, 3000); ++trial) {
        const int which = trial % static_cast<int>(RawModels(1, 1, 1, 1).size());
        const CallShape shape = CallShape::Random(engine, kLanes);
        for (size_t part = 0; part < 3; ++part) {
            image.Randomise<T>(part, engine);
        }
        const T scalar = image.Part<T>(2)[0];
        std::vector<uint8_t> expected = image.Bytes();
        CallShape model = shape;
        model.form = shape.form == CallShape::Bits ? CallShape::Bits : CallShape::Count;
        model.ForEachLane(kLanes, [&](auto place) {
            T& d = reinterpret_cast<T*>(expected.data())[place(0, sizeof(T))];
            d = RawModels(image.Part<T>(1)[place(1, sizeof(T))], image.Part<T>(2)[place(2, sizeof(T))], scalar, d)
                    .at(static_cast<size_t>(which));
        });
        image.Run<T>(CallRaw<T>, which, shape, scalar);
        INFO(sizeof(T) << "-byte elements, trial " << trial);
        REQUIRE((image.Bytes() == expected));
    }
}

TEST_CASE("the C API's three modes match a scalar model, and touch nothing else", "[c_api]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckRawCalls<half>(image);
    CheckRawCalls<float>(image);
}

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
            if ASCEND_IS_AIV {
                asc_relu(tile, tile, faulty ? 0 : 1);  // reported
            }
        },
        {"invalid-operand", {"count of 0"}});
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
