// Where the matmul object's results follow from how the chip and its library work.
#include "matmul/small_products.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

/// A Device of one block, and its matrices.
struct Bench {
    explicit Bench(int aivs = 1, Arch arch = Arch::Ascend910B) : device(MakeDevice(1, aivs, {.arch = arch})) {
        gm.FillWithOnes();
    }

    template <class Kernel, class... Arguments>
    void Run(Kernel kernel, Arguments... arguments) {
        device.Launch(kernel, &gm, arguments...);
    }

    /// Every `step`th element of C.
    std::vector<float> Sample(size_t count, size_t step = 256) const {
        std::vector<float> sample;
        for (size_t index = 0; index < count; ++index) {
            sample.push_back(gm.c.at(index * step));
        }
        return sample;
    }

    Device device;
    Buffer<Matrices> buffer = device.Allocate<Matrices>(1);
    Matrices& gm = buffer[0];
};

template <class Matmul = PlainMatmul<>>
void StoreTilesInTurn(Matrices* gm, TCubeTiling tiling, bool onAic) {
    WithMatmul<Matmul>(onAic, tiling, [=](Matmul& mm) {
        gm->GiveTo(mm);
        for (size_t tile = 0; mm.Iterate(); ++tile) {
            mm.GetTensorC(gm->C()[tile * 256], 0, true);
        }
    });
}

template <class Matmul = PlainMatmul<>>
void StoreWhole(Matrices* gm, TCubeTiling tiling, bool onAic, bool sequential) {
    WithMatmul<Matmul>(onAic, tiling, [=](Matmul& mm) {
        gm->GiveTo(mm);
        mm.IterateAll(TensorAt<typename Matmul::CType::T>(gm->c.data()), 0, sequential);
    });
}

TEST_CASE("Iterate goes in groups of stepN columns or stepM rows", "[matmul]") {
    struct Row {
        int32_t order;
        int32_t stepM;
        int32_t stepN;
        std::vector<float> tiles;
    };
    Bench bench;
    for (const Row& row :
         {Row{0, 1, 1, {0, 100, 200, 1, 101, 201, 2, 102, 202}}, Row{0, 3, 1, {0, 100, 200, 1, 101, 201, 2, 102, 202}},
          Row{0, 1, 2, {0, 1, 100, 101, 200, 201, 2, 102, 202}}, Row{0, 1, 5, {0, 1, 2, 100, 101, 102, 200, 201, 202}},
          Row{1, 1, 3, {0, 1, 2, 100, 101, 102, 200, 201, 202}},
          Row{1, 2, 1, {0, 100, 1, 101, 2, 102, 200, 201, 202}}}) {
        TCubeTiling tiling = TilingOf(48, 48);
        tiling.iterateOrder = row.order;
        tiling.depthA1 = tiling.stepM = row.stepM;
        tiling.depthB1 = tiling.stepN = row.stepN;
        for (const bool onAic : {kOnAic, kFromAiv}) {
            bench.gm.LabelTiles(48, 48);
            bench.Run(StoreTilesInTurn<>, tiling, onAic);
            CHECK(bench.Sample(9) == row.tiles);
        }
    }
}

template <template <const auto&, class...> class Policy>
using MatmulWithPolicy =
    AscendC::Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_NORM, AscendC::MatmulCallBackFunc<>, Policy>;

TEST_CASE("a policy or a configuration changes which tiles Iterate gives", "[matmul]") {
    Bench bench;
    bench.gm.LabelTiles(48, 48);
    bench.Run(StoreTilesInTurn<MatmulWithPolicy<AscendC::Impl::Detail::TrianUpperMatmulPolicy>>, TilingOf(48, 48),
              kFromAiv);
    CHECK(bench.Sample(7) == std::vector<float>{0, 1, 101, 2, 102, 202, 0});

    bench.gm.FillWithOnes();
    bench.Run(StoreWhole<MatmulWithPolicy<AscendC::Impl::Detail::TrianLowerMatmulPolicy>>, TilingOf(32, 32), kOnAic,
              false);
    CHECK(std::vector{bench.gm.c[0], bench.gm.c[16], bench.gm.c[512], bench.gm.c[528]} ==
          std::vector<float>{16, 0, 16, 16});

    bench.gm.FillWithOnes();
    bench.Run(StoreTilesInTurn<PlainMatmul<kConfigWith<&MatmulConfig::isPartialOutput, true>>>, TilingOf(32, 16, 40),
              kFromAiv);
    CHECK(bench.Sample(7) == std::vector<float>{16, 16, 8, 16, 16, 8, 0});

    // One tile of 16 x 32.
    bench.gm.LabelTiles(16, 32);
    bench.Run(StoreTilesInTurn<PlainMatmul<kConfigWith<&MatmulConfig::scheduleType, ScheduleType::OUTER_PRODUCT>>>,
              TilingOf(16, 32), kOnAic);
    CHECK(bench.Sample(4, 16) == std::vector<float>{0, 1, 0, 1});

    // The configuration's order counts only with OUTER_PRODUCT.
    bench.gm.LabelTiles(32, 32);
    bench.Run(StoreTilesInTurn<PlainMatmul<kConfigWith<&MatmulConfig::iterateOrder, IterateOrder::ORDER_N>>>,
              TilingOf(32, 32), kOnAic);
    CHECK(bench.Sample(4) == std::vector<float>{0, 100, 1, 101});
}

