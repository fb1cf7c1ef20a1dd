#include "cubegroup/vector/reduce.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/core.h"
#include "cubegroup/base/field.h"
#include "report/findings.h"
#include "vector/loops.h"
#include "vector/not_on_chip.h"
#include "vector/scratch.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

struct Reduced {
    float value = 0;
    uint32_t index = 0;
    bool any = false;  ///< Some lane took part.
};

/// The result of no lanes.
float IdentityOf(ReduceType type) {
    switch (type) {
        case ReduceType::MAX: return -std::numeric_limits<float>::infinity();
        case ReduceType::MIN: return std::numeric_limits<float>::infinity();
        case ReduceType::SUM: break;
    }
    return 0;
}

void RoundInPlace(float* values, size_t count, ElementType type) {
    std::array<uint16_t, kRunLanes> narrow;
    for (size_t first = 0; first < count && type != ElementType::Float; first += kRunLanes) {
        const size_t run = std::min(kRunLanes, count - first);
        StoreFloats(values + first, reinterpret_cast<std::byte*>(narrow.data()), type, run);
        AsFloats(reinterpret_cast<const std::byte*>(narrow.data()), type, run, values + first);
    }
}

/// Adds neighbours, level by level, until `wanted` sums are left at the start.
void AddInTree(float* values, size_t count, size_t wanted, ElementType type) {
    while (count > wanted) {
        for (size_t pair = 0; pair < count / 2; ++pair) {
            values[pair] = values[2 * pair] + values[2 * pair + 1];
        }
        if (count % 2 != 0) {
            values[count / 2] = values[count - 1];
        }
        count = (count + 1) / 2;
        RoundInPlace(values, count, type);
    }
}

/// The first NaN wins, and else the first of the best values.
void Consider(Reduced& best, const Reduced& candidate, ReduceType type) {
    const bool better = type == ReduceType::MAX ? candidate.value > best.value : candidate.value < best.value;
    if (candidate.any && (!best.any || better || (std::isnan(candidate.value) && !std::isnan(best.value)))) {
        best = candidate;
    }
}

/// A bit for each group of a repeat's lanes that has one in the mask.
LaneMask UsedGroups(const Coverage& coverage, size_t repeat, size_t groups) {
    const size_t groupLanes = coverage.lanes / groups;
    if (const size_t leading = coverage.LeadingOf(repeat); leading > 0) {
        return FirstLanes(CeilDiv(leading, groupLanes));
    }
    LaneMask used;
    for (size_t lane = 0; lane < coverage.lanes; ++lane) {
        if (coverage.MaskOf(repeat)[lane]) {
            used.set(lane / groupLanes);
        }
    }
    return used;
}

Reduced BestOfLanes(const float* values, const LaneMask& mask, size_t first, size_t count, ReduceType type) {
    Reduced best{IdentityOf(type)};
    for (size_t lane = first; lane < first + count; ++lane) {
        Consider(best, {values[lane], static_cast<uint32_t>(lane), mask[lane]}, type);
    }
    return best;
}

/// `groups` results for each repeat, which last until the next reduction. A sum does not say whether it had `any` lane.
std::span<Reduced> ReduceGroups(const VectorWork& work, std::byte* data, ReduceType type, size_t groups) {
    static std::vector<Reduced> results;
    const Coverage& coverage = work.Covered();
    const ElementType element = work.Call().a.type;
    const PlacedOperand source = work.Place(work.Call().a, data);
    const size_t groupLanes = coverage.lanes / groups;
    results.resize(coverage.repeats * groups);
    for (size_t repeat = 0; repeat < coverage.repeats; ++repeat) {
        RepeatBuffer lanes{};
        std::array<float, kRunLanes> room;
        source.Gather(coverage, repeat, lanes);
        auto* values = const_cast<float*>(AsFloats(lanes.data(), element, coverage.lanes, room.data()));
        if (type == ReduceType::SUM) {
            AddInTree(values, coverage.lanes, groups, element);
        }
        for (size_t group = 0; group < groups; ++group) {
            results[repeat * groups + group] =
                type == ReduceType::SUM
                    ? Reduced{values[group]}
                    : BestOfLanes(values, coverage.MaskOf(repeat), group * groupLanes, groupLanes, type);
        }
    }
    return results;
}

