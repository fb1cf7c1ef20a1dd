#include "host/platform_names.h"
#include "support/catch.h"
#include "tiling/tiling_api.h"

namespace cubegroup::test {
namespace {

using matmul_tiling::DataType;
using matmul_tiling::MultiCoreMatmulTiling;
using platform_ascendc::PlatformAscendCManager;

constexpr auto kGm = matmul_tiling::TPosition::GM;
constexpr auto kNd = matmul_tiling::CubeFormat::ND;

platform_ascendc::PlatformAscendC PlatformNamed(const char* name) {
    fe::PlatFormInfos chip = platform_ascendc::ChipNamed(name);
    return platform_ascendc::PlatformAscendC(&chip);
}

MultiCoreMatmulTiling HalfTiler(int m, int n, int k, int cores) {
    MultiCoreMatmulTiling tiler(PlatformNamed("Ascend910B1"));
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

TCubeTiling TilingFrom(matmul_tiling::MatmulApiTilingBase& tiler) {
    TCubeTiling tiling;
    REQUIRE(tiler.GetTiling(tiling) == 0);
    return tiling;
}

TEST_CASE("pieces suit kernels that have no tail along K, or load all of A into L1", "[host]") {
    MultiCoreMatmulTiling deep = HalfTiler(16, 16, 1024, 24);
    deep.SetSplitK(true);
    CHECK(PieceOf(deep) == std::vector{16, 16, 16, 64});

    MultiCoreMatmulTiling inL1 = HalfTiler(64, 64, 64, 24);
    inL1.SetAType(matmul_tiling::TPosition::TSCM, matmul_tiling::CubeFormat::NZ, DataType::DT_FLOAT16);
    CHECK(PieceOf(inL1) == std::vector{4, 64, 16, 64});

    MultiCoreMatmulTiling bounded = HalfTiler(512, 512, 64, 16);
    bounded.SetSingleRange(64, -1, -1, -1, 512);
    CHECK(PieceOf(bounded) == std::vector{16, 32, 512, 64});
    bounded.SetSingleRange(16, -1, -1, -1, 512);
    TCubeTiling none;
    CHECK(bounded.GetTiling(none) == -1);
}

TEST_CASE("a tiling whose tiles a kernel must count has no groups", "[host]") {
    using matmul_tiling::MatrixTraverse;
    const auto steps = [](auto configure) {
        MultiCoreMatmulTiling tiler = HalfTiler(512, 512, 128, 1);
        tiler.SetFixSplit(128, 128);
        configure(tiler);
        const TCubeTiling tiling = TilingFrom(tiler);
        return std::vector{tiling.iterateOrder, tiling.stepM, tiling.stepN};
    };
    CHECK(steps([](auto&) {}) == std::vector{0, 4, 4});
    CHECK(steps([](auto& tiler) { tiler.SetTraverse(MatrixTraverse::FIRSTM); }) == std::vector{0, 4, 1});
    CHECK(steps([](auto& tiler) { tiler.SetCType(matmul_tiling::TPosition::VECIN, kNd, DataType::DT_FLOAT); }) ==
          std::vector{0, 4, 1});
    CHECK(steps([](auto& tiler) {
              tiler.SetMatmulConfigParams(0, false, matmul_tiling::ScheduleType::INNER_PRODUCT, MatrixTraverse::FIRSTN);
          }) == std::vector{1, 1, 4});
}

TEST_CASE("a tiler's matrices are float until it is told otherwise", "[host]") {
    matmul_tiling::MatmulApiTiling tiler(matmul_tiling::PlatformInfo{.ubSize = 16384});
    tiler.SetShape(64, 128, 64);
    TCubeTiling tiling = TilingFrom(tiler);
    matmul_tiling::SysTilingTempBufSize sizes;
    MatmulGetTmpBufSizeV2(tiling, sizes);
    CHECK(sizes.l1Size == (64 + 128) * 64 * 4);

    tiler.SetCType(matmul_tiling::TPosition::VECIN, kNd, DataType::DT_FLOAT);
    tiling = TilingFrom(tiler);
    CHECK(tiling.baseM * tiling.baseN * 4 == 16384);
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
        const platform_ascendc::PlatformAscendC platform = PlatformNamed(name);
        std::vector<uint64_t> all{platform.GetCoreNumAic(), platform.GetCoreNumAiv(),
                                  static_cast<uint64_t>(platform.GetSocVersion())};
        for (const auto type : {platform_ascendc::CoreMemType::UB, platform_ascendc::CoreMemType::L0_C}) {
            platform.GetCoreMemSize(type, all.emplace_back());
        }
        return all;
    };
    CHECK(figures("Ascend950PR_9589") == std::vector<uint64_t>{28, 56, 4, 253952, 262144});
    CHECK(figures("Ascend910B4") == std::vector<uint64_t>{20, 40, 1, 196352, 131072});
    CHECK(figures("Ascend910B1") == std::vector<uint64_t>{24, 48, 1, 196352, 131072});
    CHECK(PlatformNamed("Ascend950").GetCurNpuArch() == NpuArch::DAV_3510);

    platform_ascendc::PlatformAscendC platform = PlatformNamed("Ascend910_9391");
    CHECK(platform.GetCurNpuArch() == NpuArch::DAV_2201);
    CHECK(std::vector{platform.CalcTschBlockDim(7, 24, 48), platform.CalcTschNumBlocks(48, 24, 48),
                      platform.CalcTschNumBlocks(49, 24, 48),
                      platform.CalcTschNumBlocks(49, 0, 48)} == std::vector<uint32_t>{4, 24, 0, 49});
    platform.ReserveLocalMemory(platform_ascendc::ReservedSize::RESERVED_SIZE_32K);
    platform.ReserveLocalMemory(platform_ascendc::ReservedSize::RESERVED_SIZE_16K);
    uint64_t ub = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
    CHECK(ub == 196352 - 16384);
}

TEST_CASE("the first chip that is named stays", "[host]") {
    const NpuArch first = PlatformAscendCManager::GetInstance("Ascend910B1")->GetCurNpuArch();
    CHECK(PlatformAscendCManager::GetInstance("Ascend950")->GetCurNpuArch() == first);
}

}  // namespace
}  // namespace cubegroup::test