void MultiplyTwiceWithOneBias(Matrices* gm, bool onAic, bool lateOrgShape) {
    WithMatmul(onAic, TilingOf(32, 16), [=](PlainMatmul<>& mm) {
        mm.SetBias(gm->Bias());
        if (lateOrgShape) {
            mm.SetOrgShape(32, 16, 16);
        }
        gm->GiveTo(mm);
        while (mm.Iterate()) {
            mm.GetTensorC(gm->C());
        }
        gm->GiveTo(mm);
        mm.IterateAll(gm->C()[512]);
    });
}

TEST_CASE("a bias lasts on an AIC, and from an AIV for one product", "[matmul]") {
    Bench bench;
    bench.Run(MultiplyTwiceWithOneBias, kOnAic, true);
    CHECK(bench.Sample(4) == std::vector<float>{116, 116, 116, 116});
    bench.Run(MultiplyTwiceWithOneBias, kFromAiv, false);
    CHECK(bench.Sample(4) == std::vector<float>{116, 116, 16, 16});
    bench.Run(MultiplyTwiceWithOneBias, kFromAiv, true);
    CHECK(bench.Sample(4) == std::vector<float>{16, 16, 16, 16});
}

using UbMatmul = PlainMatmul<CFG_NORM, InGm<float>, InUb<half, AscendC::TPosition::VECOUT>>;

/// Two objects take their A from one buffer, which is overwritten before either multiplies.
void ReuseTheBufferOfA(Matrices* gm) {
    AscendC::TPipe pipe;
    UbMatmul first;
    UbMatmul second;
    const TCubeTiling tiling = TilingOf(16, 16);
    CUBEGROUP_REGISTER_MATMUL(kFromAiv, &pipe, GetSysWorkSpacePtr(), first, &tiling, second, &tiling);
    const AscendC::LocalTensor<half> a(AscendC::TPosition::VECOUT, 0, 256);
    AscendC::Duplicate(a, half(1), 256);
    for (UbMatmul* mm : {&first, &second}) {
        mm->SetTensorA(a);
        AscendC::PipeBarrier<PIPE_ALL>();
        AscendC::Adds(a, a, half(1), 256);
    }
    size_t next = 0;
    for (UbMatmul* mm : {&first, &second, &first}) {
        mm->SetTensorB(TensorAt<half>(gm->b.data()));
        mm->IterateAll<false>(gm->C()[256 * next++]);
    }
}

TEST_CASE("an operand in UB is taken at its Set call", "[matmul]") {
    Bench bench;
    bench.Run(ReuseTheBufferOfA);
    CHECK(bench.Sample(3) == std::vector<float>{16, 32, 16});
}

TEST_CASE("rows in UB are padded to whole blocks on arch 3510 alone", "[matmul]") {
    const auto kernel = [](Matrices* gm) {
        WithMatmul<UbMatmul>(kFromAiv, TilingOf(3, 16, 12), [=](UbMatmul& mm) {
            const AscendC::LocalTensor<half> a(AscendC::TPosition::VECOUT, 0, 48);
            AscendC::DataCopy(a, TensorAt<half>(gm->a.data()), 48);
            AscendC::PipeBarrier<PIPE_ALL>();
            mm.SetTensorA(a);
            mm.SetTensorB(TensorAt<half>(gm->b.data()));
            mm.IterateAll(gm->C());
        });
    };
    for (const auto& [arch, sums] :
         {std::pair{Arch::Ascend910B, std::vector<float>{0, 8, 16}}, {Arch::Ascend950, {0, 12, 24}}}) {
        Bench bench(1, arch);
        for (size_t index = 0; index < 48; ++index) {
            bench.gm.a[index] = half(index / 16);
        }
        bench.Run(kernel);
        CHECK(bench.Sample(3, 16) == sums);
    }
}

