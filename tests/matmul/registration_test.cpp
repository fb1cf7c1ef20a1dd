// The matmul as REGIST_MATMUL_OBJ gives it to an AIV.
#include <algorithm>

#include "cubegroup/matmul/registration.h"
#include "cubegroup/tiling/tiler.h"
#include "matmul/small_products.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

// Three tiles down and two across, the last of each ragged.
constexpr int kM = 80;
constexpr int kN = 48;
constexpr int kK = 64;
constexpr int kBase = 32;

TCubeTiling SmallTiling(ElementType input = ElementType::Half, bool alongN = false) {
    return PlanTiling({.shape = {kM, kN, kK},
                       .target = {.input = input, .bias = ElementType::Float},
                       .base = {kBase, kBase, 0},
                       .iterateAlongN = alongN,
                       .ungrouped = true});
}

/// Counts the elements of C that are not within `tolerance` of `finish(exact sum, column)`.
template <class Finish>
int CountWrong(const Operand& a, const Operand& b, const Operand& c, Finish finish, double tolerance = 1e-4) {
    int wrong = 0;
    for (int row = 0; row < kM; ++row) {
        for (int column = 0; column < kN; ++column) {
            const double expected = finish(ExactElement(a, b, row, column, kK).value, static_cast<size_t>(column));
            wrong += !(std::abs(c(row, column) - expected) <= tolerance * std::max(1.0, std::abs(expected)));
        }
    }
    return wrong;
}

double AsItIs(double sum, size_t /*column*/) {
    return sum;
}

enum class Way : uint8_t { All, AllAsync, TilesToGm, TilesToUb, TilesAsync, WholeThroughUb, SplitK };

void MultiplyOneWay(Way way, TCubeTiling tiling, half* a, half* b, float* c, float* workspace) {
    AscendC::TPipe pipe;
    AscendC::Matmul<InGm<half>, InGm<half>, InGm<float>> toGm;
    AscendC::Matmul<InUb<half>, InGm<half>, InUb<float>> toUb;
    CUBEGROUP_REGISTER_MATMUL(false, &pipe, GetSysWorkSpacePtr(), toGm, &tiling, toUb,
                              static_cast<const void*>(&tiling));
    const auto self = static_cast<size_t>(AscendC::GetBlockIdx());
    if (self > 0 && way != Way::SplitK) {
        return;
    }
    const AscendC::LocalTensor<half> localA(AscendC::TPosition::VECOUT, 0, kM * kK);
    const AscendC::LocalTensor<float> localC(AscendC::TPosition::VECIN, 16384, kM * kN);
    AscendC::DataCopy(localA, TensorAt<half>(a), kM * kK);
    AscendC::PipeBarrier<PIPE_ALL>();
    toGm.SetTensorA(TensorAt<half>(a)[self * kK / 2]);
    toGm.SetTensorB(TensorAt<half>(b)[self * kK / 2 * kN]);
    toUb.SetTensorA(localA);
    toUb.SetTensorB(TensorAt<half>(b));
    const auto storeTile = [&](int tile) {
        const int row = (tiling.iterateOrder == 0 ? tile % 3 : tile / 2) * kBase;
        const int column = (tiling.iterateOrder == 0 ? tile / 3 : tile % 2) * kBase;
        const auto blocks = static_cast<uint16_t>(std::min(kBase, kN - column) / 8);
        AscendC::PipeBarrier<PIPE_ALL>();
        AscendC::DataCopy(
            TensorAt<float>(c + row * kN + column), localC,
            {static_cast<uint16_t>(std::min(kBase, kM - row)), blocks, 0, static_cast<uint16_t>(kN / 8 - blocks)});
        AscendC::PipeBarrier<PIPE_ALL>();
    };
    switch (way) {
        case Way::All: toGm.IterateAll(TensorAt<float>(c)); break;
        case Way::AllAsync:
            toGm.IterateAll<false>(TensorAt<float>(c), 0, false, true);
            toGm.WaitIterateAll();
            break;
        case Way::TilesToGm:
            while (toGm.Iterate()) {
                toGm.GetTensorC(TensorAt<float>(c));
            }
            break;
        case Way::TilesToUb:
            for (int tile = 0; toUb.Iterate<true>(); ++tile) {
                toUb.GetTensorC<true>(localC, 0, true);
                storeTile(tile);
            }
            break;
        case Way::TilesAsync:
            toUb.SetWorkspace(TensorAt<float>(workspace));
            toUb.Iterate<false>();
            for (int tile = 0; tile < 6; ++tile) {
                toUb.GetTensorC<false>(localC);
                storeTile(tile);
            }
            break;
        case Way::WholeThroughUb:
            toUb.IterateAll(localC);
            AscendC::PipeBarrier<PIPE_ALL>();
            AscendC::DataCopy(TensorAt<float>(c), localC, kM * kN);
            break;
        case Way::SplitK:
            toGm.SetTail(-1, -1, kK / 2);
            toGm.IterateAll(TensorAt<float>(c), 1);
            break;
    }
    toGm.End();
    toUb.End();
}

