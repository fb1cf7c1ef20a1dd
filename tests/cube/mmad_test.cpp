// Mmad against sums that are made one element at a time. The inputs are small whole numbers, so each sum is exact, and
// all that lies outside m, n and k is random bits.
#include "c_api/asc_simd.h"
#include "cube/cube_image.h"

namespace cubegroup::test {
namespace {

enum class Start : uint8_t { Zero, OldSums, Bias };

struct MmadCase {
    Spelling spelling;
    ElementType type;
    uint16_t m;
    uint16_t n;
    uint16_t k;
    Start start;
    bool alignsK;
};

constexpr uint32_t kBiasOffset = 16;  ///< In sums.

template <class In, class Sum>
void RunMmadOf(const MmadCase& given) {
    const bool fromBias = given.start == Start::Bias;
    const bool fromZero = given.start == Start::Zero;
    Sum* const c = PointerAt<Sum>(TPosition::CO1);
    In* const a = PointerAt<In>(TPosition::A2);
    In* const b = PointerAt<In>(TPosition::B2);
    AscendC::MmadParams params(given.m, given.n, given.k, 0, false, fromZero);
    params.kDirectionAlign = given.alignsK;
    if (given.spelling == Spelling::Intrinsic) {
        mad(c, a, b, kBiasOffset * sizeof(Sum), given.m, given.k, given.n, 0, given.alignsK, fromBias, fromZero);
    } else if (given.spelling == Spelling::C) {
        const uint64_t packed =
            uint64_t{kBiasOffset * sizeof(Sum)} << 32 | static_cast<uint32_t>(reinterpret_cast<uint64_t>(c));
        asc_mmad(fromBias ? reinterpret_cast<Sum*>(packed) : c, a, b, given.m, given.k, given.n, 0, given.alignsK,
                 fromBias, fromZero);
    } else if (fromBias) {
        AscendC::Mmad(StoreAt<Sum>(TPosition::CO1), StoreAt<In>(TPosition::A2), StoreAt<In>(TPosition::B2),
                      StoreAt<Sum>(TPosition::C2)[kBiasOffset], params);
    } else {
        AscendC::Mmad(StoreAt<Sum>(TPosition::CO1), StoreAt<In>(TPosition::A2), StoreAt<In>(TPosition::B2), params);
    }
}

void RunMmad(GM_ADDR /*gm*/, const MmadCase& given) {
    switch (given.type) {
        case ElementType::Half: return RunMmadOf<half, float>(given);
        case ElementType::Bfloat16: return RunMmadOf<bfloat16_t, float>(given);
        case ElementType::Float: return RunMmadOf<float, float>(given);
        case ElementType::Int8: return RunMmadOf<int8_t, int32_t>(given);
        default: return RunMmadOf<AscendC::int4b_t, int32_t>(given);
    }
}

uint32_t BitsAs(ElementType type, int value) {
    switch (type) {
        case ElementType::Half: return half(value).Bits();
        case ElementType::Bfloat16: return bfloat16_t(value).Bits();
        case ElementType::Float: return std::bit_cast<uint32_t>(static_cast<float>(value));
        default: return static_cast<uint32_t>(value);
    }
}

/// Puts the inputs in `before`, and returns the image after the product.
CubeImage ModelMmad(CubeBench& bench, const MmadCase& given, CubeImage& before) {
    const size_t bits = ElementBitsOf(given.type);
    const size_t c0 = 256 / bits;
    const ElementType sumType = bits <= 8 ? ElementType::Int32 : ElementType::Float;
    const int most = bits == 4 ? 8 : 128;
    const size_t acrossA = given.alignsK && bits == 32 ? 2 * Ceil(given.k, 16) : Ceil(given.k, c0);
    const size_t height = 16 * Ceil(given.m, 16);
    const size_t width = 16 * Ceil(given.n, 16);
    std::vector<int> sums(height * width);
    for (size_t column = 0; column < width; ++column) {
        const int bias = bench.Pick<int>(-999, 999);
        before.bias.Set(32, kBiasOffset + column, BitsAs(sumType, bias));
        for (size_t row = 0; row < height; ++row) {
            const int old = bench.Pick<int>(-999, 999);
            before.c.Set(32, IndexInC(row, column, height), BitsAs(sumType, old));
            if (given.start == Start::OldSums) {
                sums[row * width + column] = old;
            } else if (given.start == Start::Bias && row < given.m && column < given.n) {
                sums[row * width + column] = bias;
            }
        }
    }
    std::vector<int> ofB(given.n);
    for (size_t step = 0; step < given.k; ++step) {
        for (size_t column = 0; column < given.n; ++column) {
            ofB[column] = bench.Pick<int>(-most, most - 1);
            before.b.Set(bits, IndexInB(step, column, width / 16, c0), BitsAs(given.type, ofB[column]));
        }
        for (size_t row = 0; row < given.m; ++row) {
            const int ofA = bench.Pick<int>(-most, most - 1);
            before.a.Set(bits, given.m == 1 ? step : IndexInA(row, step, acrossA, c0), BitsAs(given.type, ofA));
            for (size_t column = 0; column < given.n; ++column) {
                sums[row * width + column] += ofA * ofB[column];
            }
        }
    }
    CubeImage after = before;
    for (size_t index = 0; index < sums.size(); ++index) {
        after.c.Set(32, IndexInC(index / width, index % width, height), BitsAs(sumType, sums[index]));
    }
    return after;
}

TEST_CASE("Mmad multiplies each type, with tails, a bias and GEMV", "[cube][plain]") {
    using enum ElementType;
    constexpr std::array kTypes{Half, Bfloat16, Float, Int8, Int4};
    CubeBench bench;
    const CubeImage noise = bench.RandomImage();
    for (int run = 0; run < Runs(60, 2000); ++run) {
        MmadCase given{};
        given.spelling = bench.Pick<Spelling>(0, 2);
        given.type = kTypes[static_cast<size_t>(run) % kTypes.size()];
        given.m = bench.Pick(0, 4) == 0 ? 1 : bench.Pick(2, 40);
        given.n = bench.Pick(1, 70);
        given.k = bench.Pick(1, given.type == Float ? 60 : 140);
        given.start = bench.Pick<Start>(0, 2);
        given.alignsK = bench.Toss();
        CAPTURE(run, ToString(given.type), given.m, given.n, given.k, given.start, given.spelling);
        CubeImage before = noise;
        const CubeImage expected = ModelMmad(bench, given, before);
        bench.Check(before, expected, RunMmad, given);
    }
}

TEST_CASE("HF32 keeps 11 bits of an input's fraction", "[cube][plain]") {
    struct Rounding {
        bool isOn;
        bool tiesAway;
        float product;
    };
    const Rounding rounding =
        GENERATE(Rounding{false, false, 1 + 0x1p-12F}, Rounding{true, false, 1}, Rounding{true, true, 1 + 0x1p-11F});
    CubeBench bench;
    CubeImage before = bench.RandomImage();
    before.a.Set(32, 0, std::bit_cast<uint32_t>(1 + 0x1p-12F));
    before.b.Set(32, 0, std::bit_cast<uint32_t>(1.0F));
    CubeImage expected = before;
    std::fill_n(expected.c.bytes.begin(), 1024, 0);
    expected.c.Set(32, 0, std::bit_cast<uint32_t>(rounding.product));
    bench.Check<Rounding>(
        before, expected,
        [](GM_ADDR, const Rounding& given) {
            AscendC::SetHF32Mode(given.isOn ? AscendC::HF32Mode::ENABLE : AscendC::HF32Mode::DISABLE);
            AscendC::SetHF32TransMode(given.tiesAway);
            RunMmadOf<float, float>({Spelling::Cpp, ElementType::Float, 1, 1, 1, Start::Zero, false});
        },
        rounding);
}

TEST_CASE("a sparse product takes the elements of A that B's indexes name", "[cube][plain]") {
    constexpr size_t kM = 32;
    constexpr size_t kN = 48;
    constexpr size_t kK = 128;
    constexpr size_t kFractals = kN / 16 * kK / 64;
    constexpr size_t kIndexes = 8192;  // Their place in L1.
    CubeBench bench;
    CubeImage before = bench.RandomImage();
    std::fill_n(before.l1.bytes.begin() + kIndexes, 4096, 0);
    std::vector<int> sums(kM * kN);
    for (size_t pair = 0; pair < kN * kK / 4; ++pair) {
        const size_t column = pair % kN;
        const size_t group = pair / kN;
        const auto first = bench.Pick<uint8_t>(0, 2);
        const std::array<uint8_t, 2> indexes{first, bench.Pick<uint8_t>(first, 2)};
        for (size_t member = 0; member < 2; ++member) {
            // The load begins at the second fractal.
            const size_t place = 512 + IndexInB(2 * group + member, column, kN / 16, 32);
            before.l1.bytes[kIndexes + place / 4] |= static_cast<uint8_t>(indexes[member] << (place % 4 * 2));
            for (size_t row = 0; row < kM; ++row) {
                const size_t step = 4 * group + member + indexes[member];
                sums[row * kN + column] += static_cast<int8_t>(before.a.Get(8, IndexInA(row, step, kK / 32, 32))) *
                                           static_cast<int8_t>(before.l1.Get(8, place));
            }
        }
    }
    CubeImage expected = before;
    std::copy_n(before.l1.bytes.begin() + 512, kFractals * 512, expected.b.bytes.begin() + 1024);
    for (size_t index = 0; index < sums.size(); ++index) {
        expected.c.Set(32, IndexInC(index / kN, index % kN, kM), static_cast<uint32_t>(sums[index]));
    }
    bench.Check<int>(
        before, expected,
        [](GM_ADDR, const int&) {
            const auto b = StoreAt<int8_t>(TPosition::B2)[1024];
            AscendC::LoadDataWithSparse(b, StoreAt<int8_t>(TPosition::A1), StoreAt<uint8_t>(TPosition::A1)[kIndexes],
                                        {1, kFractals, 0, 0, 0, false, 0});
            AscendC::MmadWithSparse(StoreAt<int32_t>(TPosition::CO1), StoreAt<int8_t>(TPosition::A2), b,
                                    {kM, kN, kK, 0, false, true});
        },
        0);
}

}  // namespace
}  // namespace cubegroup::test