TEST_CASE("each layout of a result", "[matmul]") {
    using Nz = InGm<float, false, CubeFormat::NZ>;
    Bench bench;
    const auto& c = bench.gm.c;

    bench.gm.LabelTiles(24, 32);
    bench.Run(StoreWhole<>, TilingOf(24, 32), kFromAiv, true);
    CHECK(bench.Sample(8, 128) == std::vector<float>{0, 0, 100, 0, 1, 1, 101, 0});

    bench.gm.LabelTiles(20, 32);
    bench.Run(StoreWhole<PlainMatmul<CFG_NORM, Nz>>, TilingOf(20, 32), kOnAic, false);
    CHECK(std::vector{c[319], c[320], c[639], c[640]} == std::vector<float>{100, 1, 101, 0});

    bench.gm.LabelTiles(32, 32);
    bench.Run(StoreWhole<PlainMatmul<kConfigWith<&MatmulConfig::isEnableChannelSplit, true>, Nz>>, TilingOf(32, 32),
              kOnAic, false);
    CHECK(bench.Sample(8, 128) == std::vector<float>{0, 100, 0, 100, 1, 101, 1, 101});

    bench.gm.LabelTiles(32, 48);
    bench.Run(StoreWhole<PlainMatmul<CFG_NORM, InGm<float, false, CubeFormat::COLUMN_MAJOR>>>, TilingOf(32, 48), kOnAic,
              false);
    CHECK(std::vector{c[15], c[16], c[32], c[512], c[1535]} == std::vector<float>{0, 100, 0, 1, 102});
}

TEST_CASE("a tile goes to GM and UB at once, or to UB with padded rows", "[matmul]") {
    using ToUb = PlainMatmul<CFG_NORM, InUb<float>>;
    Bench bench;
    bench.Run([](Matrices* gm) {
        WithMatmul<ToUb>(kFromAiv, TilingOf(2, 6), [=](ToUb& mm) {
            const AscendC::LocalTensor<float> local(AscendC::TPosition::VECIN, 0, 48);
            AscendC::Duplicate(local, -1.0F, 48);
            AscendC::PipeBarrier<PIPE_ALL>();
            gm->GiveTo(mm);
            mm.Iterate();
            mm.GetTensorC(gm->Second(), local[32], 0, true);
            mm.GetTensorC<true, true>(local, 0, true, 2, 6, 0, 1);
            AscendC::PipeBarrier<PIPE_ALL>();
            AscendC::DataCopy(gm->C(), local, 48);
        });
    });
    CHECK(bench.Sample(24, 2) == std::vector<float>{16, 16, 16, 0,  -1, -1, -1, -1, 16, 16, 16, 0,
                                                    -1, -1, -1, -1, 16, 16, 16, 16, 16, 16, -1, -1});
    CHECK(std::vector{bench.gm.second[11], bench.gm.second[12]} == std::vector<float>{16, 0});
}

TEST_CASE("a store with enAtomic turns the AIC's atomic mode off", "[matmul]") {
    Bench bench;
    for (const uint8_t enAtomic : {uint8_t{0}, uint8_t{1}}) {
        bench.gm.FillWithOnes();
        bench.Run(
            [](Matrices* gm, uint8_t first) {
                WithMatmul(kOnAic, TilingOf(16, 16), [=](PlainMatmul<>& mm) {
                    gm->GiveTo(mm);
                    AscendC::SetAtomicAdd<float>();
                    mm.IterateAll(gm->C(), first);
                    mm.IterateAll(gm->C());
                    AscendC::SetAtomicNone();
                });
            },
            enAtomic);
        CHECK(bench.gm.c[0] == (enAtomic == 1 ? 16 : 32));
    }
}

/// Each AIV writes half of A, and then reads the whole result.
void ShareOneProduct(Matrices* gm, bool sync) {
    using Shared = PlainMatmul<CFG_NORM, InGm<float>, SharedHalves, SharedHalves>;
    WithMatmul<Shared>(kFromAiv, TilingOf(16, 16), [=](Shared& mm) {
        const auto self = static_cast<size_t>(AscendC::GetBlockIdx());
        const AscendC::LocalTensor<half> rows(AscendC::TPosition::VECOUT, 0, 128);
        const AscendC::LocalTensor<float> result(AscendC::TPosition::VECIN, 256, 256);
        AscendC::Duplicate(rows, half(self + 2), 128);
        AscendC::PipeBarrier<PIPE_ALL>();
        AscendC::DataCopy(TensorAt<half>(gm->a.data())[self * 128], rows, 128);
        gm->GiveTo(mm);
        if (sync) {
            mm.IterateAll(gm->Second(), 1);
        } else {
            mm.IterateAll<false>(gm->Second(), 1, false, true);
            mm.WaitIterateAll();
        }
        AscendC::DataCopy(result, gm->Second(), 256);
        AscendC::PipeBarrier<PIPE_ALL>();
        AscendC::DataCopy(gm->C()[self * 256], result, 256);
    });
}

