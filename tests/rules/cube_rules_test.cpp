// The checked rules on a small product by hand, which leaves out or spoils one step.
#include "cubegroup/cube/cube.h"
#include "rules/findings_of.h"

namespace cubegroup::test {
namespace {

using AscendC::HardEvent;

enum class Slip : uint8_t {
    None,
    NoFlagAfterCopy,
    NoFlagAfterLoad,
    NoFlagAfterProduct,
    NoFlagAfterFixpipe,
    NoBarrierBetweenProducts,
    NeverFull,
    NeverEmpty,
    UnitFlagOnOneSide,
    LeftFull,
    UnwrittenTailOfK,
    UnwrittenSums,
    UnwrittenBias,
    BiasWithZeroStart,
    LoadPastBuffer,
    TooManyRepeats,
    TransposedBytes,
    MisalignedSums,
    WrongQuantMode,
    SumsInL1,
    NoImageSize,
    OtherChipsLoad,
    PastL0c,
};

struct HandProduct {
    Slip slip = Slip::None;
    uint16_t side = 32;  ///< m and n.
    bool usesUnitFlags = false;
};

/// C = 2 * A * B, twice. A has 3 unwritten rows that fill up its last fractal, and k is 20.
template <class In, class Sum>
class HandProductKernel {
public:
    HandProductKernel(GM_ADDR gm, const HandProduct& product) : gm_(gm), product_(product), side_(product.side) {}

    void Run() {
        Load();
        for (int round = 0; round < 2; ++round) {
            Multiply();
            CopyOut(round);
        }
    }

private:
    static constexpr uint16_t kDepth = 20;
    static constexpr uint16_t kPaddedDepth = 32;

    bool Slips(Slip slip) const { return product_.slip == slip; }

    void Load() {
        // A is stored by rows. B is stored by k, so the rows of its k past 20 are unwritten.
        AscendC::DataCopy(l1A_, TensorAt<In>(gm_), {1, side_ - 3, kDepth, 0, kDepth, side_, 1, 0});
        AscendC::DataCopy(l1B_, TensorAt<In>(gm_), {1, kDepth, side_, 0, side_, kPaddedDepth, 1, 0});
        OrderUnless<HardEvent::MTE2_MTE1>(Slips(Slip::NoFlagAfterCopy));
        AscendC::LoadData3DParamsV2<In> params;
        params.l1H = 1;
        params.l1W = params.mExtension = side_;
        params.channelSize = params.kExtension = kPaddedDepth;
        AscendC::LoadData(a_, l1A_, params);
        constexpr uint32_t kSquareSide = 32 / sizeof(In);
        constexpr uint32_t kSquaresAlongK = kPaddedDepth / kSquareSide;
        for (uint32_t step = 0; step < kSquaresAlongK; ++step) {
            AscendC::LoadDataWithTranspose(b_[step * kSquareSide * side_], l1B_,
                                           {step, side_ / kSquareSide, kSquaresAlongK, kSquareSide / 16 - 1, 0});
        }
        OrderUnless<HardEvent::MTE1_M>(Slips(Slip::NoFlagAfterLoad));
    }

    void Multiply() {
        AscendC::MmadParams params(side_, side_, Slips(Slip::UnwrittenTailOfK) ? kPaddedDepth : kDepth,
                                   product_.usesUnitFlags ? 2 : 0, false, !Slips(Slip::UnwrittenSums));
        AscendC::Mmad(c_, a_, b_, params);  // first
        if (side_ < 64 && !Slips(Slip::NoBarrierBetweenProducts)) {
            AscendC::PipeBarrier<PIPE_M>();
        }
        params.cmatrixInitVal = false;
        params.unitFlag = product_.usesUnitFlags && !Slips(Slip::NeverFull) ? 3 : params.unitFlag;
        AscendC::Mmad(c_, a_, b_, params);  // second
        OrderUnless<HardEvent::M_FIX>(product_.usesUnitFlags || Slips(Slip::NoFlagAfterProduct));
    }

    void CopyOut(int round) {
        AscendC::FixpipeParamsV220 params(side_, side_, side_, side_, false);
        if (product_.usesUnitFlags && !Slips(Slip::UnitFlagOnOneSide)) {
            params.unitFlag = Slips(round == 0 ? Slip::NeverEmpty : Slip::LeftFull) ? 2 : 3;
        }
        const auto out = TensorAt<Sum>(gm_ + (round + 1) * 16384);
        AscendC::Fixpipe(out, c_, params);
        OrderUnless<HardEvent::FIX_M>(product_.usesUnitFlags || Slips(Slip::NoFlagAfterFixpipe));
    }

