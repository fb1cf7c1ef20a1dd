#include "vector/instruction.h"

#include <algorithm>

#include "core/core.h"
#include "cubegroup/vector/mask.h"
#include "cubegroup/vector/operators.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

void CoverCount(const VectorCall& call, int64_t count, Coverage& coverage) {
    if (count < 0) {
        Fault(rule::kInvalidOperand, "calls {} with a count of {}", call.name, count);
    }
    coverage.count = static_cast<size_t>(count);
    coverage.repeats = CeilDiv(coverage.count, coverage.lanes);
    coverage.mask = FirstLanes(coverage.lanes);
    coverage.lastMask = FirstLanes(coverage.count + coverage.lanes - coverage.repeats * coverage.lanes);
}

/// Bits for lanes that an element type does not have are ignored, as on the chip.
void LoadMaskRegister(const MaskArgument& mask, size_t lanes = 128) {
    CoreRegisters& registers = gCore.registers;
    if (mask.isBits || registers.maskCounts) {
        registers.maskLow = mask.low;
        registers.maskHigh = mask.high;
        return;
    }
    if (mask.low > std::min<size_t>(lanes, 128)) {
        Fault(rule::kInvalidOperand, "gives a mask of {} elements, and a repeat has at most {}",
              static_cast<int64_t>(mask.low), std::min<size_t>(lanes, 128));
    }
    registers.maskLow = FirstLanes(std::min<size_t>(mask.low, 64)).to_ullong();
    registers.maskHigh = (FirstLanes(mask.low) >> 64).to_ullong();
}

void CoverRepeats(const VectorCall& call, Coverage& coverage) {
    if (call.extent.number < 0) {
        Fault(rule::kInvalidOperand, "calls {} with {} repeats", call.name, call.extent.number);
    }
    const LaneMask given = LaneMask(gCore.registers.maskHigh) << 64 | LaneMask(gCore.registers.maskLow);
    coverage.mask = coverage.lastMask = given & FirstLanes(coverage.lanes);
    const size_t active = coverage.mask.count();
    coverage.repeats = active == 0 ? 0 : static_cast<size_t>(call.extent.number);
    const bool unbroken = active == coverage.lanes || (coverage.repeats == 1 && coverage.mask == FirstLanes(active));
    coverage.count = unbroken ? coverage.repeats * active : 0;
}

/// Calls `visit(first, count)` for each run of lanes in the mask that lies within one block.
template <class Visitor>
void ForEachPiece(const LaneMask& mask, size_t lanes, size_t elementBytes, Visitor visit) {
    const size_t perBlock = kBlockBytes / elementBytes;
    const LaneMask oneBlock = FirstLanes(perBlock);
    for (size_t first = 0; first < lanes; first += perBlock) {
        ForEachRunOfOnes((mask >> first & oneBlock).to_ullong(),
                         [&](size_t skipped, size_t count) { visit(first + skipped, count); });
    }
}

}  // namespace

void PlacedOperand::Spread(std::byte* target, size_t count) const {
    const auto fill = [&]<class Word>(Word value) { std::fill_n(reinterpret_cast<Word*>(target), count, value); };
    switch (data == nullptr ? elementBytes : 0) {
        case 1: return fill(static_cast<uint8_t>(scalar));
        case 2: return fill(static_cast<uint16_t>(scalar));
        case 4: return fill(static_cast<uint32_t>(scalar));
        case 8: return fill(scalar);
        default: return;
    }
}

void PlacedOperand::Gather(const Coverage& coverage, size_t repeat, RepeatBuffer& buffer) const {
    if (data == nullptr) {
        Spread(buffer.data(), coverage.lanes);
        return;
    }
    ForEachPiece(coverage.MaskOf(repeat), coverage.lanes, elementBytes, [&](size_t first, size_t count) {
        std::memcpy(buffer.data() + first * elementBytes, Lane(repeat, first), count * elementBytes);
    });
}

void PlacedOperand::Scatter(const Coverage& coverage, size_t repeat, const RepeatBuffer& buffer) const {
    ForEachPiece(coverage.MaskOf(repeat), coverage.lanes, elementBytes, [&](size_t first, size_t count) {
        std::memcpy(Lane(repeat, first), buffer.data() + first * elementBytes, count * elementBytes);
    });
}