/// The best of the repeats' own, with an index that counts from the source's start. The core's registers keep it.
Reduced BestOfRepeats(const VectorWork& work, std::span<const Reduced> repeats, ReduceType type) {
    const PlacedOperand source = work.Place(work.Call().a, nullptr);
    Reduced best;
    for (size_t repeat = 0; repeat < repeats.size(); ++repeat) {
        Reduced candidate = repeats[repeat];
        candidate.index += static_cast<uint32_t>(repeat * source.repeatStride / source.elementBytes);
        Consider(best, candidate, type);
    }
    gCore.registers.reducedExtreme = best.value;
    gCore.registers.reducedIndex = best.index;
    gCore.registers.reducedType = work.Call().a.type;
    return best;
}

/// The chip's accumulator adds the repeats in order, and the core's register keeps the sum.
float AccumulateRepeats(const VectorWork& work, std::span<const Reduced> repeats) {
    float sum = -0.0F;
    for (const Reduced& repeat : repeats) {
        sum += repeat.value;
    }
    gCore.registers.reducedSum = sum;
    gCore.registers.reducedType = work.Call().a.type;
    return sum;
}

Reduced CombineRepeats(const VectorWork& work, std::span<const Reduced> repeats, ReduceType type) {
    if (type != ReduceType::SUM) {
        return BestOfRepeats(work, repeats, type);
    }
    if (work.Call().extent.isCount) {
        return {AccumulateRepeats(work, repeats)};
    }
    std::vector<float> sums(repeats.size());
    std::transform(repeats.begin(), repeats.end(), sums.begin(), [](const Reduced& sum) { return sum.value; });
    AddInTree(sums.data(), sums.size(), 1, work.Call().a.type);
    return {sums[0]};
}

/// How one result is stored.
class ResultFormat {
public:
    ResultFormat(Reduction reduction, ElementType type)
        : order_(reduction.type == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : reduction.order), type_(type) {}

    bool HasIndex() const { return order_ != ReduceOrder::ORDER_ONLY_VALUE; }

    size_t Bytes() const {
        if (order_ == ReduceOrder::ORDER_ONLY_INDEX) {
            return sizeof(uint32_t);
        }
        return HasIndex() ? 2 * SizeOf(type_) : SizeOf(type_);
    }

    /// `count` results side by side, which must start on a multiple of `alignment` bytes.
    Footprint Describe(const VectorCall& call, size_t count, size_t alignment) const {
        Footprint footprint =
            DescribeBytes(call.name, call.dst.span, count * Bytes(), Access::Write, Flow::Opaque, alignment);
        footprint.elementBits = static_cast<uint32_t>(8 * Bytes());
        if (!HasIndex()) {
            footprint.type = type_;
        }
        return footprint;
    }

    void Store(const Reduced& result, std::byte* target) const {
        const size_t bytes = SizeOf(type_);
        switch (order_) {
            case ReduceOrder::ORDER_ONLY_VALUE: StoreFloats(&result.value, target, type_, 1); break;
            case ReduceOrder::ORDER_ONLY_INDEX: std::memcpy(target, &result.index, sizeof(result.index)); break;
            case ReduceOrder::ORDER_VALUE_INDEX:
                StoreFloats(&result.value, target, type_, 1);
                std::memcpy(target + bytes, &result.index, bytes);
                break;
            case ReduceOrder::ORDER_INDEX_VALUE:
                std::memcpy(target, &result.index, bytes);
                StoreFloats(&result.value, target + bytes, type_, 1);
                break;
        }
    }

private:
    ReduceOrder order_;
    ElementType type_;
};

size_t GroupsOfRepeat(const VectorWork& work) {
    if (work.Call().op == VectorOp::ReducePairElem) {
        return work.Covered().lanes / 2;
    }
    return work.Call().op == VectorOp::ReduceDataBlock ? kBlocksInRepeat : 1;
}

