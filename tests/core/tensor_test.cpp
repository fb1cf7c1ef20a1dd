#include <numeric>

#include "cubegroup/core/execution.h"
#include "cubegroup/core/layout.h"
#include "cubegroup/core/sdk_internals.h"
#include "cubegroup/vector/absent.h"
#include "cubegroup/vector/numeric_limits.h"
#include "cubegroup/vector/pointer_calls.h"
#include "support/catch.h"
#include "support/programs.h"
#include "support/twins.h"

namespace cubegroup::test {
namespace {

using AscendC::MakeShape;
using AscendC::TPosition;
using AscendC::Std::Int;

static_assert(std::is_trivially_copyable_v<AscendC::LocalTensor<float>> && sizeof(AscendC::LocalTensor<float>) <= 40);

TEST_CASE("a layout maps nested and flattened coordinates to an index", "[core]") {
    const auto layout = AscendC::MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)),
                                            AscendC::MakeStride(MakeShape(3, 6), MakeShape(1, 24)));
    CHECK(layout(AscendC::MakeCoord(MakeShape(1, 2), MakeShape(2, 4))) == 3 + 12 + 2 + 96);
    CHECK(layout(AscendC::MakeCoord(5, 14)) == 3 + 12 + 2 + 96);
    CHECK(layout.GetSize() == 120);
    using Sizes = AscendC::Shape<Int<4>, Int<8>>;
    STATIC_REQUIRE(decltype(AscendC::Crd2Idx(Int<9>(), Sizes(), MakeShape(Int<8>(), Int<1>())))::value == 10);
}

void AttachShapes(CoreResult* results) {
    const uint32_t padded[] = {4, 16};
    const uint32_t original[] = {4, 13};
    AscendC::LocalTensor<float> tensor(TPosition::VECCALC, 0, 64);
    const AscendC::LocalTensor<float> before = tensor;
    tensor.SetShapeInfo({2, padded, 2, original, AscendC::DataFormat::NZ});
    auto global = TensorAt<float>(results);
    global.SetShapeInfo({1, original});
    const AscendC::ShapeInfo shape = tensor[8].GetShapeInfo();
    results[CoreOrdinal()] = {{before.GetShapeInfo().shapeDim, static_cast<int64_t>(GetShapeSize(shape)),
                               shape.originalShape[1], shape.dataFormat == AscendC::DataFormat::NZ,
                               global.GetShapeInfo().shapeDim}};
}

TEST_CASE("a ShapeInfo goes with a tensor's later copies", "[core]") {
    Device device = MakeDevice(1, 1);
    const auto results = device.Allocate<CoreResult>(2);
    device.Launch(AttachShapes, results.data());
    CHECK(std::vector(results[1].values, results[1].values + 5) == std::vector<int64_t>{0, 64, 13, 1, 1});
}

// Each of these makes the second 64 floats twice the first.

void DoubleWithTraits(float* gm) {
    using Plain = AscendC::TensorTrait<float>;
    using Square = AscendC::Shape<Int<8>, Int<8>>;
    using Placed = AscendC::TensorTrait<float, TPosition::VECIN, AscendC::Layout<Square, Square>>;
    AscendC::GlobalTensor<Plain> values;
    values.SetGlobalBuffer(gm);
    const auto placed = AscendC::LocalMemAllocator().Alloc<Placed>();
    const auto tensor = placed.ReinterpretCast<Plain>();
    AscendC::DataCopy(tensor, values, placed.GetSize());
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::Muls(placed, placed, 2.0F, 64);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(values[64], tensor, 64);
}

void DoubleByAddresses(float* gm) {
    AscendC::LocalTensor<float> staged;
    staged.InitBuffer(256 << 10, 64);
    staged.address_.logicPos = static_cast<uint8_t>(TPosition::A1);
    const AscendC::LocalTensor<float> inL1(TPosition::A1, 256 << 10, 64);
    ascendc_assert(staged.GetPhyAddr() == inL1.GetPhyAddr());

    const AscendC::LocalTensor<float> tensor(TPosition::VECCALC, 512, 64);
    AscendC::LocalTensor<float> byNumber;
    byNumber.address_.logicPos = static_cast<uint8_t>(TPosition::VECIN);
    byNumber.address_.bufferAddr = 512;
    AscendC::DataCopy(byNumber, TensorAt<float>(gm), 64);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::TBuffAddr address;
    address.bufferAddr = static_cast<uint32_t>(tensor.GetPhyAddr());
    byNumber.SetAddr(address);
    AscendC::Add(tensor, tensor, byNumber, 64);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyUB2GMImpl(gm + 64, reinterpret_cast<float*>(tensor.GetPhyAddr()), {1, 8, 0, 0});
}

