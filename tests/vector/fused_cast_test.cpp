#include "cubegroup/core/control.h"
#include "vector/ub_image.h"

namespace cubegroup::test {
namespace {

using AscendC::RoundMode;

template <class T>
T RoundedAndClamped(double value, double least, double most) {
    return static_cast<T>(std::clamp(std::nearbyint(value), least, most));
}

/// Tries `call(d, a, b, form...)` in random forms, against `model(a, b)` for each lane.
template <class D, class S, class Call, class Model>
void CheckFusedCast(Device& device, Call call, Model model) {
    constexpr uint32_t kLanes = 256 / sizeof(S);
    std::mt19937 engine(16);
    const UbImage image(device);
    for (int run = 0; run < Runs(6, 200); ++run) {
        image.Randomise<D>(0, engine);
        image.Randomise<S>(1, engine);
        image.Randomise<S>(2, engine);
        const CallShape shape = CallShape::Random(engine, kLanes);
        std::vector<D> expected(image.Part<D>(0), image.Part<D>(1));
        shape.ForEachLane(kLanes, [&](auto place) {
            expected[place(0, sizeof(D))] =
                model(image.Part<S>(1)[place(1, sizeof(S))], image.Part<S>(2)[place(2, sizeof(S))]);
        });
        image.Run<D, S>(
            [](auto d, auto a, auto b, Call calls, CallShape given) {
                if (given.form == CallShape::Count) {
                    calls(d, a, b, static_cast<int32_t>(given.count));
                } else {
                    calls(d, a, b, given.Mask(), given.repeats, given.Binary());
                }
            },
            call, shape);
        RequireElements(image.Part<D>(0), expected);
    }
}

TEST_CASE("the calls that compute and then cast match their models", "[vector]") {
    Device device = MakeDevice(1, 1);
    CheckFusedCast<half, float>(
        device, [](auto... given) { AscendC::AddReluCast(given...); },
        [](float a, float b) { return half(std::max(a + b, 0.0F)); });
    CheckFusedCast<int8_t, int16_t>(
        device, [](auto... given) { AscendC::SubReluCast(given...); },
        [](int a, int b) { return static_cast<int8_t>(std::clamp<int>(static_cast<int16_t>(a - b), 0, 127)); });
    CheckFusedCast<uint8_t, half>(
        device, [](auto... given) { AscendC::MulCast(given...); },
        [](float a, float b) { return RoundedAndClamped<uint8_t>(static_cast<float>(half(a * b)), 0, 255); });
    CheckFusedCast<half, int32_t>(
        device,
        [](auto... given) {
            AscendC::SetDeqScale(half(-0x1p-17F));
            AscendC::AddDeqRelu(given...);
        },
        [](int64_t a, int64_t b) { return half(std::max(0.0, static_cast<int32_t>(a + b) * -0x1p-17)); });
}

TEST_CASE("a cast packs two int4b_t into a byte, and unpacks them", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::mt19937 engine(4);
    for (int run = 0; run < Runs(12, 300); ++run) {
        CallShape shape = CallShape::Random(engine, 128);
        shape.count += shape.count % 2;
        shape.laneCount += shape.laneCount % 2;
        for (uint64_t& word : shape.bits) {
            word = (word & 0x5555555555555555) * 3;
        }
        image.Randomise<uint8_t>(0, engine);
        image.Randomise<half>(1, engine);
        image.Randomise<half>(2, engine);
        std::vector<uint8_t> packed(image.Part<uint8_t>(0), image.Part<uint8_t>(1));
        std::vector<half> unpacked(image.Part<half>(2), image.Part<half>(3));
        shape.blockStride[2] = 1;
        shape.repeatStride[2] = 8;
        shape.ForEachLane(128, [&](auto place) {
            const size_t index = place(2, 2);
            const size_t lane = index % 128;
            const size_t block = index / 128 * shape.repeatStride[0] + lane / 64 * shape.blockStride[0];
            const size_t nibble = shape.form == CallShape::Count ? index : block * 64 + lane % 64;
            const int value =
                RoundedAndClamped<int>(std::ceil(static_cast<float>(image.Part<half>(1)[place(1, 2)])), -8, 7);
            const int shift = nibble % 2 == 0 ? 0 : 4;
            packed[nibble / 2] = static_cast<uint8_t>((packed[nibble / 2] & ~(15 << shift)) | (value & 15) << shift);
            unpacked[index] = static_cast<float>(value);
        });
        image.Run<AscendC::int4b_t, half>(
            [](auto d, auto a, auto b, CallShape given) {
                if (given.form == CallShape::Count) {
                    AscendC::Cast(d, a, RoundMode::CAST_CEIL, given.count);
                    AscendC::PipeBarrier<PIPE_V>();
                    AscendC::Cast(b, d, RoundMode::CAST_NONE, given.count);
                    return;
                }
                AscendC::Cast(d, a, RoundMode::CAST_CEIL, given.Mask(), given.repeats, given.Unary());
                AscendC::PipeBarrier<PIPE_V>();
                AscendC::Cast(b, d, RoundMode::CAST_NONE, given.Mask(), given.repeats,
                              {1, given.blockStride[0], 8, given.repeatStride[0]});
            },
            shape);
        RequireElements(image.Part<uint8_t>(0), packed);
        RequireElements(image.Part<half>(2), unpacked);
    }
}

TEST_CASE("the saturation modes decide what an overflow gives, and each kernel starts with the defaults", "[vector]") {
    using AscendC::SaturationMode;
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    const float infinity = std::numeric_limits<float>::infinity();
    for (const bool changed : {true, false}) {
        std::copy_n(std::array<half, 3>{60000.0F, -60000.0F, std::nanf("")}.begin(), 3, image.Part<half>(1));
        std::copy_n(std::array{70000.0F, -70000.0F, 5.0F}.begin(), 3, image.Part<float>(2));
        image.Run<half>(
            [](auto d, auto a, auto b, bool changes) {
                if (changes) {
                    AscendC::SetCtrlSpr<48, 48>(0);
                    AscendC::SetSaturationFlag<SaturationMode::CAST>(false);
                }
                AscendC::Add(d, a, a, 3);
                AscendC::Cast(d[16], b.template ReinterpretCast<float>(), RoundMode::CAST_NONE, 3);
                AscendC::Cast(d[32].template ReinterpretCast<int16_t>(), b.template ReinterpretCast<float>(),
                              RoundMode::CAST_RINT, 3);
                d.SetValue(48, AscendC::GetSaturationFlag<SaturationMode::FLOAT>() ? 1 : 0);
                d.SetValue(49, static_cast<int>(AscendC::GetCtrlSpr<59, 59>()));
            },
            changed);
        const float largest = changed ? 65504 : infinity;
        RequireElements<half>(image.Part<half>(0), {largest, -largest, changed ? 0 : std::nanf("")});
        RequireElements<half>(image.Part<half>(0) + 16, {largest, -largest, 5});
        RequireElements(image.Part<int16_t>(0) + 32,
                        changed ? std::vector<int16_t>{4464, -4464, 5} : std::vector<int16_t>{32767, -32768, 5});
        RequireElements(image.Part<half>(0) + 48, std::vector<half>(2, changed ? 1 : 0));
    }
}

TEST_CASE("BilinearInterpolation sums weighted blocks", "[vector]") {
    constexpr size_t kTerms = 3;
    constexpr size_t kPitch = 160;
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::mt19937 engine(2);
    const bool eachBlock = GENERATE(false, true);
    image.Clear();
    half* values = image.Part<half>(1);
    half* weights = values + 1024;
    auto* offsets = image.Part<uint32_t>(2);
    std::generate_n(values, 2048, [&] { return static_cast<float>(engine() % 16); });
    std::generate_n(offsets, 2 * kTerms * 8, [&] { return engine() % 64 * 32; });
    std::vector<half> expected(2 * kPitch, 0);
    for (size_t term = 0; term < 2 * kTerms; ++term) {
        for (size_t lane = 0; lane < 100; ++lane) {
            const size_t block = term * 8 + lane / 16;
            expected[term / kTerms * kPitch + lane] +=
                values[offsets[block] / 2 + lane % 16] * weights[eachBlock ? block : term];
        }
    }
    image.Run<half>(
        [](auto d, auto a, auto b, bool repeatMode) {
            AscendC::BilinearInterpolation(d, a, b.template ReinterpretCast<uint32_t>(), a[1024], 100, kTerms,
                                           repeatMode, 1, kPitch, 2, b[1024].template ReinterpretCast<uint8_t>());
        },
        eachBlock);
    RequireElements(image.Part<half>(0), expected);
}

TEST_CASE("in counter mode, a number above 32 is the count", "[vector][plain]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    image.Clear();
    image.Run<float>([](auto d, auto /*a*/, auto /*b*/) {
        AscendC::SetMaskCount();
        AscendC::Duplicate(d, 1.0F, 200, 1, 1, 8);
        AscendC::SetMaskNorm();
    });
    CHECK(std::count(image.Part<float>(0), image.Part<float>(3), 1.0F) == 200);
}

}  // namespace
}  // namespace cubegroup::test