TEST_CASE("every way to iterate gives the product", "[matmul]") {
    Device device = MakeDevice(1, 2);
    std::mt19937 engine(8);
    const auto a = RandomBuffer<half>(device, kM * kK, engine);
    const auto b = RandomBuffer<half>(device, kK * kN, engine);
    const auto workspace = device.Allocate<float>(6 * kBase * kBase);
    for (int trial = 0; trial < 14; ++trial) {
        const auto c = device.Allocate<float>(kM * kN);
        device.Launch(MultiplyOneWay, static_cast<Way>(trial / 2), SmallTiling(ElementType::Half, trial % 2 == 1),
                      a.data(), b.data(), c.data(), workspace.data());
        INFO("trial " << trial);
        CHECK(CountWrong({a, kK}, {b, kN}, {c, kN}, AsItIs) == 0);
    }
}

template <class In, class Bias, class Out, CubeFormat kFormat = CubeFormat::ND>
void MultiplyTypes(TCubeTiling tiling, In* a, In* b, Bias* bias, Out* c, uint64_t* scales, bool perColumn) {
    AscendC::TPipe pipe;
    AscendC::Matmul<InGm<In, false, kFormat>, InGm<In, false, kFormat>, InGm<Out, false, kFormat>, InGm<Bias>> mm;
    CUBEGROUP_REGISTER_MATMUL(false, &pipe, GetSysWorkSpacePtr(), mm, &tiling);
    mm.SetTensorA(TensorAt<In>(a));
    mm.SetTensorB(TensorAt<In>(b));
    mm.SetBias(TensorAt<Bias>(bias));
    if (scales != nullptr && perColumn) {
        mm.SetQuantVector(TensorAt<uint64_t>(scales));
    } else if (scales != nullptr) {
        mm.SetQuantScalar(scales[0]);
    }
    while (mm.Iterate()) {
        mm.GetTensorC(TensorAt<Out>(c));
    }
}

template <class In, class Bias, class Out>
void CheckTypeRow(Device& device, float scale = 0) {
    std::mt19937 engine(10);
    const auto a = RandomBuffer<In>(device, kM * kK, engine);
    const auto b = RandomBuffer<In>(device, kK * kN, engine);
    const auto bias = RandomBuffer<Bias>(device, kN, engine);
    const auto c = device.Allocate<Out>(kM * kN);
    const auto scales = device.Allocate<uint64_t>(kN);
    constexpr int64_t kOffset = std::is_same_v<Out, int8_t> ? -3 : 0;
    for (size_t column = 0; column < kN; ++column) {
        // The low 13 bits of a scale do not count.
        scales[column] = (std::bit_cast<uint32_t>(scale * static_cast<float>(1 + column % 3)) | 0x1fff) |
                         uint64_t{kOffset & 0x1ff} << 37 | uint64_t{1} << 46;
    }
    for (const bool perColumn : {false, true}) {
        device.Launch(MultiplyTypes<In, Bias, Out>, SmallTiling(detail::ElementTypeOf<In>()), a.data(), b.data(),
                      bias.data(), c.data(), scale > 0 ? scales.data() : nullptr, perColumn);
        const auto finish = [&](double sum, size_t column) {
            const auto multiple = static_cast<double>(perColumn ? 1 + column % 3 : 1);
            const double value = (sum + static_cast<double>(bias[column])) * (scale > 0 ? scale * multiple : 1);
            return std::is_same_v<Out, int8_t> ? std::clamp(std::nearbyint(value) + kOffset, -128.0, 127.0) : value;
        };
        INFO(ToString(detail::ElementTypeOf<In>()) << " to " << ToString(detail::ElementTypeOf<Out>()));
        constexpr double kStepOf16Bits = std::is_same_v<Out, half> ? 0x1p-10 : 0x1p-7;
        // A float sum may fall on the other side of a tie.
        CHECK(CountWrong({a, kK}, {b, kN}, {c, kN}, finish, sizeof(Out) == 2 ? kStepOf16Bits : 1e-5) <=
              (std::is_same_v<Out, int8_t> && !std::is_integral_v<In> ? 2 : 0));
    }
}

