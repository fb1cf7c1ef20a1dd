#include "cubegroup/vector/reduce.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "report/findings.h"
#include "vector/instruction.h"
#include "vector/loops.h"

namespace cubegroup::detail {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

struct Reduced {
    float value = 0;
    size_t index = 0;
    bool any = false;  ///< Some lane took part.
};

/// Adds neighbours, level by level, until `wanted` sums are left at the start.
void AddInTree(float* values, size_t count, size_t wanted, ElementType type) {
    std::vector<std::byte> rounded(type == ElementType::Float ? 0 : count + 1);
    while (count > wanted) {
        for (size_t pair = 0; pair < count / 2; ++pair) {
            values[pair] = values[2 * pair] + values[2 * pair + 1];
        }
        if (count % 2 != 0) {
            values[count / 2] = values[count - 1];
        }
        count = (count + 1) / 2;
        if (type != ElementType::Float) {
            StoreFloats(values, rounded.data(), type, count);
            AsFloats(rounded.data(), type, count, values);
        }
    }
}

void Consider(Reduced& best, const Reduced& candidate, ReduceType type) {
    const bool better = type == ReduceType::MAX ? candidate.value > best.value : candidate.value < best.value;
    if (candidate.any && (!best.any || better || (std::isnan(candidate.value) && !std::isnan(best.value)))) {
        best = candidate;
    }
}

/// `groups` results for each repeat.
std::vector<Reduced> ReduceGroups(const VectorCall& call, const Coverage& coverage, const PlacedOperand& source,
                                  ReduceType type, size_t groups) {
    const size_t groupLanes = coverage.lanes / groups;
    std::vector<Reduced> results(coverage.repeats * groups);
    for (size_t repeat = 0; repeat < coverage.repeats; ++repeat) {
        RepeatBuffer lanes{};
        std::array<float, kRunLanes> room;
        source.Gather(coverage, repeat, lanes);
        auto* values = const_cast<float*>(AsFloats(lanes.data(), call.a.type, coverage.lanes, room.data()));
        const LaneMask& mask = coverage.MaskOf(repeat);
        if (type == ReduceType::SUM) {
            AddInTree(values, coverage.lanes, groups, call.a.type);
        }
        for (size_t group = 0; group < groups; ++group) {
            Reduced result;
            for (size_t lane = group * groupLanes; lane < (group + 1) * groupLanes; ++lane) {
                if (type != ReduceType::SUM) {
                    Consider(result, {values[lane], lane, mask[lane]}, type);
                } else if (mask[lane]) {
                    result = {values[group], 0, true};
                    break;
                }
            }
            results[repeat * groups + group] = result;
        }
    }
    return results;
}

/// The count form adds its repeats in order, and the repeat form in a tree.
Reduced CombineRepeats(const VectorCall& call, size_t lanes, std::vector<Reduced> repeats, ReduceType type) {
    Reduced total{0, 0, type == ReduceType::SUM};
    std::vector<float> sums;
    for (size_t repeat = 0; repeat < repeats.size(); ++repeat) {
        if (type != ReduceType::SUM) {
            const bool contiguous = call.a.repeatStride == VectorOperand::kContiguous;
            repeats[repeat].index +=
                repeat * (contiguous ? lanes : static_cast<size_t>(call.a.repeatStride) * lanes / 8);
            Consider(total, repeats[repeat], type);
        } else if (call.extent.form == VectorExtent::Form::Masked) {
            sums.push_back(repeats[repeat].value);
        } else {
            total.value += repeats[repeat].value;
        }
    }
    if (!sums.empty()) {
        AddInTree(sums.data(), sums.size(), 1, call.a.type);
        total.value = sums[0];
    }
    return total;
}

size_t GroupsOfRepeat(ReduceScope scope, const Coverage& coverage) {
    switch (scope) {
        case ReduceScope::Pair: return coverage.lanes / 2;
        case ReduceScope::Block: return kRepeatBytes / kBlockBytes;
        case ReduceScope::Repeat:
        case ReduceScope::All: break;
    }
    return 1;
}

/// A bit for each group of lanes that has one in the mask.
LaneMask UsedGroups(const LaneMask& mask, size_t lanes, size_t groups) {
    const LaneMask oneGroup = FirstLanes(lanes / groups);
    LaneMask used;
    for (size_t group = 0; group < groups; ++group) {
        used[group] = (mask >> (group * lanes / groups) & oneGroup).any();
    }
    return used;
}

size_t ResultBytes(ReduceOrder order, size_t elementBytes) {
    return order == ReduceOrder::ORDER_ONLY_INDEX ? 4 : (order == ReduceOrder::ORDER_ONLY_VALUE ? 1 : 2) * elementBytes;
}

void StoreResult(const Reduced& result, ReduceOrder order, ElementType type, std::byte* target) {
    const size_t bytes = SizeOf(type);
    if (order != ReduceOrder::ORDER_ONLY_INDEX) {
        StoreFloats(&result.value, target + (order == ReduceOrder::ORDER_INDEX_VALUE ? bytes : 0), type, 1);
    }
    if (order != ReduceOrder::ORDER_ONLY_VALUE) {
        const auto index = static_cast<uint32_t>(result.index);
        std::memcpy(target + (order == ReduceOrder::ORDER_VALUE_INDEX ? bytes : 0), &index,
                    order == ReduceOrder::ORDER_ONLY_INDEX ? sizeof(index) : bytes);
    }
}

}  // namespace

void RunReduce(const VectorCall& call, const Reduction& reduction, SourceLine at) {
    Coverage coverage;
    if (!BeginVectorCall(call, call.a.type, at, coverage)) {
        return;
    }
    if (reduction.scope != ReduceScope::All && call.dst.repeatStride < 0) {
        Fault(rule::kInvalidOperand, "calls {} with a negative stride", call.name);
    }
    if (call.a.type == ElementType::Half) {
        Flag(CheckedRule::HalfReduce, "calls {} on half\nthe chip reduces float faster, so Cast first", call.name);
    }
    const size_t groups = GroupsOfRepeat(reduction.scope, coverage);
    const size_t each = ResultBytes(reduction.order, SizeOf(call.dst.type));
    const auto offsetOf = [&](size_t result) {
        return (result / groups * static_cast<size_t>(call.dst.repeatStride) * groups + result % groups) * each;
    };
    const LaneMasks written{UsedGroups(coverage.mask, coverage.lanes, groups),
                            UsedGroups(coverage.lastMask, coverage.lanes, groups)};
    std::array operands{DescribeLanes(call, call.a, coverage, Access::Read),
                        DescribeBytes(call, call.dst.span, each, Access::Write)};
    operands[0].flow = Flow::Consumed;
    if (reduction.scope != ReduceScope::All) {
        operands[1].runBytes = groups * each;
        operands[1].axes[1] = {coverage.repeats, offsetOf(groups)};
        operands[1].lanes = &written;
        operands[1].elementBits = static_cast<uint32_t>(8 * each);
    }
    const Issued issued(VectorInstruction(call, operands, at));
    std::vector<Reduced> results =
        ReduceGroups(call, coverage, Place(call.a, coverage, issued.Operand(0)), reduction.type, groups);
    if (reduction.scope == ReduceScope::All) {
        results = {CombineRepeats(call, coverage.lanes, std::move(results), reduction.type)};
    }
    std::byte* target = issued.Operand(1);
    for (size_t result = 0; result < results.size(); ++result) {
        if (results[result].any) {
            StoreResult(results[result], reduction.order, call.dst.type, target + offsetOf(result));
        }
    }
}

}  // namespace cubegroup::detail
