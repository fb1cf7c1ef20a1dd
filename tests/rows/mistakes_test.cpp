#include "rows/tensor_bench.h"
#include "rules/findings_of.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

/// 1,024 elements that have been written, in the place `number`.
template <class T = float>
LocalTensor<T> Written(uint32_t number) {
    return UbHolding(0, number * 4096).template ReinterpretCast<T>();
}

LocalTensor<uint8_t> RowScratch(uint32_t bytes = 8192) {
    return {TPosition::VECCALC, 65536, bytes};
}

/// An argument that is faulty or correct.
template <class T>
T Either(bool faulty, T wrong, T right) {
    return faulty ? wrong : right;
}

TEST_CASE("a shape that no chip can take ends the launch", "[rows]") {
    struct FaultCase {
        const char* rule;
        const char* phrase;
        TwinKernel kernel;
    };
    const std::vector<FaultCase> cases{
        {"invalid-operand", "calls SoftMax with no shape",
         [](GM_ADDR, bool faulty) {
             SoftMax(Ub<float>(), Written(1), RowScratch(), SoftMaxTiling{},
                     Either<SoftMaxShapeInfo>(faulty, {}, {1, 8, 1, 8}));
         }},
        {"out-of-bounds", "",
         [](GM_ADDR, bool faulty) {
             const uint32_t rows = faulty ? 17 : 16;
             SoftMax(Ub<float>(), Written(1), RowScratch(), SoftMaxTiling{}, {rows, 64, rows, 64});
         }},
        {"invalid-operand", "calls Sum on rows of 9 elements, and 8 with their padding",
         [](GM_ADDR, bool faulty) {
             Sum(Ub<float>(), Written(1), RowScratch(), {2, 8, faulty ? 9U : 8U});
         }},
        {"invalid-tiling", "calls RmsNorm with a tiling that has no shape",
         [](GM_ADDR, bool faulty) {
             RmsNorm(Ub<float>(), Written(1), Written(2), RowScratch(), 1,
                     Either<RmsNormTiling>(faulty, {}, {1, 1, 8, 8, 0.125F, 8}));
         }},
        {"invalid-operand", "calls Pad to widen rows of 5 elements to 9",
         [](GM_ADDR, bool faulty) {
             Pad(Ub<float>(), Written(1), Either<PadParams>(faulty, {2, 2, 0}, {1, 2, 0}), RowScratch(), {8, 5, 5});
         }},
        {"invalid-operand", "it needs 1 <= k <= n <= inner",
         [](GM_ADDR, bool faulty) {
             TopK(Ub<float>(), Ub<int32_t>(8192), Written(1), {}, {}, RowScratch(), faulty ? 21 : 20, {}, {1, 32, 20});
         }},
        {"invalid-operand", "on rows of 64 elements, with a mask for 32 of each", [](GM_ADDR, bool faulty) {
             Select(Ub<float>(), Written(1), 0, Written<uint8_t>(2), RowScratch(), {2, 64, faulty ? 32U : 64U});
         }}};
    Device device = MakeDevice(1, 1);
    for (const FaultCase& tested : cases) {
        CAPTURE(tested.phrase);
        const Report report = FaultOf([&] { FindingsOf(device, tested.kernel, true); });
        CHECK(report.rule == tested.rule);
        CHECK_THAT(ToString(report), Says(tested.phrase));
        CHECK_THAT(ToString(report), Says("mistakes_test.cpp"));
        CHECK(TextOf(FindingsOf(device, tested.kernel, false)).empty());
    }
}

#ifdef CUBEGROUP_CHECKED

void CopyFirstBlockOut(const LocalTensor<float>& tensor, GM_ADDR gm) {
    PipeBarrier<PIPE_ALL>();
    DataCopy(TensorAt<float>(gm), tensor, 8);  // reported
}

