// A matmul whose copies are the kernel's own: the functions of a MatmulCallBackFunc, and a result in the kernel's L0C.
#include "cubegroup/cube/cube.h"
#include "matmul/small_products.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

using AscendC::LocalTensor;

// Each extent has a tail.
constexpr int kOwnM = 40;
constexpr int kOwnN = 56;
constexpr int kOwnK = 72;
constexpr int kOwnBase = 32;

void CopyBlockToL1(const LocalTensor<int8_t>& block, const half* first, int rows, int columns, int pitch) {
    AscendC::Nd2NzParams params;
    params.ndNum = 1;
    params.nValue = static_cast<uint16_t>(rows);
    params.dValue = static_cast<uint16_t>(columns);
    params.srcDValue = static_cast<uint16_t>(pitch);
    params.dstNzC0Stride = static_cast<uint16_t>((rows + 15) / 16 * 16);
    params.dstNzNStride = 1;
    AscendC::DataCopy(block.ReinterpretCast<half>(), TensorAt<half>(first), params);
}

/// A's rows are `pitch` apart, which the tiling does not know.
void CopySpacedA(const LocalTensor<int8_t>& block, const void* gm, int row, int column, int useM, int useK,
                 uint64_t pitch, uint64_t /*data*/) {
    const auto elements = static_cast<int>(pitch);
    CopyBlockToL1(block, static_cast<const half*>(gm) + (row * elements + column) * kOwnBase, useM, useK, elements);
}

/// B is stored [N, K], at the address in `data`.
void CopyOtherB(const LocalTensor<int8_t>& block, const void* /*gm*/, int row, int column, int useK, int useN,
                uint64_t /*pitch*/, uint64_t data) {
    CopyBlockToL1(block, reinterpret_cast<const half*>(data) + (column * kOwnK + row) * kOwnBase, useN, useK, kOwnK);
}

void CopyRectifiedC(const void* gm, const LocalTensor<int8_t>& sums, const void* described, uint64_t /*pitch*/,
                    uint64_t /*data*/) {
    const auto& block = *static_cast<const AscendC::DataCopyOutParams*>(described);
    AscendC::FixpipeParamsV220 params;
    params.nSize = block.oriNSize;
    params.mSize = static_cast<uint16_t>(block.burstLen / 2);
    params.srcStride = static_cast<uint16_t>((block.burstLen + block.srcStride) / 2);
    params.dstStride = block.dstStride;
    params.reluEn = true;
    AscendC::Fixpipe(TensorAt<float>(gm), sums.ReinterpretCast<float>(), params);
}

TCubeTiling OwnCopiesTiling() {
    TCubeTiling tiling = TilingOf(kOwnM, kOwnN, kOwnK);
    tiling.baseM = tiling.baseN = tiling.baseK = kOwnBase;
    tiling.dbL0B = 0;  // It counts as 1.
    return tiling;
}

void WithCallbacks(const half* a, const half* b, float* c, bool onAic, bool byTiles) {
    using Callbacks = AscendC::MatmulCallBackFunc<CopyRectifiedC, CopySpacedA, CopyOtherB>;
    using Matmul = AscendC::Matmul<InGm<half>, InGm<half, true>, InGm<float>, InGm<float>, CFG_NORM, Callbacks>;
    WithMatmul<Matmul>(onAic, OwnCopiesTiling(), [=](Matmul& mm) {
        mm.SetUserDefInfo(2 * kOwnK);
        mm.SetSelfDefineData(reinterpret_cast<uint64_t>(b));
        mm.SetTensorA(TensorAt<half>(a));
        mm.SetTensorB(TensorAt<half>(a), true);
        if (!byTiles) {
            mm.IterateAll(TensorAt<float>(c));
            return;
        }
        while (mm.Iterate()) {
            mm.GetTensorC(TensorAt<float>(c));
        }
    });
}

