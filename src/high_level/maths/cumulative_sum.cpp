#include "cubegroup/high_level/maths/cumulative_sum.h"

#include <functional>
#include <numeric>
#include <vector>

#include "high_level/maths/common.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// The totals stay in float from element to element. Returns the last row of them.
std::vector<float> Accumulate(const CumSumCall& sum, Elements src, Elements dst) {
    const size_t columns = sum.shape.inner;
    std::vector<float> row(columns);
    std::vector<float> totals(columns);
    for (size_t index = 0; index < sum.shape.outter; ++index) {
        src.Load(index * columns, row);
        if (sum.config.isLastAxis) {
            std::partial_sum(row.begin(), row.end(), totals.begin());
        } else if (index == 0) {
            totals = row;
        } else {
            std::transform(totals.begin(), totals.end(), row.begin(), totals.begin(), std::plus());
        }
        dst.Store(index * columns, totals);
    }
    return totals;
}

}  // namespace

void RunCumSum(const CumSumCall& sum, SourceLine at) {
    HighLevelCall call(kCumSumInfo, sum.src.type, at);
    if (!call) {
        return;
    }
    const size_t rows = sum.shape.outter;
    const size_t columns = sum.shape.inner;
    const size_t elementBytes = SizeOf(sum.src.type);
    if (rows == 0 || columns == 0) {
        Flag(CheckedRule::InvalidOperandWarning, "calls CumSum on {} rows of {}, and the chip needs both above 0", rows,
             columns);
        return;
    }
    if (columns * elementBytes % kBlockBytes != 0) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls CumSum on rows of {} bytes, and the chip needs a multiple of {}\npad each row",
             columns * elementBytes, kBlockBytes);
    }
    const OperandId src = call.Read(sum.src, {rows * columns});
    const OperandId dst = call.Write(sum.dst, {rows * columns});
    const OperandId lastRow = call.Write(sum.config.outputLastRow ? sum.lastRow : TypedSpan(), {columns});
    call.CheckSameOrApart(src, dst);
    const size_t least = ScratchOfCumSum(rows, columns, elementBytes, sum.config.isLastAxis).least;
    call.UseScratch(sum.scratch, UseOfScratch(least, std::min(least, rows * columns * elementBytes), sum.scratch));

    constexpr uint32_t kPassesWithTransposes = 6;
    call.Run(sum.config.isLastAxis ? kPassesWithTransposes : 2, [&] {
        const std::vector<float> totals = Accumulate(sum, call[src], call[dst]);
        if (sum.config.outputLastRow) {
            call[lastRow].Store(0, totals);
        }
    });
}

}  // namespace cubegroup::detail
