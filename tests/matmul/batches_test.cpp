#include "cubegroup/host/matmul_tiling.h"
#include "matmul/small_products.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

constexpr int kBatchM = 20;
constexpr int kBatchN = 24;
constexpr int kBatchK = 40;
constexpr int kOuter = 2;  // The B axis.
constexpr int kHeads = 2;  // The N axis.

/// The G axis of each operand.
struct GroupSizes {
    int a;
    int b;
    int c;
};

/// Where the element lies in a tensor of kOuter x kHeads x `groups` matrices.
size_t IndexIn(LayoutMode layout, int groups, int outer, int head, std::pair<int, int> shape, int row, int column) {
    const auto [rows, columns] = shape;
    const int heads = kHeads * groups;
    int matrixRow = (outer * heads + head) * rows + row;
    if (layout == LayoutMode::BSNGD) {
        matrixRow = (outer * rows + row) * heads + head;
    } else if (layout == LayoutMode::SBNGD) {
        matrixRow = (row * kOuter + outer) * heads + head;
    }
    return static_cast<size_t>(matrixRow) * static_cast<size_t>(columns) + static_cast<size_t>(column);
}

TCubeTiling BatchTiling(LayoutMode layout, GroupSizes groups) {
    const int most = std::max(groups.a, groups.b);
    matmul_tiling::BatchMatmulTiling tiler;
    tiler.SetShape(kBatchM, kBatchN, kBatchK);
    tiler.EnableBias(true);
    if (layout == LayoutMode::NORMAL) {
        tiler.SetBatchInfoForNormal(kHeads * groups.a, kHeads * groups.b, kBatchM, kBatchN, kBatchK);
    } else {
        tiler.SetALayout(kOuter, kBatchM, kHeads, groups.a, kBatchK);
        tiler.SetBLayout(kOuter, kBatchN, kHeads, groups.b, kBatchK);
        tiler.SetCLayout(kOuter, kBatchM, kHeads, groups.c, kBatchN);
        tiler.SetBatchNum(kHeads * most);
    }
    TCubeTiling tiling;
    REQUIRE(tiler.GetTiling(tiling) == 0);
    return tiling;
}

enum class BatchCall : uint8_t { FromAiv, OnAic, AllAtOnce };

struct BatchTensors {
    half* a;
    half* b;
    float* bias;
    float* c;
};

template <class T, LayoutMode kLayout, bool kTransposed = false>
using Batched = AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, T, kTransposed, kLayout>;

/// One batch for each index of the B axis. B is stored [N, K].
template <LayoutMode kLayout>
void MultiplyBatches(BatchTensors gm, TCubeTiling tiling, GroupSizes groups, BatchCall call) {
    using Matmul = PlainMatmul<kConfigWith<&MatmulConfig::isNBatch, true>, Batched<float, kLayout>,
                               Batched<half, kLayout>, Batched<half, kLayout, true>>;
    WithMatmul<Matmul>(call == BatchCall::OnAic, tiling, [=](Matmul& mm) {
        const auto ofA = static_cast<uint32_t>(kHeads * groups.a);
        const auto ofB = static_cast<uint32_t>(kHeads * groups.b);
        for (int outer = 0; outer < kOuter; ++outer) {
            mm.SetTensorA(TensorAt<half>(gm.a + IndexIn(kLayout, groups.a, outer, 0, {kBatchM, kBatchK}, 0, 0)));
            mm.SetTensorB(TensorAt<half>(gm.b + IndexIn(kLayout, groups.b, outer, 0, {kBatchN, kBatchK}, 0, 0)), true);
            mm.SetBias(TensorAt<float>(gm.bias + outer * kHeads * groups.c * kBatchN));
            const auto c = TensorAt<float>(gm.c + IndexIn(kLayout, groups.c, outer, 0, {kBatchM, kBatchN}, 0, 0));
            if (call == BatchCall::OnAic) {
                mm.IterateBatch(c, false, 0, false);
            } else if (call == BatchCall::FromAiv) {
                mm.template IterateBatch<false, true>(c, ofA, ofB, false);
                mm.WaitIterateBatch();
            } else {
                mm.SetWorkspace(c);
                mm.template IterateNBatch<false>(kOuter, ofA, ofB, false);
                mm.template GetBatchTensorC<false>(ofA, ofB);
                return;
            }
        }
    });
}