TEST_CASE("with IBSHARE on A and B, two AIVs have one product", "[matmul]") {
    Bench bench(2);
    for (int trial = 0; trial < 20; ++trial) {
        bench.gm.FillWithOnes();
        const LaunchSummary summary = bench.device.Launch(ShareOneProduct, &bench.gm, trial % 2 == 0);
        REQUIRE(summary.matmulTiles == 1);
        REQUIRE(summary.warnings.empty());
        REQUIRE(bench.Sample(4, 128) == std::vector<float>{32, 48, 32, 48});
    }
}

TEST_CASE("on arch 3510, two AIVs that share a product each get half of its rows in UB", "[matmul]") {
    using Split = PlainMatmul<CFG_NORM, InUb<float>, SharedHalves, SharedHalves>;
    Bench bench(2, Arch::Ascend950);
    for (size_t index = 0; index < 256; ++index) {
        bench.gm.a[index] = half(1 + index / 16);
    }
    bench.Run([](Matrices* gm) {
        WithMatmul<Split>(kFromAiv, TilingOf(3, 16), [=](Split& mm) {
            const AscendC::LocalTensor<float> rows(AscendC::TPosition::VECIN, 0, 48);
            AscendC::Duplicate(rows, 0.0F, 48);
            AscendC::PipeBarrier<PIPE_ALL>();
            gm->GiveTo(mm);
            mm.Iterate();
            mm.GetTensorC(rows, 0, true);
            AscendC::PipeBarrier<PIPE_ALL>();
            AscendC::DataCopy(gm->C()[48 * size_t{mm.GetSubBlockIdx()}], rows, 48);
        });
    });
    CHECK(bench.Sample(6, 16) == std::vector<float>{16, 32, 0, 48, 0, 0});
}

TEST_CASE("a scalar operand sums the other along K", "[matmul]") {
    Bench bench;
    bench.gm.LabelTiles(32, 32);
    bench.Run([](Matrices* gm) {
        WithMatmul(kFromAiv, TilingOf(32, 32), [=](PlainMatmul<>& mm) {
            gm->GiveTo(mm);
            mm.SetTensorA(half(2));
            mm.SetTail(1, 32);
            mm.IterateAll(gm->C());
            gm->GiveTo(mm);
            mm.SetTensorB(half(3));
            mm.SetTail(32, 1);
            mm.IterateAll(gm->Second());
        });
    });
    CHECK(bench.Sample(3, 16) == std::vector<float>{30, 32, 0});
    CHECK(std::vector{bench.gm.second[0], bench.gm.second[512]} == std::vector<float>{3, 303});
}

TEST_CASE("HF32 rounds the inputs, and enableRelu the result", "[matmul]") {
    using Floats = PlainMatmul<kConfigWith<&MatmulConfig::enableRelu, true>, InGm<float>, InGm<float>, InGm<float>>;
    const auto kernel = [](Matrices* gm, bool hf32, int32_t mode) {
        WithMatmul<Floats>(kOnAic, TilingOf(4, 1, 1), [=](Floats& mm) {
            mm.SetHF32(hf32, mode);
            mm.SetTensorA(gm->Second());
            mm.SetTensorB(1.0F);
            mm.IterateAll(gm->C());
        });
    };
    for (const auto& [arch, unit] : {std::pair{Arch::Ascend910B, 0x1p-11F}, {Arch::Ascend950, 0x1p-10F}}) {
        Bench bench(1, arch);
        const std::vector<float> inputs{1 + unit / 2, 1 + 3 * unit / 2, 1 + unit / 4, -1};
        std::copy(inputs.begin(), inputs.end(), bench.gm.second.begin());
        bench.Run(kernel, false, 0);
        CHECK(bench.Sample(4, 1) == std::vector<float>{inputs[0], inputs[1], inputs[2], 0});
        bench.Run(kernel, true, 0);
        CHECK(bench.Sample(4, 1) == std::vector<float>{1, 1 + 2 * unit, 1, 0});
        bench.Run(kernel, true, 1);
        CHECK(bench.Sample(4, 1) == std::vector<float>{1 + unit, 1 + 2 * unit, 1, 0});
    }
}

