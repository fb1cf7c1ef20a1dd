// Copies out of L0C against a model of one sum. Sums are whole numbers and scales are eighths, so the model is exact.
#include <cmath>

#include "c_api/asc_simd.h"
#include "cube/cube_image.h"

namespace cubegroup::test {
namespace {

struct Conversion {
    QuantMode_t mode;
    bool isOfIntegers;
    ElementType result;
    bool hasScale;
    bool isPerColumn;
};

constexpr std::array<Conversion, 12> kConversions{{
    {NoQuant, false, ElementType::Float, false, false},
    {NoQuant, true, ElementType::Int32, false, false},
    {F322F16, false, ElementType::Half, false, false},
    {F322BF16, false, ElementType::Bfloat16, false, false},
    {DEQF16, true, ElementType::Half, true, false},
    {VDEQF16, true, ElementType::Half, true, true},
    {REQ8, true, ElementType::Int8, true, false},
    {VREQ8, true, ElementType::Int8, true, true},
    {QF322B8_PRE, false, ElementType::Int8, true, false},
    {VQF322B8_PRE, false, ElementType::Int8, true, true},
    {REQ4, true, ElementType::Int4, true, false},
    {VQF322S4_PRE, false, ElementType::Int4, true, true},
}};

struct ColumnScale {
    double factor;
    int offset;
    bool isSigned;