bool BeginVectorCall(const VectorCall& call, ElementType lanesOf, SourceLine at, Coverage& coverage) {
    if (!RunsOn(CoreKind::Aiv, call.name, at)) {
        return false;
    }
    coverage.lanes = kRepeatBytes / SizeOf(lanesOf);
    CoreRegisters& registers = gCore.registers;
    if (call.extent.form == VectorExtent::Form::Count) {
        CoverCount(call, call.extent.number, coverage);
        // The chip counts through the register, and then restores its defaults.
        registers.maskCounts = false;
        registers.maskLow = registers.maskHigh = UINT64_MAX;
    } else {
        if (call.extent.form == VectorExtent::Form::Masked) {
            LoadMaskRegister(call.extent.mask, coverage.lanes);
        }
        registers.maskCounts ? CoverCount(call, static_cast<int64_t>(registers.maskLow), coverage)
                             : CoverRepeats(call, coverage);
    }
    return coverage.repeats > 0;
}

Footprint DescribeBytes(const VectorCall& call, const LocalSpan& span, size_t bytes, Access access) {
    if (span.buffer != nullptr && StoreOf(span.position) != Store::Ub) {
        Fault(rule::kInvalidOperand, "calls {} on a tensor in {}; vector calls work in UB", call.name,
              NameOf(StoreOf(span.position)));
    }
    return {.tensor = span,
            .access = access,
            .role = access == Access::Read ? "a vector source" : "a vector result",
            .runBytes = bytes,
            .flow = Flow::Opaque,
            .alignment = kAnyAlignment};
}

Footprint DescribeLanes(const VectorCall& call, const VectorOperand& operand, const Coverage& coverage, Access access) {
    if (operand.kind != VectorOperand::Kind::Tensor) {
        return {};
    }
    if (operand.blockStride < 0 || (operand.repeatStride < 0 && operand.repeatStride != VectorOperand::kContiguous)) {
        Fault(rule::kInvalidOperand, "calls {} with a negative stride", call.name);
    }
    const PlacedOperand layout = Place(operand, coverage, operand.span.buffer);
    Footprint footprint = DescribeBytes(call, operand.span, coverage.count * layout.elementBytes, access);
    footprint.type = operand.type;
    footprint.elementBits = static_cast<uint32_t>(8 * layout.elementBytes);
    footprint.flow = Flow::Lanes;
    footprint.alignment = {};
    if (coverage.count == 0 || !layout.IsContiguous(coverage)) {
        footprint.runBytes = kBlockBytes;
        footprint.axes = {{{coverage.lanes * layout.elementBytes / kBlockBytes, layout.blockStride},
                           {coverage.repeats, layout.repeatStride}}};
        footprint.lanes = &coverage;
    }
    return footprint;
}

std::array<Footprint, 3> DescribeLanes(const VectorCall& call, const Coverage& coverage) {
    return {DescribeLanes(call, call.a, coverage, Access::Read), DescribeLanes(call, call.b, coverage, Access::Read),
            DescribeLanes(call, call.dst, coverage, Access::Write)};
}

PlacedOperand Place(const VectorOperand& operand, const Coverage& coverage, std::byte* data) {
    if (operand.kind == VectorOperand::Kind::None) {
        return {};
    }
    PlacedOperand placed{.elementBytes = SizeOf(operand.type), .scalar = operand.scalar};
    if (operand.kind == VectorOperand::Kind::Tensor) {
        placed.data = data;
        placed.blockStride = static_cast<size_t>(operand.blockStride) * kBlockBytes;
        placed.repeatStride = operand.repeatStride == VectorOperand::kContiguous
                                  ? coverage.lanes * placed.elementBytes
                                  : static_cast<size_t>(operand.repeatStride) * kBlockBytes;
    }
    return placed;
}

void SetMaskRegister(MaskArgument mask, SourceLine at) {
    Enter(at);
    LoadMaskRegister(mask);
}

void SetMaskCounts(bool counts, SourceLine at) {
    Enter(at);
    gCore.registers.maskCounts = counts;
}

SourceLine LastCallSite() {
    return gRecord != nullptr ? gRecord->at : SourceLine{};
}

}  // namespace cubegroup::detail