/// Arch 2201 skips a group that has no lane in the mask. Arch 3510 writes the result of no lanes.
LaneMasks WrittenGroups(const Coverage& coverage, size_t groups) {
    if (!gCore.chip->computesInUb && !gCore.registers.maskCounts) {
        return {FirstLanes(groups), FirstLanes(groups)};
    }
    return {UsedGroups(coverage, 0, groups), UsedGroups(coverage, coverage.repeats - 1, groups)};
}

/// Where the results of a reduction by groups lie.
struct GroupLayout {
    size_t repeats;
    size_t groups;  ///< In each repeat.
    size_t resultBytes;
    size_t repeatStride;  ///< In bytes.
    LaneMasks written;

    /// Calls `visit(number, offset)` for each result that is stored.
    template <class Visitor>
    void ForEachResult(Visitor visit) const {
        for (size_t repeat = 0; repeat < repeats; ++repeat) {
            const LaneMask& used = repeat + 1 == repeats ? written.lastMask : written.mask;
            for (size_t group = 0; group < groups; ++group) {
                if (used[group]) {
                    visit(repeat * groups + group, repeat * repeatStride + group * resultBytes);
                }
            }
        }
    }
};

/// A result is unwritten if a lane of its group is. Kernels round their rows up, and drop the results of the extra
/// ones.
class GroupDataflow final : public Dataflow {
public:
    GroupDataflow(const VectorWork& work, const GroupLayout& layout) : work_(work), layout_(layout) {}

    void Carry(std::span<std::byte* const> shadows) const override {
        const std::vector<bool> unwritten = UnwrittenGroups(shadows[0]);
        layout_.ForEachResult([&](size_t number, size_t offset) {
            std::memset(shadows[1] + offset, unwritten[number] ? UINT8_MAX : 0, layout_.resultBytes);
        });
    }

private:
    std::vector<bool> UnwrittenGroups(std::byte* shadow) const {
        const PlacedOperand source = work_.Place(work_.Call().a, shadow);
        const size_t groupBytes = work_.Covered().lanes / layout_.groups * source.elementBytes;
        std::vector<bool> unwritten;
        for (size_t repeat = 0; repeat < layout_.repeats; ++repeat) {
            RepeatBuffer lanes{};
            source.Gather(work_.Covered(), repeat, lanes);
            for (size_t group = 0; group < layout_.groups; ++group) {
                const std::byte* first = &lanes[group * groupBytes];
                unwritten.push_back(
                    std::any_of(first, first + groupBytes, [](std::byte bits) { return bits != std::byte{0}; }));
            }
        }
        return unwritten;
    }

    const VectorWork& work_;
    const GroupLayout& layout_;
};

Footprint DescribeSource(const VectorWork& work, Flow flow) {
    if (work.Call().a.type == ElementType::Half) {
        Flag(CheckedRule::HalfReduce, "calls {} on half\nthe chip reduces float faster, so Cast first",
             work.Call().name);
    }
    Footprint source = work.Read(work.Call().a);
    source.flow = flow;
    return source;
}

/// Arch 2201 keeps each repeat's result in the scratch tensor, and reduces those again. To find an index, it keeps the
/// results of every round.
ScratchUse ScratchOfReduction(const VectorWork& work, ReduceType type, bool withIndex) {
    if (!gCore.chip->computesInUb || (type == ReduceType::SUM && work.Call().extent.isCount)) {
        return {0, 0};
    }
    const size_t resultBytes = (type == ReduceType::SUM ? 1 : 2) * SizeOf(work.Call().a.type);
    size_t roundBytes = work.Covered().repeats * resultBytes;
    ScratchUse use{RoundUp(roundBytes, kBlockBytes), roundBytes};
    while (withIndex && roundBytes > resultBytes) {
        roundBytes = CeilDiv(roundBytes, kRepeatBytes) * resultBytes;
        use.needed += RoundUp(roundBytes, kBlockBytes);
    }
    return use;
}

}  // namespace