TEST_CASE("each row of types, plain and quantised", "[matmul]") {
    Device device = MakeDevice(1, 1);
    CheckTypeRow<half, half, half>(device);
    CheckTypeRow<half, float, bfloat16_t>(device);
    CheckTypeRow<half, float, int8_t>(device, 8);
    CheckTypeRow<bfloat16_t, half, float>(device);
    CheckTypeRow<bfloat16_t, float, int8_t>(device, 16);
    CheckTypeRow<float, half, half>(device);
    CheckTypeRow<int8_t, int32_t, int32_t>(device);
    CheckTypeRow<int8_t, int32_t, half>(device, 0x1p-8F);
    CheckTypeRow<int8_t, int32_t, int8_t>(device, 0x1p-10F);
}

TEST_CASE("NZ matrices go in and come out", "[matmul]") {
    Device device = MakeDevice(1, 1);
    std::mt19937 engine(12);
    const auto a = RandomBuffer<half>(device, kM * kK, engine);
    const auto b = RandomBuffer<half>(device, kK * kN, engine);
    const auto bias = device.Allocate<float>(kN);
    const auto c = device.Allocate<float>(kM * kN);
    device.Launch(MultiplyTypes<half, float, float, CubeFormat::NZ>, SmallTiling(), a.data(), b.data(), bias.data(),
                  c.data(), nullptr, false);
    const auto asRowMajor = [](const Operand& stored, size_t rows) {
        Operand plain = stored;
        const auto columns = static_cast<size_t>(stored.rowStride);
        for (size_t index = 0; index < rows * columns; ++index) {
            plain.values[index] = stored.values[index % columns / 16 * rows * 16 + index / columns * 16 + index % 16];
        }
        return plain;
    };
    CHECK(CountWrong(asRowMajor({a, kK}, kM), asRowMajor({b, kN}, kK), asRowMajor({c, kN}, kM), AsItIs) == 0);
}

constexpr MatmulApiStaticTiling kConstantTiling =
    AscendC::GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(
        GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{kM, kN, kK / 2, kM, kN, 32}));

/// Two halves of K, summed in the accumulators.
void MultiplyWithConstants(half* a, half* b, float* c) {
    AscendC::TPipe pipe;
    AscendC::Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, kConstantTiling> mm;
    CUBEGROUP_REGISTER_MATMUL(true, &pipe, GetSysWorkSpacePtr(), mm, static_cast<TCubeTiling*>(nullptr));
    mm.SetOrgShape(kM, kN, kK);
    for (const int first : {0, kK / 2}) {
        mm.SetTensorA(TensorAt<half>(a + first));
        mm.SetTensorB(TensorAt<half>(b + first * kN));
        mm.Iterate(first > 0);
    }
    mm.GetTensorC(TensorAt<float>(c));
}

TEST_CASE("a constant tiling in cube-only mode, with partial sums", "[matmul]") {
    Device device = MakeDevice(1, 2);
    std::mt19937 engine(14);
    const auto a = RandomBuffer<half>(device, kM * kK, engine);
    const auto b = RandomBuffer<half>(device, kK * kN, engine);
    const auto c = device.Allocate<float>(kM * kN);
    CHECK(device.Launch(MultiplyWithConstants, a.data(), b.data(), c.data()).matmulTiles == 2);
    CHECK(CountWrong({a, kK}, {b, kN}, {c, kN}, AsItIs) == 0);
}

TEST_CASE("an AIV's product runs in its AIC's process, so it waits for an AIC that does not serve", "[matmul]") {
    Device device = MakeDevice(1, 1);
    const auto gm = device.Allocate<float>(kM * kK);
    const Report report = FaultOf([&] {
        device.Launch(
            [](TCubeTiling tiling, float* all) {
                if ASCEND_IS_AIV {
                    MultiplyTypes<float, float, float>(tiling, all, all, all, all, nullptr, false);
                }
            },
            SmallTiling(ElementType::Float), gm.data());
    });
    CHECK(report.rule == "deadlock");
    CHECK_THAT(ToString(report), Says("AIV 0 waits for AIC 0 to multiply for it"));
}

}  // namespace
}  // namespace cubegroup::test
