#include "cubegroup/high_level/rows/top_k.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cubegroup/vector/sort.h"
#include "high_level/rows/calls.h"
#include "high_level/rows/matrix.h"
#include "high_level/rows/row_maths.h"
#include "high_level/rows/top_k_shape.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

void CheckTopK(const TopKCall& topK, int32_t k, const AscendC::TopKInfo& info) {
    if (k < 1 || k > info.n || info.n > info.inner || info.outter < 0) {
        Fault(rule::kInvalidOperand,
              "calls TopK with a k of {} on {} rows, with an n of {} and an inner of {}\nit needs 1 <= k <= n <= inner",
              k, info.outter, info.n, info.inner);
    }
    if (!IsTopKShape(info.outter, info.inner, topK.mode)) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls TopK with an inner of {}\nthe chip needs a multiple of {} up to {}, and exactly {} in TOPK_NSMALL",
             info.inner, kTopKRowUnit, kLongestTopKRow, kTopKRowUnit);
    }
    if (topK.hasFinish && topK.mode == AscendC::TopKMode::TOPK_NSMALL) {
        Flag(CheckedRule::NotOnChip, "calls TopK with isHasfinish, which TOPK_NSMALL lacks");
    }
}

/// Puts the columns of the first `count` winners at the start of `order`.
void RankColumns(std::span<const float> values, bool isLargest, size_t count, std::vector<size_t>& order) {
    const auto beats = [isLargest](float one, float other) {
        return (isLargest ? one > other : one < other) || (std::isnan(one) && !std::isnan(other));
    };
    std::iota(order.begin(), order.end(), 0);
    std::partial_sort(
        order.begin(), order.begin() + static_cast<ptrdiff_t>(count), order.end(), [&](size_t one, size_t other) {
            return beats(values[one], values[other]) || (one < other && !beats(values[other], values[one]));
        });
}

}  // namespace

void RunTopK(const TopKCall& topK, int32_t k, const AscendC::TopKInfo& info, bool isLargest, SourceLine at) {
    HighLevelCall call(row_calls::kTopK, topK.src.type, at);
    if (!call || info.outter == 0) {
        return;
    }
    CheckTopK(topK, k, info);
    const bool isSmall = topK.mode == AscendC::TopKMode::TOPK_NSMALL;
    const auto rows = static_cast<size_t>(info.outter);
    const auto columns = static_cast<size_t>(info.inner);
    const auto count = static_cast<size_t>(k);
    const size_t valuePitch = isSmall ? count : RoundUp(count, LanesInBlock(topK.src.type));
    const size_t indexPitch = isSmall ? count : RoundUp(count, LanesInBlock(ElementType::Int32));
    const OperandId source = call.Read(topK.src, {rows * columns}, Flow::Consumed);
    const OperandId givenIndices =
        call.Read(topK.hasIndex ? topK.srcIndex : TypedSpan{}, {(isSmall ? rows : 1) * columns}, Flow::Opaque);
    const OperandId finished = call.Read(topK.hasFinish ? topK.finish : TypedSpan{}, {rows}, Flow::Consumed);
    const OperandId winners = call.Write(topK.dstValue, {count, rows, valuePitch}, Flow::Opaque);
    const OperandId indices = call.Write(topK.dstIndex, {count, rows, indexPitch}, Flow::Opaque);
    call.CheckApart(source, winners);
    call.CheckApart(source, indices);
    call.CheckApart(givenIndices, indices);
    TakeScratch(call, topK.scratch, TopKSortedAtOnce(info.outter, info.inner, topK.mode) * kSortEntryBytes);
    call.Run(8, [&] {
        Row values(columns);
        std::vector<size_t> order(columns);
        for (size_t row = 0; row < rows; ++row) {
            call[source].Load(row * columns, values);
            RankColumns(values, isLargest, count, order);
            const bool isFinished = topK.hasFinish && call[finished].As<uint8_t>()[row] != 0;
            for (size_t rank = 0; rank < count; ++rank) {
                const size_t column = order[rank];
                auto index = static_cast<int32_t>(column);
                if (isFinished) {
                    index = info.n;
                } else if (topK.hasIndex) {
                    index = call[givenIndices].As<int32_t>()[(isSmall ? row * columns : 0) + column];
                }
                call[winners].Store(row * valuePitch + rank, values[column]);
                call[indices].As<int32_t>()[row * indexPitch + rank] = index;
            }
        }
    });
}

}  // namespace cubegroup::detail