/// The sum is the bias, since A is zero.
template <class In, class Sum, class Out>
void Quantise(Matrices* gm, uint64_t parameter) {
    using Matmul = AscendC::Matmul<InGm<In>, InGm<In>, InGm<Out>, InGm<Sum>>;
    WithMatmul<Matmul>(kOnAic, TilingOf(1, 1), [=](Matmul& mm) {
        gm->GiveTo(mm);
        mm.SetBias(TensorAt<Sum>(gm->bias.data()));
        mm.SetQuantScalar(parameter);
        mm.IterateAll(TensorAt<Out>(gm->c.data()));
    });
}

TEST_CASE("each field of a quantisation parameter", "[matmul]") {
    constexpr uint64_t kSigned = uint64_t{1} << 46;
    const auto shift = [](uint64_t bits) { return uint64_t{1} << 36 | (bits - 1) << 32; };
    const auto offset = [](int64_t value) { return static_cast<uint64_t>(value & 0x1ff) << 37; };
    struct Row {
        int32_t sum;
        float scale;
        uint64_t fields;
        int byteOfInteger;
        int byteOfFloat;
        float halfOfInteger;
        Arch arch = Arch::Ascend910B;
    };
    Bench of2201;
    Bench of3510(1, Arch::Ascend950);
    for (const Row& row :
         {Row{16, 10, kSigned, 127, 127, 160}, Row{16, 10, 0, 160, 160, 160}, Row{-16, 10, kSigned, -128, -128, -160},
          Row{-16, 1, 0, 0, 0, -16}, Row{300, 1, 0, 255, 255, 300}, Row{5, 0.5F, kSigned, 2, 2, 2.5F},
          Row{7, 0.5F, kSigned | offset(-20), -16, -16, 3.5F}, Row{1000, 1, kSigned | offset(-200), 55, 55, 1000},
          Row{100, 1 + 0x1p-11F, 0, 100, 100, 100}, Row{100, 1, kSigned | shift(2), 25, 100, 25},
          Row{-5, 1, kSigned | shift(1), -3, -5, -3}, Row{1 << 20, 0x1p-10F, kSigned | shift(1), 32, 127, 32},
          Row{100, 1, kSigned | uint64_t{3} << 32, 100, 100, 100},
          Row{100, 1, kSigned | shift(2), 100, 100, 100, Arch::Ascend950}}) {
        INFO("sum " << row.sum << ", scale " << row.scale << ", fields " << std::hex << row.fields);
        Bench& bench = row.arch == Arch::Ascend950 ? of3510 : of2201;
        const uint64_t parameter = std::bit_cast<uint32_t>(row.scale) | row.fields;
        const auto lowBits = [&] { return std::bit_cast<uint32_t>(bench.gm.c[0]); };
        bench.gm.a.fill(half(0));
        bench.gm.bias[0] = std::bit_cast<float>(row.sum);
        bench.Run(Quantise<int8_t, int32_t, int8_t>, parameter);
        CHECK(static_cast<uint8_t>(lowBits()) == static_cast<uint8_t>(row.byteOfInteger));
        bench.Run(Quantise<int8_t, int32_t, half>, parameter);
        CHECK(static_cast<float>(std::bit_cast<half>(static_cast<uint16_t>(lowBits()))) == row.halfOfInteger);
        bench.gm.bias[0] = static_cast<float>(row.sum);
        bench.Run(Quantise<half, float, int8_t>, parameter);
        CHECK(static_cast<uint8_t>(lowBits()) == static_cast<uint8_t>(row.byteOfFloat));
    }
}

TEST_CASE("the makers of a configuration keep their arguments", "[matmul]") {
    constexpr MatmulConfig kMdl =
        GetMDLConfig(true, false, 2, false, false, false, true, false, false, false, true, true);
    STATIC_REQUIRE((kMdl.doMultiDataLoad && kMdl.intrinsicsCheck && kMdl.doMTE2Preload == 2 && !kMdl.enableReuse &&
                    kMdl.enableMixDualMaster && kMdl.enableKdimReorderLoad));
    STATIC_REQUIRE((GetSpecialMDLConfig().doSpecialMDL && !GetSpecialMDLConfig().doMultiDataLoad));
    STATIC_REQUIRE(GetIBShareNormConfig(false, false, false, BatchMode::NONE, true).enableDoubleCache);
    STATIC_REQUIRE(!GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulBiasParams{.enableSetBias = false}).enableSetBias);
    STATIC_REQUIRE(!GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulBiasParams{.enableBias = false}).enableSetBias);
}

}  // namespace
}  // namespace cubegroup::test
