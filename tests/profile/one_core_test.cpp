// Counts and times within a core. The expected figures are worked out from the kernels and the vendor's tables.
#include "profile/profiled.h"

namespace cubegroup::test {
namespace {

using AscendC::TPosition;

constexpr uint32_t kTile = 4096;
constexpr uint32_t kTiles = 16;

void ExpOfTiles(float* x, float* y, int buffers) {
    if ASCEND_IS_AIC {
        return;
    }
    AscendC::TPipe pipe;
    AscendC::TQue<TPosition::VECIN, 2> in;
    AscendC::TQue<TPosition::VECOUT, 2> out;
    pipe.InitBuffer(in, static_cast<uint8_t>(buffers), kTile * sizeof(float));
    pipe.InitBuffer(out, static_cast<uint8_t>(buffers), kTile * sizeof(float));
    for (uint32_t tile = 0; tile < kTiles; ++tile) {
        AscendC::LocalTensor<float> source = in.AllocTensor<float>();
        AscendC::DataCopy(source, TensorAt<float>(x)[tile * kTile], kTile);
        in.EnQue(source);
        source = in.DeQue<float>();
        AscendC::LocalTensor<float> result = out.AllocTensor<float>();
        AscendC::Exp(result, source, kTile);
        in.FreeTensor(source);
        out.EnQue(result);
        result = out.DeQue<float>();
        AscendC::DataCopy(TensorAt<float>(y)[tile * kTile], result, kTile);
        out.FreeTensor(result);
    }
}

TEST_CASE("a profile counts each pipe's work, and shows what a second buffer gains", "[profile]") {
    ProfiledDevice device(1, 1);
    const Buffer<float> x = device->Allocate<float>(kTile * kTiles);
    const Buffer<float> y = device->Allocate<float>(kTile * kTiles);
    const ProfileJson single = device.Profile(ExpOfTiles, x.data(), y.data(), 1);
    const ProfileJson twice = device.Profile(ExpOfTiles, x.data(), y.data(), 2);

    CHECK(device.File().at("format") == 1);
    CHECK(single.at("kernel") == "ExpOfTiles");
    CHECK(single.at("cores").at(1).at("core") == "AIV 0");
    CHECK(single.at("cores").at(1).at("ub_peak_bytes") == 2 * kTile * sizeof(float));
    CHECK(twice.at("cores").at(1).at("ub_peak_bytes") == 4 * kTile * sizeof(float));
    for (const char* pipe : {"mte2", "vector", "mte3"}) {
        CAPTURE(pipe);
        CHECK(PipeOf(single, 1, pipe).at("instructions") == kTiles);
        CHECK(PipeOf(single, 1, pipe).at("bytes") == kTiles * kTile * sizeof(float));
        CHECK(PipeOf(single, 0, pipe).at("instructions") == 0);
    }
    CHECK(PipeOf(single, 1, "vector").at("repeats") == kTiles * kTile / 64);
    // Exp takes 32 elements in a cycle.
    CHECK(BusyOf(single, 1, "vector") > UsOfCycles(kTiles * kTile / 32.0));
    CHECK(BusyOf(single, 1, "vector") < UsOfCycles(1.25 * kTiles * kTile / 32.0));

    CHECK(single.at("bound") == "mte2");
    CHECK(EstimateOf(twice) < 0.8 * EstimateOf(single));
    const ProfileJson& longest = single.at("critical_path").at(0);
    CHECK_THAT(SourceAt({longest.at("file"), longest.at("line")}), Says("DataCopy(source"));
}

AscendC::LocalTensor<half> HalvesAt(uint32_t address, TPosition position = TPosition::VECCALC) {
    return {position, address, 8192};
}

void AddAt(uint32_t second, uint8_t resultStride, uint64_t lanes) {
    for (int round = 0; round < 100; ++round) {
        AscendC::Add(HalvesAt(131072), HalvesAt(0), HalvesAt(second), lanes, 60, {resultStride, 1, 1, 0, 8, 8});
    }
}

TEST_CASE("bank conflicts and idle lanes are counted and cost time", "[profile]") {
    ProfiledDevice device(1, 1);
    const auto profile = [&](uint32_t second, uint8_t stride, uint64_t lanes) {
        return device.Profile(AddAt, second, stride, lanes);
    };
    const ProfileJson clear = profile(65536 + 256, 1, 128);
    CHECK(PipeOf(clear, 1, "vector").at("bank_conflicts") == 0);
    CHECK(clear.at("cores").at(1).at("ub_peak_bytes") == 131072 + 256);

    // Both sources are in the same eight groups, so a repeat takes two cycles.
    const ProfileJson reads = profile(65536, 1, 128);
    CHECK(PipeOf(reads, 1, "vector").at("bank_conflicts") == 6000);
    CHECK(std::abs(EstimateOf(reads) - EstimateOf(clear) - UsOfCycles(6000)) < 0.001);
    CHECK(AdviceOf(reads).starts_with("[more-cores][bank-conflict]"));

    // All eight blocks of the result are in one group.
    CHECK(std::abs(EstimateOf(profile(65536 + 256, 16, 128)) - EstimateOf(clear) - UsOfCycles(7 * 6000)) < 0.001);

    const ProfileJson narrow = profile(65536 + 256, 1, 32);
    CHECK(PipeOf(narrow, 1, "vector").at("lanes") == 6000 * 128);
    CHECK(PipeOf(narrow, 1, "vector").at("lanes_used") == 6000 * 32);
    CHECK_THAT(AdviceOf(narrow), Says("[idle-lanes]"));
}

TEST_CASE("a loop over a tensor's elements is scalar work", "[profile]") {
    ProfiledDevice device(1, 1);
    const ProfileJson launch = device.Profile([] {
        for (uint32_t index = 0; index < 5000 && g_coreType == AscendC::AIV; ++index) {
            HalvesAt(0).SetValue(index, HalvesAt(16384).GetValue(index));
        }
    });
    CHECK(PipeOf(launch, 1, "scalar").at("instructions") == 10000);
    CHECK(launch.at("bound") == "scalar");
    CHECK_THAT(AdviceOf(launch), Says("[scalar-loop]"));
}

void MultiplyInL0(uint16_t m) {
    if ASCEND_IS_AIC {
        const AscendC::LocalTensor<float> c(TPosition::CO1, 0, 4096);
        AscendC::LoadData(HalvesAt(0, TPosition::B2), HalvesAt(0, TPosition::B1),
                          AscendC::LoadData2DParams{0, 16, 1, 0, 0, false, 0});
        AscendC::MmadParams params;
        params.m = m;
        params.n = params.k = 64;
        AscendC::Mmad(c, HalvesAt(0, TPosition::A2), HalvesAt(0, TPosition::B2), params);
    }
}

TEST_CASE("the cube works in whole fractals", "[profile]") {
    ProfiledDevice device(1, 1);
    const ProfileJson padded = device.Profile(MultiplyInL0, uint16_t{17});
    const ProfileJson whole = device.Profile(MultiplyInL0, uint16_t{32});
    const ProfileJson larger = device.Profile(MultiplyInL0, uint16_t{64});
    CHECK(PipeOf(padded, 0, "cube").at("multiply_adds") == 17 * 64 * 64);
    CHECK(PipeOf(padded, 0, "cube").at("padding_multiply_adds") == 15 * 64 * 64);
    CHECK(PipeOf(padded, 0, "mte1").at("bytes") == 16 * 512);
    CHECK(padded.at("cores").at(0).at("l0b_peak_bytes") == 16 * 512);
    CHECK(BusyOf(padded, 0, "cube") == BusyOf(whole, 0, "cube"));
    CHECK(std::abs(BusyOf(larger, 0, "cube") - BusyOf(whole, 0, "cube") - UsOfCycles(2 * 4 * 4)) < 0.0002);
}

TEST_CASE("a profile says when the architecture has not been fitted", "[profile]") {
    const ProfileJson launch = ProfiledDevice(1, 1, {.arch = Arch::Ascend950}).Profile([] {});
    CHECK(launch.at("fitted") == false);
    CHECK_THAT(launch.at("notes").dump(), Says("not been fitted"));
}

}  // namespace
}  // namespace cubegroup::test