void RunReduce(const VectorCall& call, Reduction reduction, SourceLine at) {
    const VectorWork work(call, call.a.type, at);
    if (!work) {
        return;
    }
    if (call.dst.repeatStride < 0) {
        Fault(rule::kInvalidOperand, "calls {} with a negative stride", call.name);
    }
    if (call.extent.number > UINT8_MAX && !gCore.registers.maskCounts) {
        FlagTruncatedArgument(call.extent.number, call.extent.number & UINT8_MAX, 8, at);
    }
    const Coverage& coverage = work.Covered();
    const size_t groups = GroupsOfRepeat(work);
    const ResultFormat format(reduction, call.dst.type);
    const size_t resultBytes = format.Bytes();
    const GroupLayout layout{.repeats = coverage.repeats,
                             .groups = groups,
                             .resultBytes = resultBytes,
                             .repeatStride = static_cast<size_t>(call.dst.repeatStride) * groups * resultBytes,
                             .written = WrittenGroups(coverage, groups)};
    // A lone result is surely wanted, so its unwritten data is reported here, nearest to the mistake.
    const bool hasOneResult = coverage.repeats * groups == 1;
    std::array operands{DescribeSource(work, hasOneResult ? Flow::Consumed : Flow::Grouped),
                        format.Describe(call, groups, std::min(groups * resultBytes, kBlockBytes))};
    operands[1].axes[1] = {coverage.repeats, layout.repeatStride};
    operands[1].lanes = &layout.written;
    const GroupDataflow dataflow(work, layout);
    Instruction instruction = work.Describe(operands);
    instruction.dataflow = &dataflow;
    const Issued issued(instruction);
    const std::span<const Reduced> results = ReduceGroups(work, issued.Operand(0), reduction.type, groups);
    std::byte* target = issued.Operand(1);
    layout.ForEachResult([&](size_t number, size_t offset) { format.Store(results[number], target + offset); });
    if (groups == 1 && reduction.type == ReduceType::SUM) {
        AccumulateRepeats(work, results);
    } else if (groups == 1) {
        BestOfRepeats(work, results, reduction.type);
    }
}

void RunReduceAll(const VectorCall& call, Reduction reduction, const LocalSpan& scratch, SourceLine at) {
    const VectorWork work(call, call.a.type, at);
    if (!work) {
        return;
    }
    const ResultFormat format(reduction, call.dst.type);
    const bool endsOnScalarPipe =
        gCore.chip->computesInUb && (reduction.type != ReduceType::SUM || call.extent.isCount);
    const std::array operands{
        DescribeSource(work, Flow::Consumed),
        DescribeScratch(call.name, scratch, ScratchOfReduction(work, reduction.type, format.HasIndex())),
        format.Describe(call, 1, format.Bytes())};
    Reduced total;
    {
        const Issued issued(work.Describe(std::span(operands).first(endsOnScalarPipe ? 2 : 3)));
        total = CombineRepeats(work, ReduceGroups(work, issued.Operand(0), reduction.type, 1), reduction.type);
        FillWithJunk(issued, operands, 1);
        if (!endsOnScalarPipe) {
            format.Store(total, issued.Operand(2));
            return;
        }
    }
    CheckHasPipe(call.name);
    OrderPipes(call.name, Pipe::V, Pipe::S, at);
    {
        const Issued store({.name = call.name,
                            .family = Family::Scalar,
                            .pipe = Pipe::S,
                            .at = at,
                            .operands = std::span(operands).last(1),
                            .vector = &work});
        format.Store(total, store.Operand(0));
    }
    OrderPipes(call.name, Pipe::S, Pipe::V, at);
    OrderPipes(call.name, Pipe::S, Pipe::Mte3, at);
}

ReducedValues ReadReducedValues(SourceLine at) {
    Enter(at);
    return {gCore.registers.reducedSum, gCore.registers.reducedExtreme, gCore.registers.reducedIndex};
}

}  // namespace cubegroup::detail
