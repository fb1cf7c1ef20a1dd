// BilinearInterpolation. Arch 2201 makes it of a Gatherb, a Brcb, a Mul and Adds, so each step rounds to half.
#include "cubegroup/vector/interpolation.h"

#include "core/core.h"
#include "report/findings.h"
#include "vector/conversion.h"
#include "vector/pick.h"
#include "vector/scratch.h"
#include "vector/work.h"

namespace cubegroup::detail {

void RunInterpolation(const VectorCall& call, const Interpolation& shape, SourceLine at) {
    constexpr size_t kInBlock = kBlockBytes / sizeof(half);
    const VectorWork work(call, ElementType::Half, at);
    if (!work || shape.terms == 0) {
        return;
    }
    const Coverage& coverage = work.Covered();
    if (shape.resultPitch % kInBlock != 0 || shape.resultPitch < coverage.lanes) {
        Fault(rule::kInvalidOperand, "calls {} with a vROffset of {}, which must be a multiple of 16 and at least 128",
              call.name, shape.resultPitch);
    }
    VectorOperand result = call.dst;
    result.repeatStride = static_cast<int32_t>(shape.resultPitch / kInBlock);
    const size_t blocks = coverage.repeats * shape.terms * kBlocksInRepeat;
    const size_t weightCount = shape.weighsEachBlock ? blocks : blocks / kBlocksInRepeat;
    const size_t scratchBytes = gCore.chip->computesInUb ? (blocks + weightCount) * kBlockBytes : 0;
    const Picks picks(call, ReadOffsets(call.name, shape.offsets, blocks, at), kBlockBytes);
    std::vector operands{
        work.Write(result), DescribeScratch(call.name, shape.scratch, {scratchBytes, scratchBytes}),
        DescribeBytes(call.name, call.b.span, weightCount * sizeof(half), Access::Read, Flow::Consumed)};
    operands[0].flow = Flow::Opaque;
    operands.insert(operands.end(), picks.Operands().begin(), picks.Operands().end());
    const Issued issued(work.Describe(operands));
    const std::vector<std::byte> picked = picks.Collect(issued.Operand(3));
    const auto* values = reinterpret_cast<const half*>(picked.data());
    const auto* weights = reinterpret_cast<const half*>(issued.Operand(2));
    const PlacedOperand dst = work.Place(result, issued.Operand(0));
    for (size_t repeat = 0; repeat < coverage.repeats; ++repeat) {
        RepeatBuffer sums{};
        for (size_t term = repeat * shape.terms; term < (repeat + 1) * shape.terms; ++term) {
            for (size_t lane = 0; lane < coverage.lanes; ++lane) {
                const float weight = weights[shape.weighsEachBlock ? term * kBlocksInRepeat + lane / kInBlock : term];
                const half product = static_cast<float>(values[term * coverage.lanes + lane]) * weight;
                half& sum = sums.As<half>()[lane];
                sum = static_cast<float>(sum) + static_cast<float>(product);
            }
        }
        if (gCore.registers.saturatesFloats) {
            SaturateShortFloats(sums.data(), ElementType::Half, coverage.lanes);
        }
        dst.Scatter(coverage, repeat, sums);
    }
    FillWithJunk(issued, operands, 1);
}

}  // namespace cubegroup::detail
