#include <cstring>

#include "cubegroup/tiling/tiler.h"
#include "matmul/isa.h"
#include "matmul/reference.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

template <class In>
using SumOf = std::conditional_t<std::is_same_v<In, int8_t>, int32_t, float>;

struct RaggedCase {
    int m;
    int n;
    int k;
    int padding;  ///< Added to each stored row.
    bool transA;
    bool transB;
    bool bias;
    bool atomic;  ///< Then every AIC adds the product to C.
};

template <class In>
void MultiplyRagged(RaggedCase shape, TCubeTiling tiling, In* a, In* b, SumOf<In>* bias, SumOf<In>* c) {
    if (ASCEND_IS_AIV || (!shape.atomic && AscendC::GetBlockIdx() > 0)) {
        return;
    }
    AscendC::MatmulImpl<InGm<In, true>, InGm<In, true>, InGm<SumOf<In>>> mm;
    mm.Init(&tiling);
    const int pad = shape.padding;
    mm.SetOrgShape(shape.m + pad, shape.n + pad, shape.k + pad, shape.k + pad, shape.n + 2 * pad);
    mm.SetTensorA(TensorAt<In>(a), shape.transA);
    mm.SetTensorB(TensorAt<In>(b), shape.transB);
    if (shape.bias) {
        mm.SetBias(TensorAt<SumOf<In>>(bias));
    }
    mm.SetTail(shape.m, shape.n, shape.k);
    mm.IterateAll(TensorAt<SumOf<In>>(c), shape.atomic ? 1 : 0);
    mm.End();
}

RaggedCase RandomCase(std::mt19937& engine, int trial) {
    const auto upTo = [&engine](int most) { return std::uniform_int_distribution(1, most)(engine); };
    if (trial % 5 == 4) {
        // Whole fractals, which the kernel takes another way if they are few.
        return {16 * upTo(3), 16 * upTo(7), 16 * upTo(3), upTo(9) - 1, false, upTo(2) == 1, upTo(2) == 1, upTo(4) == 1};
    }
    // One extent in turn is long enough to cross the kernel's blocks.
    return {upTo(trial % 4 == 0 ? 210 : 20),
            upTo(trial % 4 == 1 ? 1100 : 70),
            upTo(trial % 4 == 2 ? 2100 : 70),
            upTo(2) == 1 ? 0 : upTo(9),
            upTo(2) == 1,
            upTo(2) == 1,
            upTo(2) == 1,
            upTo(4) == 1};
}

/// An atomic case adds its product twice to what was there.
Exact AsStored(const Exact& product, double before, bool atomic) {
    return atomic ? Exact{2 * product.value + before, 4 * product.tolerance + 0x1p-22} : product;
}

template <class In>
void CheckRandomShapes(Device& device) {
    constexpr double kToleranceScale = std::is_floating_point_v<SumOf<In>>;  // Integer sums are exact.
    std::mt19937 engine(11);
    for (int trial = 0; trial < Runs(40, 600); ++trial) {
        const RaggedCase shape = RandomCase(engine, trial);
        const auto [m, n, k, pad, transA, transB, hasBias, atomic] = shape;
        const auto a = RandomBuffer<In>(device, int64_t{m + pad} * (k + pad), engine);
        const auto b = RandomBuffer<In>(device, int64_t{n + pad} * (k + pad), engine);
        const auto bias = RandomBuffer<SumOf<In>>(device, n, engine);
        const auto c = RandomBuffer<SumOf<In>>(device, int64_t{m + 1} * (n + 2 * pad), engine);
        const Operand before(c, n + 2 * pad);
        const TilingTarget target{.input = detail::ElementTypeOf<In>(), .bias = ElementType::Float};
        device.Launch(MultiplyRagged<In>, shape, PlanTiling({.shape = {m, n, k}, .target = target}), a.data(), b.data(),
                      bias.data(), c.data());

        const Operand left = transA ? Operand(a, 1, m + pad) : Operand(a, k + pad);
        const Operand right = transB ? Operand(b, 1, k + pad) : Operand(b, n + pad);
        const Operand after(c, n + 2 * pad);
        int wrong = 0;
        for (int row = 0; row <= m; ++row) {
            for (int column = 0; column < n + 2 * pad; ++column) {
                Exact exact{before(row, column), 0};
                if (row < m && column < n) {
                    const double start = hasBias ? static_cast<double>(bias[static_cast<size_t>(column)]) : 0;
                    exact = AsStored(ExactElement(left, right, row, column, k, start), before(row, column), atomic);
                }
                wrong += !(std::abs(after(row, column) - exact.value) <= kToleranceScale * exact.tolerance);
            }
        }
        INFO(device.Isa() << ", " << ToString(target.input) << ", trial " << trial);
        REQUIRE(wrong == 0);
    }
}

TEST_CASE("each instruction set matches a double-precision product on random ragged shapes", "[matmul]") {
    for (const detail::KernelSet set : detail::AvailableKernelSets()) {
        Device device = MakeDevice(2, 1, {.isa = ToString(set)});
        CHECK(std::string(device.Isa()) == ToString(set));
        CheckRandomShapes<half>(device);
        CheckRandomShapes<bfloat16_t>(device);
        CheckRandomShapes<float>(device);
        CheckRandomShapes<int8_t>(device);
    }
}

TEST_CASE("every half, subnormals and infinities included, reaches the product exactly", "[matmul]") {
    for (const detail::KernelSet set : detail::AvailableKernelSets()) {
        Device device = MakeDevice(1, 1, {.isa = ToString(set)});
        const auto one = device.Allocate<half>(1);
        const auto every = device.Allocate<half>(65536);
        const auto c = device.Allocate<float>(65536);
        one[0] = 1;
        for (size_t bits = 0; bits < every.size(); ++bits) {
            every[bits] = half::FromBits(static_cast<uint16_t>(bits));
        }
        device.Launch(MultiplyRagged<half>, RaggedCase{1, 65536, 1, 0, false, false, false, false},
                      PlanTiling({.shape = {1, 65536, 1}}), one.data(), every.data(), nullptr, c.data());
        CHECK(std::equal(c.begin(), c.end(), every.begin(), [](float found, float expected) {
            return found == expected || (std::isnan(found) && std::isnan(expected));
        }));
    }
}

}  // namespace
}  // namespace cubegroup::test
