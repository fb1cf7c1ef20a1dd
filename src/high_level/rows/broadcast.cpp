#include <algorithm>
#include <cstring>

#include "core/core.h"
#include "cubegroup/high_level/rows/reshape.h"
#include "high_level/rows/calls.h"
#include "high_level/rows/matrix.h"
#include "report/findings.h"
#include "vector/loops.h"

namespace cubegroup::detail {
namespace {

/// Either each element of the source fills a row, or the whole source is repeated as the rows.
struct BroadcastPlan {
    bool fillsRows;
    size_t rows;
    size_t columns;

    size_t SourceElements() const { return fillsRows ? rows : columns; }
};

BroadcastPlan PlanBroadcast(const BroadcastShapes& shapes) {
    const bool isMatrix = shapes.rank == 2;
    const size_t rows = shapes.dst[0];
    const size_t columns = isMatrix ? shapes.dst[1] : 1;
    const size_t sourceRows = shapes.src[0];
    const size_t sourceColumns = isMatrix ? shapes.src[1] : 1;
    if (sourceRows * sourceColumns == rows * columns || rows * columns == 0) {
        return {false, 1, rows * columns};
    }
    if (sourceRows * sourceColumns == 1) {
        return {true, 1, rows * columns};
    }
    if (!isMatrix) {
        Fault(rule::kInvalidOperand, "calls Broadcast from {} elements to {}\nthe source must have 1, or as many",
              sourceRows, rows);
    }
    const bool fillsRows = shapes.axis == 1;
    if (sourceRows != (fillsRows ? rows : 1) || sourceColumns != (fillsRows ? 1 : columns)) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls Broadcast from [{}, {}] to [{}, {}] along axis {}\nthe source's extent must be 1 on that axis, and "
             "the "
             "destination's on the other",
             sourceRows, sourceColumns, rows, columns, shapes.axis);
    }
    return {fillsRows, rows, columns};
}

void Broadcast(const BroadcastPlan& plan, Elements source, Elements result) {
    WithWordOf(source.type, [&]<class Word>(Word /*word*/) {
        // A copy, since kernels get away with some overlaps on the chip.
        const std::vector<Word> words(source.As<Word>(), source.As<Word>() + plan.SourceElements());
        for (size_t row = 0; row < plan.rows; ++row) {
            Word* target = result.As<Word>() + row * plan.columns;
            if (plan.fillsRows) {
                ForEachLane(plan.columns, [target, word = words[row]](size_t lane) { target[lane] = word; });
            } else {
                std::copy(words.begin(), words.end(), target);
            }
        }
    });
}

}  // namespace

void RunBroadcast(const TypedSpan& dst, const TypedSpan& src, const BroadcastShapes& shapes, const TypedSpan& scratch,
                  SourceLine at) {
    HighLevelCall call(row_calls::kBroadcast, src.type, at);
    if (!call) {
        return;
    }
    const BroadcastPlan plan = PlanBroadcast(shapes);
    if (plan.columns == 0) {
        return;
    }
    // The chip widens bytes to halves first.
    const size_t laneBytes = std::max(SizeOf(src.type), sizeof(half));
    if (!plan.fillsRows && plan.rows > 1 && plan.columns * laneBytes % kBlockBytes != 0 && gCore.chip->computesInUb) {
        Flag(CheckedRule::MisalignedWarning,
             "calls Broadcast along axis 0 on a row of {} bytes\nthe chip needs a multiple of 32; pad the row",
             plan.columns * SizeOf(src.type));
    }
    const OperandId source = call.Read(src, {plan.SourceElements()});
    const OperandId result = call.Write(dst, {plan.rows * plan.columns});
    call.CheckApart(source, result);
    // So that unwritten data is followed: a row of the result counts as one element, or the source has a run for each.
    if (plan.fillsRows) {
        call.FootprintOf(result).elementBits *= static_cast<uint32_t>(plan.columns);
    } else {
        call.FootprintOf(source).axes[0] = {plan.rows, 0};
    }
    // Brcb makes a block of each element, for eight at a time.
    const size_t spreadBytes =
        plan.fillsRows && plan.rows > 1 && plan.columns * laneBytes != kBlockBytes ? kRepeatBytes : 0;
    const size_t widenedBytes = SizeOf(src.type) == 1 ? plan.rows * plan.columns * laneBytes : 0;
    TakeScratch(call, scratch, spreadBytes + widenedBytes);
    call.Run(1, [&] { Broadcast(plan, call[source], call[result]); });
}

}  // namespace cubegroup::detail