void DoubleByPointers(float* gm) {
    const AscendC::LocalTensor<float> tensor(TPosition::VECCALC, 0, 256);
    auto* ub = reinterpret_cast<float*>(tensor.GetPhyAddr());
    auto* halves = reinterpret_cast<half*>(ub + 64);
    AscendC::DataCopyPadGm2UBImpl(ub, gm, AscendC::DataCopyExtParams{1, 256, 0, 0, 0}, {});
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::CastImpl(halves, ub, AscendC::RoundMode::CAST_NONE, 64);
    AscendC::DuplicateImpl(ub + 128, 2, 64);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::CastImpl(ub, halves, AscendC::RoundMode::CAST_NONE, 64, 1, {1, 1, 8, 4});
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Mul(tensor, tensor, tensor[128], 64);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPadUB2GMImpl(gm + 64, ub, AscendC::DataCopyExtParams{1, 256, 0, 0, 0});
}

void RunBody(void (*body)(float*), float* gm) {
    body(gm);
}

TEST_CASE("tensors of a TensorTrait, tensors placed by their fields, and calls on pointers compute", "[core]") {
    Device device = MakeDevice(1, 1);
    for (auto* kernel : {DoubleWithTraits, DoubleByAddresses, DoubleByPointers}) {
        const auto values = device.Allocate<float>(128);
        std::iota(values.begin(), values.end(), 1.0F);
        const auto onAiv = AscendC::Async<AscendC::EngineType::AIV, RunBody, decltype(kernel), float*>;
        CHECK(device.Launch(onAiv, kernel, values.data()).warnings.empty());
        for (size_t index = 0; index < 64; ++index) {
            REQUIRE(values[64 + index] == 2 * values[index]);
        }
    }
}

TEST_CASE("ToFile writes a tensor's bytes, and says when it cannot", "[core]") {
    Device device = MakeDevice(1, 1);
    const TemporaryFolder folder;
    const auto results = device.Allocate<CoreResult>(1);
    using Path = std::array<char, 512>;
    Path path{};
    (folder / "tensor.bin").copy(path.data(), path.size() - 1);
    device.Launch(
        +[](Path name, CoreResult* out) {
            if ASCEND_IS_AIV {
                const AscendC::LocalTensor<uint16_t> tensor(TPosition::VECCALC, 0, 2);
                AscendC::Duplicate<uint16_t>(tensor, 'o' | 'k' << 8, 2);
                *out = {{tensor.ToFile(std::string(name.data())), tensor.ToFile("/no/such/folder/tensor.bin")}};
            }
        },
        path, results.data());
    CHECK(ReadFile(path.data()) == "okok");
    CHECK(results[0].values[0] == 0);
    CHECK(results[0].values[1] == -1);
}

TEST_CASE("the special values of each floating-point type", "[core]") {
    using Limits = detail::FloatLimits<float>;
    CHECK(Limits::Of(Limits::kInfinity - 1) == std::numeric_limits<float>::max());
    CHECK(Limits::Of(Limits::kLeastNormal) == std::numeric_limits<float>::min());
    CHECK(detail::FloatLimits<half>::kInfinity == 0x7c00);
    CHECK(detail::FloatLimits<bfloat16_t>::kInfinity == 0x7f80);
}

void CallOfAnotherChip(GM_ADDR /*gm*/, bool faulty) {
    const AscendC::LocalTensor<half> tensor(TPosition::VECCALC, 0, 256);
    if (faulty) {
        AscendC::RpSort16(tensor, tensor, 1);  // reported
    }
}

TEST_CASE("a call that cubegroup lacks says so", "[core]") {
    CheckTwins(CallOfAnotherChip, {"unsupported", {"calls RpSort16, which cubegroup lacks"}});
}

}  // namespace
}  // namespace cubegroup::test