TEST_CASE("a checked build warns of what would go wrong on the chip", "[rows]") {
    CheckWarnings({
        {[](GM_ADDR, bool faulty) {
             const SoftMaxShapeInfo shape{2, 128, 2, 128};
             SoftMax(Ub<float>(), Written(1), RowScratch(faulty ? 768 : 800), SoftMaxTiling{}, shape);  // reported
         },
         "scratch-size",
         {"calls SoftMax with 768 bytes of scratch, and it needs 800"}},
        {[](GM_ADDR, bool faulty) {
             const SoftMaxShapeInfo shape{8, faulty ? 72U : 64U, 8, 64};
             SoftMax<float, false, true>(Ub<float>(), Written(1), RowScratch(), SoftMaxTiling{}, shape);  // reported
         },
         "invalid-operand",
         {"with isBasicBlock on 8 rows of 72 elements"}},
        {[](GM_ADDR, bool faulty) {
             const SoftMaxShapeInfo shape{2, faulty ? 10U : 16U, 2, 10};
             SoftMax(Ub<float>(), Written(1), RowScratch(), SoftMaxTiling{}, shape);  // reported
         },
         "misaligned",
         {"rows that are 40 bytes apart"}},
        {[](GM_ADDR, bool faulty) {
             Duplicate(Ub<float>(), 1.0F, 10);
             const SoftMaxShapeInfo shape{1, 16, 1, faulty ? 16U : 10U};
             SoftMax(Ub<float>(), Ub<float>(), RowScratch(), SoftMaxTiling{}, shape);  // reported
         },
         "uninitialized-read",
         {"calls SoftMax on"}},
        {[](GM_ADDR gm, bool faulty) {
             const LocalTensor<float> kept = Written(2);
             SoftMax(Ub<float>(), Written(1), faulty ? kept.ReinterpretCast<uint8_t>() : RowScratch(), SoftMaxTiling{},
                     {1, 8, 1, 8});
             CopyFirstBlockOut(kept, gm);
         },
         "uninitialized-read",
         {"scratch that SoftMax leaves unspecified"}},
        {[](GM_ADDR gm, bool faulty) {
             const LocalTensor<float> source = Written(1);
             ReduceSum<float, Pattern::Reduce::RA, true>(Ub<float>(), source, Extents{8, 8}.data(), true);
             CopyFirstBlockOut(faulty ? source : Ub<float>(), gm);
         },
         "uninitialized-read",
         {"ReduceSum leaves unspecified"}},
        {[](GM_ADDR gm, bool faulty) {
             Duplicate(Ub<float>(4096), 1.0F, 2);
             Broadcast<float, 2, 1>(Ub<float>(), Ub<float>(4096), Extents{4, 16}.data(), Extents{4, 1}.data(),
                                    RowScratch());
             CopyFirstBlockOut(Ub<float>()[faulty ? 32 : 24], gm);
         },
         "uninitialized-read",
         {"which nothing has written"}},
        {[](GM_ADDR, bool faulty) {
             const Extents to{2, faulty ? 12U : 16U};
             const Extents from{1, to[1]};
             Broadcast<float, 2, 0>(Ub<float>(), Written(1), to.data(), from.data(), RowScratch());  // reported
         },
         "misaligned",
         {"along axis 0 on a row of 48 bytes"}},
        {[](GM_ADDR, bool faulty) {
             const Extents to{8, 8};
             const Extents from = Either<Extents>(faulty, {1, 8}, {8, 1});
             Broadcast<float, 2, 1>(Ub<float>(), Written(1), to.data(), from.data(), RowScratch());  // reported
         },
         "invalid-operand",
         {"from [1, 8] to [8, 8] along axis 1"}},
        {[](GM_ADDR, bool faulty) {
             const LocalTensor<float> source = Written(1);
             Sum(faulty ? source : Ub<float>(), source, RowScratch(), {2, 8, 8});  // reported
         },
         "operand-overlap",
         {"calls Sum with a source that overlaps a destination"}},
        {[](GM_ADDR, bool faulty) {
             const Extents shape{2, 5};
             ReduceMax<float, Pattern::Reduce::AR>(Ub<float>(), Written(1), shape.data(), !faulty);  // reported
         },
         "not-on-chip",
         {"without srcInnerPad on rows of 20 bytes"}},
        {[](GM_ADDR, bool faulty) {
             const RmsNormTiling tiling{1, 1, 8, 8, 0.125F, faulty ? 0U : 8U};
             RmsNorm(Ub<float>(), Written(1), Written(2), RowScratch(), 1, tiling);  // reported
         },
         "invalid-tiling",
         {"a tiling that has no room to work in"}},
    });
}

#endif

}  // namespace
}  // namespace cubegroup::test
