#include "cubegroup/tiling/tiler.h"
#include "matmul/reference.h"
#include "support/catch.h"
#include "support/twins.h"

namespace cubegroup::test {
namespace {

using HalfMatmul = AscendC::MatmulImpl<InGm<half>, InGm<half>, InGm<float>>;

void AccumulatorsPastL0c(GM_ADDR /*gm*/, bool faulty) {
    TCubeTiling tiling = PlanTiling({.shape = {256, 256, 64}});
    tiling.baseM = faulty ? 256 : 128;
    HalfMatmul().Init(&tiling);  // reported
}
void BiasPastItsTable(GM_ADDR /*gm*/, bool faulty) {
    TCubeTiling tiling = PlanTiling({.shape = {16, 512, 16}, .base = {16, faulty ? 512 : 256, 16}});
    tiling.isBias = 1;
    HalfMatmul().Init(&tiling);  // reported
}

TEST_CASE("invalid-tiling", "[matmul]") {
    CheckTwins(AccumulatorsPastL0c, {"invalid-tiling", {"262144 bytes of L0C, which holds 131072"}});
    CheckTwins(BiasPastItsTable, {"invalid-tiling", {"2048 bytes of the BiasTable, which holds 1024"}});
}

/// C has 100 rows, and ends where the allocation does.
void FullTileOnTheLastCore(GM_ADDR gm, bool faulty) {
    if ASCEND_IS_AIC {
        const auto core = static_cast<size_t>(AscendC::GetBlockIdx());
        const TCubeTiling tiling = PlanTiling({.shape = {100, 16, 16}, .target = {.cores = 2}});
        HalfMatmul mm;
        mm.Init(&tiling);
        mm.SetTensorA(TensorAt<half>(gm));
        mm.SetTensorB(TensorAt<half>(gm));
        mm.SetTail(core == 0 || faulty ? 64 : 36);
        mm.IterateAll(TensorAt<float>(gm + kTwinBytes - 6400)[core * 64 * 16]);  // reported
    }
}

TEST_CASE("out-of-bounds for a matmul tile", "[matmul]") {
    CheckTwins(FullTileOnTheLastCore, {"out-of-bounds", {"AIC 1 writes rows", "matrix C"}});

    Device device = MakeDevice(1, 1);
    const auto a = device.Allocate<half>(size_t{100} * 16);
    const auto rest = device.Allocate<float>(size_t{64} * 16);
    const Report report = FaultOf([&] {
        device.Launch(
            [](half* left, float* other) {
                if ASCEND_IS_AIV {
                    return;
                }
                const TCubeTiling tiling = PlanTiling({.shape = {64, 16, 16}});
                HalfMatmul mm;
                mm.Init(&tiling);
                mm.SetTensorA(TensorAt<half>(left)[size_t{64} * 16]);
                mm.SetTensorB(TensorAt<half>(other));
                mm.IterateAll(TensorAt<float>(other));
            },
            a.data(), rest.data());
    });
    CHECK_THAT(report.message, Says("reads rows 64 to 127 of 100 in matrix A"));
}

void MultiplyOnce(HalfMatmul& mm, GM_ADDR gm, bool setB = true) {
    mm.SetTensorA(TensorAt<half>(gm));  // reported
    if (setB) {
        mm.SetTensorB(TensorAt<half>(gm));
    }
    mm.IterateAll(TensorAt<float>(gm + 4096 * (1 + CoreOrdinal())));  // reported
}

HalfMatmul SmallMatmul() {
    const TCubeTiling tiling = PlanTiling({.shape = {16, 16, 16}});
    HalfMatmul mm;
    mm.Init(&tiling);
    return mm;
}

void MatmulWithoutInit(GM_ADDR gm, bool faulty) {
    if (HalfMatmul mm = faulty ? HalfMatmul() : SmallMatmul(); ASCEND_IS_AIC) {
        MultiplyOnce(mm, gm);
    }
}
void MatmulWithoutB(GM_ADDR gm, bool faulty) {
    if (HalfMatmul mm = SmallMatmul(); ASCEND_IS_AIC) {
        MultiplyOnce(mm, gm, !faulty);
    }
}
void MatmulOnAnAiv(GM_ADDR gm, bool faulty) {
    if (HalfMatmul mm = SmallMatmul(); ASCEND_IS_AIC || faulty) {
        MultiplyOnce(mm, gm);
    }
}

TEST_CASE("invalid-matmul", "[matmul]") {
    CheckTwins(MatmulWithoutInit, {"invalid-matmul", {"has no tiling"}});
    CheckTwins(MatmulWithoutB, {"invalid-matmul", {"before it has set matrix B"}});
    CheckTwins(MatmulOnAnAiv, {"invalid-matmul", {"an AIV has no cube"}});
}

}  // namespace
}  // namespace cubegroup::test