/// One element of the result's matrix `head`, summed over the products that go into it.
double BatchElement(LayoutMode layout, GroupSizes groups, const BatchTensors& gm, int outer, int head, int row,
                    int column) {
    const int most = std::max(groups.a, groups.b);
    const int summed = most / groups.c;
    double sum = gm.bias[(outer * kHeads * groups.c + head) * kBatchN + column];
    for (int product = head * summed; product < (head + 1) * summed; ++product) {
        for (int k = 0; k < kBatchK; ++k) {
            sum +=
                static_cast<double>(
                    gm.a[IndexIn(layout, groups.a, outer, product * groups.a / most, {kBatchM, kBatchK}, row, k)]) *
                static_cast<double>(
                    gm.b[IndexIn(layout, groups.b, outer, product * groups.b / most, {kBatchN, kBatchK}, column, k)]);
        }
    }
    return sum;
}

template <LayoutMode kLayout>
void CheckBatches(Device& device, GroupSizes groups, BatchCall call) {
    std::mt19937 engine(16);
    const int64_t matrices = int64_t{kOuter} * kHeads;
    const auto a = RandomBuffer<half>(device, matrices * groups.a * kBatchM * kBatchK, engine);
    const auto b = RandomBuffer<half>(device, matrices * groups.b * kBatchN * kBatchK, engine);
    const auto bias = RandomBuffer<float>(device, matrices * groups.c * kBatchN, engine);
    const auto c = RandomBuffer<float>(device, matrices * groups.c * kBatchM * kBatchN, engine);
    const BatchTensors gm{a.data(), b.data(), bias.data(), c.data()};
    CHECK(device.Launch(MultiplyBatches<kLayout>, gm, BatchTiling(kLayout, groups), groups, call).warnings.empty());
    for (int index = 0; index < static_cast<int>(c.size()); ++index) {
        const int column = index % kBatchN;
        const int row = index / kBatchN % kBatchM;
        const int head = index / (kBatchN * kBatchM) % (kHeads * groups.c);
        const int outer = index / (kBatchN * kBatchM * kHeads * groups.c);
        const double got = c[IndexIn(kLayout, groups.c, outer, head, {kBatchM, kBatchN}, row, column)];
        if (const double expected = BatchElement(kLayout, groups, gm, outer, head, row, column);
            !(std::abs(got - expected) < 1e-4)) {
            FAIL("layout " << static_cast<int>(kLayout) << ", call " << static_cast<int>(call) << ": C[" << outer
                           << "][" << head << "][" << row << "][" << column << "] is " << got << ", not " << expected);
        }
    }
}

TEST_CASE("batches in each layout, with broadcasts and sums along G", "[matmul]") {
    Device device = MakeDevice(1, 1);
    for (const GroupSizes groups : {GroupSizes{3, 3, 3}, {1, 3, 3}, {3, 1, 3}, {2, 2, 1}}) {
        INFO("G is " << groups.a << ", " << groups.b << " and " << groups.c);
        for (const BatchCall call : {BatchCall::FromAiv, BatchCall::OnAic}) {
            CheckBatches<LayoutMode::BSNGD>(device, groups, call);
            CheckBatches<LayoutMode::SBNGD>(device, groups, call);
            CheckBatches<LayoutMode::BNGS1S2>(device, groups, call);
        }
        CheckBatches<LayoutMode::BSNGD>(device, groups, BatchCall::AllAtOnce);
        if (groups.c > 1) {
            CheckBatches<LayoutMode::NORMAL>(device, groups, BatchCall::OnAic);
            CheckBatches<LayoutMode::NORMAL>(device, groups, BatchCall::AllAtOnce);
        }
    }
}

}  // namespace
}  // namespace cubegroup::test
