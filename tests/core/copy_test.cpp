#include <algorithm>
#include <numeric>

#include "support/catch.h"
#include "support/twins.h"

namespace cubegroup::test {
namespace {

using Ints = AscendC::GlobalTensor<int32_t>;
using LocalInts = AscendC::LocalTensor<int32_t>;

/// Runs `copies(in, ub, out)` on an AIV. `in` counts from 0, and the others hold -1. Returns `out`, then UB.
std::pair<std::vector<int32_t>, std::vector<int32_t>> AfterCopies(void (*copies)(Ints, LocalInts, Ints)) {
    Device device = MakeDevice(1, 1);
    const auto gm = device.Allocate<int32_t>(3072);
    std::iota(gm.begin(), gm.begin() + 1024, 0);
    std::fill(gm.begin() + 1024, gm.end(), -1);
    device.Launch(
        [](int32_t* all, void (*body)(Ints, LocalInts, Ints)) {
            const LocalInts ub(AscendC::TPosition::VECIN, 0, 1024);
            AscendC::Duplicate(ub, -1, 1024);
            body(TensorAt<int32_t>(all), ub, TensorAt<int32_t>(all + 1024));
            AscendC::DataCopy(TensorAt<int32_t>(all + 2048), ub, 1024);
        },
        gm.data(), copies);
    return {{gm.begin() + 1024, gm.begin() + 2048}, {gm.begin() + 2048, gm.end()}};
}

std::vector<int32_t> Slice(const std::vector<int32_t>& values, long first, long count) {
    return {values.begin() + first, values.begin() + first + count};
}

TEST_CASE("DataCopy rounds a count down to blocks", "[core][plain]") {
    const auto [out, ub] = AfterCopies([](Ints in, LocalInts local, Ints) { AscendC::DataCopy(local, in[3], 15); });
    CHECK(Slice(ub, 6, 3) == std::vector{9, 10, -1});
}

TEST_CASE("DataCopy takes gaps in blocks", "[core]") {
    const auto [out, ub] = AfterCopies([](Ints in, LocalInts local, Ints result) {
        AscendC::DataCopy(local, in, {3, 2, 1, 0});
        AscendC::DataCopy(local[64], local[16], 8);
        AscendC::DataCopyParams rows;
        rows.blockCount = 2;
        rows.blockLen = 1;
        rows.dstGap = 2;
        AscendC::DataCopy(result, local[16], rows);
    });
    CHECK(Slice(ub, 15, 2) == std::vector{15, 24});
    CHECK(Slice(ub, 47, 2) == std::vector{63, -1});
    CHECK(ub[64] == 24);
    CHECK(std::vector{out[7], out[8], out[24]} == std::vector{31, -1, 32});
}

TEST_CASE("DataCopyPad pads rows on the way in, and copies exact lengths out", "[core]") {
    const auto [out, ub] = AfterCopies([](Ints in, LocalInts local, Ints result) {
        AscendC::DataCopyPad(local, in[1], AscendC::DataCopyExtParams{2, 12, 8, 1, 0}, {true, 2, 1, 77});
        AscendC::DataCopyPad(local[32], in[5], AscendC::DataCopyParams{1, 8, 0, 0}, AscendC::DataCopyPadParams{});
        AscendC::DataCopyPad(result[1], local, AscendC::DataCopyExtParams{2, 16, 1, 4, 0});
    });
    CHECK(Slice(ub, 0, 9) == std::vector{77, 77, 1, 2, 3, 77, 77, 77, -1});
    CHECK(Slice(ub, 16, 6) == std::vector{77, 77, 6, 7, 8, 77});
    CHECK(Slice(ub, 32, 2) == std::vector{5, 6});
    CHECK(Slice(out, 0, 11) == std::vector{-1, 77, 77, 1, 2, -1, 77, 77, 6, 7, -1});
}

TEST_CASE("DataCopy converts between ND and NZ", "[core]") {
    const auto [out, ub] = AfterCopies([](Ints in, LocalInts local, Ints result) {
        AscendC::DataCopy(local, in, AscendC::Nd2NzParams{1, 3, 10, 0, 20, 4, 1, 0});
        AscendC::DataCopy(local[512], in, 256);
        AscendC::DataCopy(result, local[512], AscendC::Nz2NdParamsFull{1, 2, 32, 1, 4, 40, 1});
    });
    CHECK(Slice(ub, 7, 2) == std::vector{7, 20});
    CHECK(Slice(ub, 40, 4) == std::vector{28, 29, 0, 0});
    CHECK(std::vector{out[15], out[16], out[32], out[40], out[56]} == std::vector{15, 64, -1, 16, 80});
}

void AccumulateFromEveryAiv(float* sums, int32_t* largest) {
    const AscendC::LocalTensor<float> floats(AscendC::TPosition::VECOUT, 0, 2048);
    const LocalInts ints(AscendC::TPosition::VECOUT, 8192, 8);
    if (AscendC::GetBlockIdx() == 0) {
        AscendC::InitOutput(TensorAt<float>(sums), 2048, 5);
    }
    AscendC::SyncAll();
    AscendC::Duplicate(floats, 1, 2048);
    AscendC::Duplicate(ints, static_cast<int32_t>(AscendC::GetBlockIdx()), 8);
    AscendC::SetAtomicAdd<float>();
    for (int round = 0; round < 200; ++round) {
        AscendC::DataCopy(TensorAt<float>(sums), floats, 2048);
    }
    AscendC::SetAtomicMax<int32_t>();
    AscendC::DataCopy(TensorAt<int32_t>(largest), ints, 8);
    AscendC::SetAtomicNone();
}

TEST_CASE("atomic copies from many cores lose nothing, and an AIC makes none", "[core]") {
    Device device = MakeDevice(2, 8);
    const auto sums = device.Allocate<float>(2048);
    const auto largest = device.Allocate<int32_t>(8);
    device.Launch(AccumulateFromEveryAiv, sums.data(), largest.data());
    CHECK(std::count(sums.begin(), sums.end(), 1605) == 2048);
    CHECK(largest[7] == 7);
}

void CopyPastTheAllocation(GM_ADDR gm, bool faulty) {
    const LocalInts ub(AscendC::TPosition::VECIN, 0, 64);
    AscendC::DataCopy(ub, TensorAt<int32_t>(gm + kTwinBytes - 128), faulty ? 40 : 32);  // reported
}
void CopyPastTheBuffer(GM_ADDR gm, bool faulty) {
    const LocalInts ub(AscendC::TPosition::VECIN, 0, 16);
    AscendC::DataCopyPad(ub, TensorAt<int32_t>(gm), {2, faulty ? 36U : 32U, 0, 0, 0}, {});  // reported
}
void FailedAssertion(GM_ADDR /*gm*/, bool faulty) {
    ascendc_assert(!faulty || ASCEND_IS_AIC);  // reported
}

TEST_CASE("out-of-bounds for copies, and a failed assertion", "[core]") {
    CheckTwins(CopyPastTheAllocation, {"out-of-bounds", {"reads a copy's source", "a GM allocation of 65536"}});
    CheckTwins(CopyPastTheBuffer, {"out-of-bounds", {"writes a copy's destination", "a local buffer of 64"}});
    CheckTwins(FailedAssertion, {"core-crashed", {"AIV 0 failed the assertion"}});
}

}  // namespace
}  // namespace cubegroup::test
