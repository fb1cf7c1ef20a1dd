#include "cubegroup/tiling/tiler.h"

#include <array>
#include <bit>
#include <random>

#include "cubegroup/base/error.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

TEST_CASE("512x512x128 on two cores gets the vendor's documented tiling", "[tiling]") {
    const std::array<int32_t, 50> documented{2, 512, 512,    128,    128, 256, 512, 128, 128, 256, 64, 4, 4, 2, 2, 0, 0,
                                             0, 0,   196608, 131072, 0,   1,   1,   1,   1,   2,   2,  0, 0, 2, 2, 1};
    const TCubeTiling tiling = PlanTiling({.shape = {512, 512, 128}, .target = {.cores = 2}});
    CHECK(std::bit_cast<std::array<int32_t, 50>>(tiling) == documented);
}

TEST_CASE("every planned tiling covers the product and fits the chip's buffers", "[tiling]") {
    std::mt19937 engine(3);
    const auto extent = [&] { return static_cast<int32_t>(1 + engine() % (engine() % 2 == 0 ? 200 : 20'000)); };
    for (int trial = 0; trial < 1000; ++trial) {
        TilingRequest request{.shape = {extent(), extent(), extent()}};
        TilingTarget& target = request.target;
        target.input = std::array{ElementType::Half, ElementType::Float, ElementType::Int8}[engine() % 3];
        target.bias = engine() % 2 == 0 ? std::optional(ElementType::Float) : std::nullopt;
        target.transB = engine() % 2 == 0;
        target.cores = static_cast<int>(1 + engine() % 48);
        request.splitK = engine() % 4 == 0;
        const TCubeTiling t = PlanTiling(request);
        const auto bytes = static_cast<int32_t>(SizeOf(target.input));
        const auto pieces = [](int32_t whole, int32_t piece) { return (whole + piece - 1) / piece; };
        INFO("trial " << trial);
        REQUIRE(t.usedCoreNum == pieces(t.M, t.singleCoreM) * pieces(t.N, t.singleCoreN) * pieces(t.Ka, t.singleCoreK));
        REQUIRE(t.usedCoreNum <= target.cores);
        REQUIRE((request.splitK || t.singleCoreK == t.Ka));
        REQUIRE((t.baseM | t.baseN | t.baseK) % 16 == 0);
        REQUIRE(t.baseM * t.baseK * bytes * t.dbL0A <= 65536);
        REQUIRE(t.baseN * t.baseK * bytes * t.dbL0B <= 65536);
        REQUIRE(t.baseM * t.baseN * 4 * t.dbL0C <= 131072);
        REQUIRE(t.isBias * t.baseN * 4 <= 1024);
        REQUIRE((t.depthA1 * t.baseM + t.depthB1 * t.baseN) * t.baseK * bytes + t.isBias * t.baseN * 4 <= 524032);
    }
}

TEST_CASE("an impossible request is refused with the reason", "[tiling]") {
    CHECK_THROWS_WITH(PlanTiling({.shape = {0, 1, 1}}), Says("positive"));
    CHECK_THROWS_WITH(PlanTiling({.shape = {512, 512, 64}, .base = {256, 256, 0}}), Says("L0C"));
    CHECK_THROWS_WITH(PlanTiling({.shape = {512, 512, 64}, .singleCore = {16, 16, 0}}), Says("more pieces"));
}

TEST_CASE("a fixed piece may make more pieces than cores, and a fixed block has steps that can be doubled",
          "[tiling]") {
    const TCubeTiling tiling = PlanTiling({.shape = {4096, 4096, 8192},
                                           .target = {.cores = 3},
                                           .base = {128, 256, 64},
                                           .singleCore = {1024, 1024, 0},
                                           .allowsSeveralPiecesPerCore = true});
    CHECK(tiling.usedCoreNum == 3);
    CHECK(tiling.singleCoreM == 1024);
    CHECK(tiling.stepKa == 4);  // Five would fit.
}

TEST_CASE("each broken rule of a tiling is named", "[tiling]") {
    const TilingTarget target{.bias = ElementType::Float, .cores = 2};
    const TCubeTiling legal = PlanTiling({.shape = {512, 512, 128}, .target = target});
    const auto broken = [&](int32_t TCubeTiling::*field, int32_t value) {
        TCubeTiling tiling = legal;
        tiling.*field = value;
        return FindTilingViolation(tiling, target).value_or("legal");
    };
    CHECK(broken(&TCubeTiling::stepM, 1) == "legal");
    CHECK_THAT(broken(&TCubeTiling::usedCoreNum, 3), Says("2 cores"));
    CHECK_THAT(broken(&TCubeTiling::singleCoreN, 513), Says("singleCoreN"));
    CHECK_THAT(broken(&TCubeTiling::stepKa, 0), Says("stepKa"));
    CHECK_THAT(broken(&TCubeTiling::baseM, 100), Says("multiple of 16"));
    CHECK_THAT(broken(&TCubeTiling::dbL0C, 2), Says("L0C"));
    CHECK_THAT(broken(&TCubeTiling::baseK, 128), Says("L0B"));
    CHECK_THAT(broken(&TCubeTiling::depthA1, INT32_MAX), Says("L1"));
}

TEST_CASE("powers of two are cut evenly, on any number of cores", "[tiling]") {
    for (int cores = 1; cores <= 48; ++cores) {
        for (const Extents shape : {Extents{1024, 1024, 256}, {512, 512, 512}, {2048, 64, 64}, {128, 4096, 32}}) {
            const TCubeTiling tiling = PlanTiling({.shape = shape, .target = {.cores = cores}});
            INFO(shape.m << "x" << shape.n << " on " << cores);
            REQUIRE((shape.m % tiling.singleCoreM == 0 && shape.n % tiling.singleCoreN == 0));
            REQUIRE((tiling.singleCoreM % tiling.baseM == 0 && tiling.singleCoreN % tiling.baseN == 0));
        }
    }
}

}  // namespace
}  // namespace cubegroup::test