    GM_ADDR gm_;
    HandProduct product_;
    uint16_t side_;
    AscendC::LocalTensor<In> l1A_{AscendC::TPosition::A1, 0, 4096};
    AscendC::LocalTensor<In> l1B_{AscendC::TPosition::B1, 8192, 4096};
    AscendC::LocalTensor<In> a_{AscendC::TPosition::A2, 0, 4096};
    AscendC::LocalTensor<In> b_{AscendC::TPosition::B2, 0, 4096};
    AscendC::LocalTensor<Sum> c_{AscendC::TPosition::CO1, 0, 4096};
};

template <class In, class Sum>
void RunHandProduct(GM_ADDR gm, HandProduct product) {
    if ASCEND_IS_AIC {
        HandProductKernel<In, Sum>(gm, product).Run();
    }
}

void MisuseCube(GM_ADDR gm, HandProduct product) {
    using enum AscendC::TPosition;
    if ASCEND_IS_AIV {
        return;
    }
    const auto slips = [&](Slip slip) { return product.slip == slip; };
    const AscendC::LocalTensor<half> l1(A1, 0, 1024);
    const AscendC::LocalTensor<half> a(A2, 0, slips(Slip::LoadPastBuffer) ? 128 : 256);
    const AscendC::LocalTensor<half> b(B2, 0, 256);
    const AscendC::LocalTensor<float> bias(C2, 0, 16);
    const AscendC::LocalTensor<float> c(slips(Slip::SumsInL1) ? A1 : CO1, slips(Slip::MisalignedSums) ? 512 : 0, 256);
    AscendC::Fill(l1, {1, 64, 0, 0});
    Order<HardEvent::MTE2_MTE1>();
    AscendC::LoadData2DParams load(0, 1, 1, 0, 0, slips(Slip::TransposedBytes), 0);
    load.repeatTimes = slips(Slip::TooManyRepeats) ? 257 : 1;
    AscendC::LoadData(a.ReinterpretCast<int8_t>(), l1.ReinterpretCast<int8_t>(), load);
    if (!slips(Slip::NoImageSize)) {
        AscendC::SetFmatrix(1, 16, std::array<uint8_t, 4>().data(), AscendC::FmatrixMode::FMATRIX_LEFT);
    }
    AscendC::LoadData(b, l1,
                      AscendC::LoadData3DParamsV2Pro(16, false, false, false, false, false, 0x100010, 0x010101010101));
    if (slips(Slip::OtherChipsLoad)) {
        AscendC::LoadData(b, l1, AscendC::LoadData2DParamsV2());
    }
    // Only the columns that leave L0C need a bias.
    if (!slips(Slip::UnwrittenBias)) {
        AscendC::DataCopy(bias, l1.ReinterpretCast<float>(), 8);
    }
    Order<HardEvent::MTE1_M>();
    const AscendC::MmadParams params(16, slips(Slip::PastL0c) ? 4000 : 16, 16, 0, false,
                                     slips(Slip::BiasWithZeroStart));
    AscendC::Mmad(c, a, b, bias, params);
    Order<HardEvent::M_FIX>();
    AscendC::FixpipeParamsV220 out(8, 16, 16, 16, false);
    out.quantPre = slips(Slip::WrongQuantMode) ? NoQuant : F322F16;
    AscendC::Fixpipe(TensorAt<half>(gm), c, out);
}

struct CubeSlipCase {
    const char* name;
    HandProduct product;
    const char* rule;
    const char* phrase;
    const char* line;  ///< A part of the line that is reported.
};

using HandKernel = void (*)(GM_ADDR, HandProduct);

std::vector<Report> CubeFindings(Device& device, HandKernel kernel, const HandProduct& product) {
    auto gm = device.Allocate<uint8_t>(kTwinBytes);
    std::fill(gm.begin(), gm.end(), 1);
    return device.Launch(kernel, gm.gm(), product).warnings;
}

void CheckCubeReport(const Report& report, const CubeSlipCase& expected) {
    CHECK(report.rule == expected.rule);
    CHECK_THAT(ToString(report), Says(expected.phrase));
    CHECK_THAT(SourceAt(report.location), Says(expected.line));
}

void CheckCubeWarnings(HandKernel kernel, const std::vector<CubeSlipCase>& cases) {
    Device device = MakeDevice(1, 1);
    for (const CubeSlipCase& one : cases) {
        const std::vector<Report> found = CubeFindings(device, kernel, one.product);
        INFO(one.name << "\n" << TextOf(found));
        REQUIRE(!found.empty());
        CHECK((found.size() == 1 || one.product.slip == Slip::UnitFlagOnOneSide));
        const auto named =
            std::find_if(found.begin(), found.end(), [&](const Report& report) { return report.rule == one.rule; });
        CheckCubeReport(named == found.end() ? found.front() : *named, one);
        CHECK(TextOf(CubeFindings(device, kernel, {Slip::None, one.product.side, one.product.usesUnitFlags})).empty());
    }
}

#define SLIP(name, ...)         \
#name, {                    \
        Slip::name, __VA_ARGS__ \
    }

TEST_CASE("the cube's pipes need their flags, or unit flags", "[rules]") {
    CheckCubeWarnings(RunHandProduct<half, float>,
                      {
                          {SLIP(NoFlagAfterCopy), "pipe-race", "MTE2_MTE1", "LoadData(a_"},
                          {SLIP(NoFlagAfterLoad), "pipe-race", "MTE1_M>", "// first"},
                          {SLIP(NoFlagAfterProduct), "pipe-race", "M_FIX", "Fixpipe"},
                          {SLIP(NoFlagAfterFixpipe), "pipe-race", "FIX_M", "// first"},
                          {SLIP(NoBarrierBetweenProducts, 48), "pipe-race", "PipeBarrier<PIPE_M>", "// second"},
                          {SLIP(NeverFull, 64, true), "flag-order", "until L0C is full at byte 0", "Fixpipe"},
                          {SLIP(NeverEmpty, 32, true), "flag-order", "until L0C is empty at byte 0", "// first"},
                          {SLIP(LeftFull, 32, true), "flag-unpaired", "outlives the kernel", "// second"},
                          {SLIP(UnitFlagOnOneSide, 32, true), "pipe-race", "M_FIX", "Fixpipe"},
                      });
}

TEST_CASE("unwritten data is reported if it is summed and leaves L0C", "[rules]") {
    CheckCubeWarnings(RunHandProduct<half, float>,
                      {{SLIP(UnwrittenTailOfK), "uninitialized-read",
                        "bytes 8832 to 9215 of L1, which nothing has written", "Fixpipe"},
                       {SLIP(UnwrittenSums), "uninitialized-read", "of L0C, which nothing has written", "Fixpipe"}});
    // A's tail is zeroes, which make B's harmless if they are integers.
    Device device = MakeDevice(1, 1);
    CHECK(TextOf(CubeFindings(device, RunHandProduct<int8_t, int32_t>, {Slip::UnwrittenTailOfK})).empty());
}

TEST_CASE("misuse of the cube is named at its line", "[rules]") {
    CheckCubeWarnings(
        MisuseCube,
        {
            {SLIP(UnwrittenBias), "uninitialized-read", "the BiasTable", "Fixpipe"},
            {SLIP(BiasWithZeroStart), "invalid-operand", "set cmatrixInitVal to false", "Mmad"},
            {SLIP(LoadPastBuffer), "out-of-bounds", "bytes 0 to 511 of a buffer of 256 in L0A", "LoadData(a."},
            {SLIP(TooManyRepeats), "truncated-argument", "257", "repeatTimes"},
            {SLIP(TransposedBytes), "not-on-chip", "LoadDataWithTranspose", "LoadData(a."},
        });
    Device device = MakeDevice(1, 1);
    for (const CubeSlipCase& one : std::vector<CubeSlipCase>{
             {SLIP(MisalignedSums), "misaligned", "past a multiple of 1024 in L0C", "Mmad"},
             {SLIP(WrongQuantMode), "invalid-operand", "set quantPre to F322F16", "Fixpipe"},
             {SLIP(SumsInL1), "invalid-operand", "it must be in L0C", "Mmad"},
             {SLIP(NoImageSize), "invalid-operand", "call SetFmatrix with FMATRIX_LEFT", "LoadData("},
             {SLIP(OtherChipsLoad), "unsupported", "parameters that arch 2201 lacks", "ParamsV2()"},
             {SLIP(PastL0c), "out-of-bounds", "L0C holds 131072", "Mmad"},
         }) {
        INFO(one.name);
        CheckCubeReport(FaultOf([&] { CubeFindings(device, MisuseCube, one.product); }), one);
    }
}

#undef SLIP

TEST_CASE("32 loads in a row get advice", "[rules]") {
    const auto load = [](int calls) {
        for (int call = 0; call < calls; ++call) {
            AscendC::LoadData(AscendC::LocalTensor<half>(AscendC::TPosition::A2, 0, 256),
                              AscendC::LocalTensor<half>(AscendC::TPosition::A1, 0, 256), {0, 1, 1, 0, 0, false, 0});
        }
    };
    Device device = MakeDevice(1, 1, {.advise = true});
    CHECK_THAT(TextOf(device.Launch(+load, 32).warnings), Says("queue-depth") && Says("MTE1"));
    CHECK(device.Launch(+load, 31).warnings.empty());
}

TEST_CASE("the AIVs of a mixed kernel pass over a cube call in silence", "[rules]") {
    const auto fill = [](GM_ADDR) {
        AscendC::Fill(AscendC::LocalTensor<half>(AscendC::TPosition::A1, 0, 16), {1, 1, 0, 0});
    };
    Device mixed = MakeDevice(1, 1);
    CHECK(FindingsOf(mixed, +fill).empty());
}

}  // namespace
}  // namespace cubegroup::test