    uint64_t Packed() const {
        // The chip ignores the 13 lowest bits.
        return (std::bit_cast<uint32_t>(static_cast<float>(factor)) | 0x1abc) |
               (static_cast<uint64_t>(offset) & 0x1ff) << 37 | static_cast<uint64_t>(isSigned) << 46;
    }
};

enum class SumsCall : uint8_t { Fixpipe, DataCopy, C, Intrinsic };

struct SumsCase {
    SumsCall call;
    Conversion conversion;
    bool toL1;
    bool makesRows;
    AscendC::FixpipeParamsV220 params;
};

constexpr uint32_t kScalesInL1 = 3584;  ///< In scales, as is the next.
constexpr uint32_t kScalesInBuffer = 32;

template <class Result, class Sum>
void RunSumsOf(GM_ADDR gm, const SumsCase& given) {
    const AscendC::FixpipeParamsV220& params = given.params;
    const auto sums = StoreAt<Sum>(TPosition::CO1);
    const auto l1 = StoreAt<Result>(TPosition::A1);
    const auto scales = StoreAt<uint64_t>(TPosition::A1)[kScalesInL1];
    if (given.call == SumsCall::Fixpipe) {
        if (given.toL1) {
            AscendC::Fixpipe(l1, sums, scales, params);
        } else if (given.makesRows) {
            AscendC::Fixpipe(TensorAt<Result>(gm), sums, scales, params);
        } else {
            AscendC::Fixpipe<Result, Sum, AscendC::CFG_NZ>(TensorAt<Result>(gm), sums, scales, params);
        }
        return;
    }
    const uint8_t relu = params.reluEn ? 1 : 0;
    if (given.call == SumsCall::DataCopy) {
        AscendC::SetFixpipeNz2ndFlag(params.ndNum, params.srcNdStride, params.dstNdStride);
        AscendC::SetFixpipePreQuantFlag(params.deqScalar);
        AscendC::SetFixPipeConfig(StoreAt<uint64_t>(TPosition::C2PIPE2GM)[kScalesInBuffer]);
        AscendC::DataCopy(TensorAt<Result>(gm), sums,
                          {params.nSize, params.mSize, params.dstStride, params.srcStride, params.quantPre, relu,
                           params.isChannelSplit, given.makesRows});
    } else if (given.call == SumsCall::C) {
        asc_set_l0c_copy_params(params.ndNum, params.srcNdStride, params.dstNdStride);
        asc_set_l0c_copy_prequant(params.deqScalar);
        asc_set_l0c2gm_config(0, StoreAt<uint64_t>(TPosition::C2PIPE2GM).GetPhyAddr(kScalesInBuffer) >> 7, false);
        asc_copy_l0c2gm_sync(reinterpret_cast<Result*>(gm), PointerAt<Sum>(TPosition::CO1), params.nSize, params.mSize,
                             params.dstStride, params.srcStride, 0, params.quantPre, relu, params.isChannelSplit,
                             given.makesRows);
    } else {
        set_nd_para(uint64_t{params.dstNdStride} << 32 | uint64_t{params.srcNdStride} << 16 | params.ndNum);
        set_quant_pre(params.deqScalar);
        set_fpc(kScalesInBuffer * sizeof(uint64_t) / 128 << 8);
        copy_matrix_cc_to_gm(reinterpret_cast<Result*>(gm), PointerAt<Sum>(TPosition::CO1), 0, params.nSize,
                             params.mSize, params.dstStride, params.srcStride, 0, params.quantPre, relu,
                             params.isChannelSplit, given.makesRows);
    }
}

template <class Result>
void RunSumsTo(GM_ADDR gm, const SumsCase& given) {
    if (given.conversion.isOfIntegers) {
        RunSumsOf<Result, int32_t>(gm, given);
    } else {
        RunSumsOf<Result, float>(gm, given);
    }
}

void RunSums(GM_ADDR gm, const SumsCase& given) {
    switch (given.conversion.result) {
        case ElementType::Float: return RunSumsOf<float, float>(gm, given);
        case ElementType::Int32: return RunSumsOf<int32_t, int32_t>(gm, given);
        case ElementType::Bfloat16: return RunSumsOf<bfloat16_t, float>(gm, given);
        case ElementType::Half: return RunSumsTo<half>(gm, given);
        case ElementType::Int8: return RunSumsTo<int8_t>(gm, given);
        default: return RunSumsTo<AscendC::int4b_t>(gm, given);
    }
}

uint32_t ResultOf(int sum, const Conversion& conversion, const ColumnScale& scale) {
    const double value = conversion.hasScale ? sum * scale.factor : sum;
    const int whole = std::clamp(static_cast<int>(std::nearbyint(value)), -256, 255) + scale.offset;
    switch (conversion.result) {
        case ElementType::Float: return std::bit_cast<uint32_t>(static_cast<float>(sum));
        case ElementType::Int32: return static_cast<uint32_t>(sum);
        case ElementType::Half: return half(value).Bits();
        case ElementType::Bfloat16: return bfloat16_t(value).Bits();
        case ElementType::Int4: return static_cast<uint32_t>(std::clamp(whole, -8, 7));
        default:
            return static_cast<uint32_t>(scale.isSigned ? std::clamp(whole, -128, 127) : std::clamp(whole, 0, 255));
    }
}

size_t IndexOfResult(const SumsCase& given, size_t matrix, size_t row, size_t column) {
    const AscendC::FixpipeParamsV220& params = given.params;
    if (given.makesRows) {
        return matrix * params.dstNdStride + row * params.dstStride + column;
    }
    const size_t c0 = 256 / ElementBitsOf(given.conversion.result);
    const size_t wholeWidth = params.isChannelSplit ? 8 : std::max<size_t>(c0, 16);
    const size_t strip = column / wholeWidth;
    const size_t width = std::min(wholeWidth, params.nSize - strip * wholeWidth);
    return strip * params.dstStride * c0 + row * width + column % wholeWidth;
}

SumsCase RandomSumsCase(CubeBench& bench, const Conversion& conversion) {
    SumsCase given{bench.Pick<SumsCall>(0, 3), conversion, false, bench.Toss(), {}};
    given.toL1 = given.call == SumsCall::Fixpipe && !given.makesRows && conversion.mode != NoQuant && bench.Toss();
    AscendC::FixpipeParamsV220& params = given.params;
    params.quantPre = conversion.mode;
    params.reluEn = bench.Toss();
    params.mSize = bench.Pick(1, 30);
    params.srcStride = 16 * bench.Pick(2, 3);
    params.isChannelSplit = !given.makesRows && conversion.result == ElementType::Float && bench.Toss();
    if (given.makesRows) {
        params.nSize = conversion.result == ElementType::Int4 ? 2 * bench.Pick(1, 30) : bench.Pick(1, 60);
        params.dstStride = params.nSize + 2U * bench.Pick(0, 9);
        params.ndNum = bench.Pick(1, 2);
        params.srcNdStride = bench.Pick(12, 14);
        params.dstNdStride = 2 * bench.Pick(1200, 1300);
    } else {
        params.nSize = params.isChannelSplit ? 8 * bench.Pick(1, 9) : 16 * bench.Pick(1, 5);
        params.dstStride = 2U * params.mSize + bench.Pick(0, 5);
    }
    return given;
}

TEST_CASE("copies out of L0C convert in each mode, to rows and to NZ", "[cube][plain]") {
    CubeBench bench;
    const CubeImage noise = bench.RandomImage();
    for (int run = 0; run < Runs(120, 3000); ++run) {
        const Conversion& conversion = kConversions[static_cast<size_t>(run) % kConversions.size()];
        SumsCase given = RandomSumsCase(bench, conversion);
        const AscendC::FixpipeParamsV220& params = given.params;
        CubeImage before = noise;
        std::vector<ColumnScale> scales;
        for (size_t column = 0; column < params.nSize; ++column) {
            scales.push_back({bench.Pick(1, 12) / 8.0, bench.Pick<int>(-5, 5), bench.Toss()});
            const uint64_t packed = scales.back().Packed();
            uint8_t* table = given.call == SumsCall::Fixpipe ? &before.l1.bytes[size_t{8} * kScalesInL1]
                                                             : &before.scales.bytes[size_t{8} * kScalesInBuffer];
            std::memcpy(table + 8 * column, &packed, sizeof(packed));
        }
        given.params.deqScalar = scales.back().Packed();
        CubeImage expected = before;
        const int most = conversion.result == ElementType::Int4 ? 12 : 400;
        for (size_t index = 0; index < size_t{params.ndNum} * params.mSize * params.nSize; ++index) {
            const size_t column = index % params.nSize;
            const size_t row = index / params.nSize % params.mSize;
            const size_t matrix = index / params.nSize / params.mSize;
            const int sum = bench.Pick<int>(-most, most);
            before.c.Set(32, matrix * params.srcNdStride * 256 + IndexInC(row, column, params.srcStride),
                         conversion.isOfIntegers ? static_cast<uint32_t>(sum)
                                                 : std::bit_cast<uint32_t>(static_cast<float>(sum)));
            (given.toL1 ? expected.l1 : expected.gm)
                .Set(ElementBitsOf(conversion.result), IndexOfResult(given, matrix, row, column),
                     ResultOf(params.reluEn ? std::max(sum, 0) : sum, conversion,
                              conversion.isPerColumn ? scales[column] : scales.back()));
        }
        expected.c = before.c;
        CAPTURE(run, given.call, conversion.mode, given.makesRows, given.toL1);
        bench.Check(before, expected, RunSums, given);
    }
}

static_assert(QF322F16_PRE != F322F16 && VQF322BF16_PRE != F322BF16, "a kernel may name the modes of arch 3510");

TEST_CASE("Fixpipe adds atomically, has a leaky ReLU, and takes its older parameters", "[cube][plain]") {
    CubeBench bench;
    CubeImage before = bench.RandomImage();
    const auto bitsOf = [](double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); };
    const auto sumAt = [](size_t row, size_t column) { return static_cast<double>(row * 32 + column) - 50; };
    for (size_t index = 0; index < 96; ++index) {
        before.c.Set(32, IndexInC(index / 32, index % 32, 16), bitsOf(sumAt(index / 32, index % 32)));
        before.gm.Set(32, index, bitsOf(1000));
    }
    CubeImage expected = before;
    for (size_t index = 0; index < 60; ++index) {
        const double sum = sumAt(index / 20, index % 20);
        expected.gm.Set(32, index, bitsOf(1000 + sum));
        expected.gm.Set(32, 128 + index, bitsOf(sum < 0 ? sum / 4 : sum));
    }
    bench.Check<int>(
        before, expected,
        [](GM_ADDR gm, const int&) {
            AscendC::FixpipeParams<float> params(2, 6, 0, 20);
            params.nz2ndParams = {true, 1, 0, 0, 20};
            AscendC::SetAtomicAdd<float>();
            AscendC::Fixpipe(TensorAt<float>(gm), StoreAt<float>(TPosition::CO1), params);
            AscendC::SetAtomicNone();
            asc_set_l0c2gm_lrelu_alpha(0.25F);
            asc_copy_l0c2gm(reinterpret_cast<float*>(gm) + 128, PointerAt<float>(TPosition::CO1), 20, 3, 20, 16, 0,
                            NoQuant, 2, false, true);
        },
        0);
}

}  // namespace
}  // namespace cubegroup::test