template <class Expected>
void RequireOwnProduct(const Buffer<float>& c, int rows, int columns, Expected expected) {
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const Exact exact = expected(row, column);
            const float found =
                c[static_cast<size_t>(row) * static_cast<size_t>(columns) + static_cast<size_t>(column)];
            if (!(std::abs(found - exact.value) <= exact.tolerance)) {
                FAIL("C[" << row << "][" << column << "] is " << found << ", not " << exact.value);
            }
        }
    }
    SUCCEED();
}

TEST_CASE("a MatmulCallBackFunc replaces the copies of A, B and C", "[matmul]") {
    Device device = MakeDevice(1, 1);
    std::mt19937 engine(6);
    for (int way = 0; way < 4; ++way) {
        CAPTURE(way);
        const auto a = RandomBuffer<half>(device, kOwnM * 2 * kOwnK, engine);
        const auto b = RandomBuffer<half>(device, kOwnN * kOwnK, engine);
        const auto c = RandomBuffer<float>(device, kOwnM * kOwnN, engine);
        CHECK(device.Launch(WithCallbacks, a.data(), b.data(), c.data(), way < 2, way % 2 == 1).warnings.empty());
        const Operand matrixA(a, 2 * kOwnK);
        const Operand matrixB(b, 1, kOwnK);
        RequireOwnProduct(c, kOwnM, kOwnN, [&](int row, int column) {
            Exact exact = ExactElement(matrixA, matrixB, row, column, kOwnK);
            exact.value = std::max(exact.value, 0.0);
            return exact;
        });
    }
}

/// Sums two halves of K in the kernel's own L0C. Without `ordered`, Fixpipe does not wait for them.
void SumInOwnL0c(const half* a, const half* b, float* c, bool ordered) {
    using InL0c = AscendC::MatmulType<AscendC::TPosition::CO1, CubeFormat::NZ, float>;
    using Matmul = AscendC::Matmul<InGm<half>, InGm<half>, InL0c, InGm<float>>;
    TCubeTiling tiling = OwnCopiesTiling();
    tiling.singleCoreM = tiling.singleCoreN = kOwnBase;
    tiling.singleCoreK = kOwnK / 2;
    WithMatmul<Matmul>(kOnAic, tiling, [=](Matmul& mm) {
        const LocalTensor<float> sums(AscendC::TPosition::CO1, 0, kOwnBase * kOwnBase);
        for (const int firstK : {0, kOwnK / 2}) {
            mm.SetTensorA(TensorAt<half>(a + firstK));
            mm.SetTensorB(TensorAt<half>(b + firstK * kOwnN));
            mm.Iterate(firstK > 0, sums);
        }
        if (ordered) {
            AscendC::SetFlag<AscendC::HardEvent::M_FIX>(EVENT_ID0);
            AscendC::WaitFlag<AscendC::HardEvent::M_FIX>(EVENT_ID0);
        }
        AscendC::FixpipeParamsV220 params;
        params.mSize = params.nSize = params.srcStride = kOwnBase;
        params.dstStride = kOwnBase;
        AscendC::Fixpipe(TensorAt<float>(c), sums, params);
    });
}

TEST_CASE("Iterate sums into the kernel's own L0C", "[matmul]") {
    Device device = MakeDevice(1, 1);
    std::mt19937 engine(7);
    const auto a = RandomBuffer<half>(device, kOwnM * kOwnK, engine);
    const auto b = RandomBuffer<half>(device, kOwnK * kOwnN, engine);
    const auto c = RandomBuffer<float>(device, kOwnBase * kOwnBase, engine);
    CHECK(device.Launch(SumInOwnL0c, a.data(), b.data(), c.data(), true).warnings.empty());
    const Operand matrixA(a, kOwnK);
    const Operand matrixB(b, kOwnN);
    RequireOwnProduct(c, kOwnBase, kOwnBase,
                      [&](int row, int column) { return ExactElement(matrixA, matrixB, row, column, kOwnK); });
#ifdef CUBEGROUP_CHECKED
    const std::vector<Report> warnings = device.Launch(SumInOwnL0c, a.data(), b.data(), c.data(), false).warnings;
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(ToString(warnings[0]), Says("M_FIX"));
#endif
}

}  // namespace
}  // namespace cubegroup::test
