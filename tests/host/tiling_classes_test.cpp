#include "support/catch.h"
#include "tiling/tiling_api.h"

namespace cubegroup::test {
namespace {

using matmul_tiling::DataType;
using matmul_tiling::MultiCoreMatmulTiling;
using platform_ascendc::PlatformAscendCManager;

constexpr auto kGm = matmul_tiling::TPosition::GM;
constexpr auto kNd = matmul_tiling::CubeFormat::ND;

MultiCoreMatmulTiling HalfTiler(int m, int n, int k, int cores) {
    MultiCoreMatmulTiling tiler(*PlatformAscendCManager::GetInstance("Ascend910B1"));
    tiler.SetDim(cores);
    tiler.SetAType(kGm, kNd, DataType::DT_FLOAT16);
    tiler.SetBType(kGm, kNd, DataType::DT_FLOAT16);
    tiler.SetCType(kGm, kNd, DataType::DT_FLOAT);
    tiler.SetOrgShape(m, n, k);
    tiler.SetShape(m, n, k);
    return tiler;
}

std::vector<int> PieceOf(MultiCoreMatmulTiling tiler) {
    optiling::TCubeTiling tiling;
    REQUIRE(tiler.GetTiling(tiling) == 0);
    return {tiling.get_usedCoreNum(), tiling.get_singleCoreM(), tiling.get_singleCoreN(), tiling.get_singleCoreK()};
}

TEST_CASE("the tiling classes make the choices that kernels rely on", "[host]") {
    CHECK(PieceOf(HalfTiler(512, 512, 128, 2)) == std::vector{2, 256, 512, 128});

    MultiCoreMatmulTiling fused = HalfTiler(512, 128, 128, 2);
    fused.SetCType(matmul_tiling::TPosition::VECIN, kNd, DataType::DT_FLOAT);
    fused.SetFixSplit(128, 64, 128);
    fused.EnableBias(true);
    CHECK(PieceOf(fused) == std::vector{2, 512, 64, 128});

    MultiCoreMatmulTiling deep = HalfTiler(16, 16, 1024, 4);
    CHECK(PieceOf(deep) == std::vector{1, 16, 16, 1024});
    deep.EnableMultiCoreSplitK(true);
    CHECK(PieceOf(deep) == std::vector{4, 16, 16, 256});

    MultiCoreMatmulTiling fixed = HalfTiler(1000, 700, 64, 48);
    fixed.SetSingleShape(300, 400);
    TCubeTiling tiling;
    std::array<int32_t, 3> cores{};
    CHECK(fixed.GetTiling(tiling) + fixed.GetCoreNum(cores[0], cores[1], cores[2]) == 0);
    CHECK(cores == std::array{8, 4, 2});
}

TEST_CASE("a single-core tiling keeps the original shape as its pitches", "[host]") {
    matmul_tiling::MatmulApiTiling tiler;
    tiler.SetOrgShape(1024, 512, 256);
    tiler.SetShape(100, -1, -1);
    tiler.SetBufferSpace(-1, 16384);
    TCubeTiling tiling;
    REQUIRE(tiler.GetTiling(tiling) == 0);
    CHECK(std::vector{tiling.M, tiling.singleCoreM, tiling.singleCoreN, tiling.usedCoreNum} ==
          std::vector{1024, 100, 512, 1});
    CHECK(tiler.GetBaseM() * tiler.GetBaseN() * 4 <= 16384);
    CHECK(tiler.SetFixSplit(100) == -1);
    tiler.SetFixSplit(256, 256);
    CHECK(tiler.GetTiling(tiling) == -1);
}

TEST_CASE("PlatformAscendC knows both architectures", "[host]") {
    const auto figures = [](const char* name) {
        const platform_ascendc::PlatformAscendC* platform = PlatformAscendCManager::GetInstance(name);
        std::vector<uint64_t> all{platform->GetCoreNumAic(), platform->GetCoreNumAiv(),
                                  static_cast<uint64_t>(platform->GetSocVersion())};
        for (const auto type : {platform_ascendc::CoreMemType::UB, platform_ascendc::CoreMemType::L0_C}) {
            platform->GetCoreMemSize(type, all.emplace_back());
        }
        return all;
    };
    CHECK(figures("Ascend950PR_9589") == std::vector<uint64_t>{28, 56, 4, 253952, 262144});
    CHECK(figures("Ascend910B4") == std::vector<uint64_t>{20, 40, 1, 196352, 131072});
    CHECK(figures("Ascend910B1") == std::vector<uint64_t>{24, 48, 1, 196352, 131072});
    CHECK(PlatformAscendCManager::GetInstance()->CalcTschBlockDim(7, 24, 48) == 4);
}

}  // namespace
}  // namespace cubegroup::test
