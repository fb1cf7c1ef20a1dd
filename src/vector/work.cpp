#include "vector/work.h"

#include <algorithm>

#include "core/core.h"
#include "report/findings.h"
#include "vector/mask_register.h"
#include "vector/not_on_chip.h"

namespace cubegroup::detail {
namespace {

/// FirstLanes of each count, since shifting a bitset takes as long as the rest of a short call.
const std::array<LaneMask, kRepeatBytes + 1> kLeadingLanes = []() noexcept {
    std::array<LaneMask, kRepeatBytes + 1> masks;
    for (size_t count = 0; count < masks.size(); ++count) {
        masks[count] = FirstLanes(count);
    }
    return masks;
}();

/// Calls `visit(firstLane, bytes)` for each run of the repeat's lanes that takes part and lies within one block.
template <class Visitor>
void ForEachPiece(const Coverage& coverage, size_t repeat, size_t elementBytes, Visitor visit) {
    const size_t perBlock = kBlockBytes >> std::countr_zero(elementBytes);
    if (const size_t leading = coverage.LeadingOf(repeat); leading > 0) {
        size_t first = 0;
        for (; first + perBlock <= leading; first += perBlock) {
            visit(first, kBlockBytes);
        }
        if (first < leading) {
            visit(first, (leading - first) * elementBytes);
        }
        return;
    }
    for (size_t first = 0; first < coverage.lanes; first += perBlock) {
        ForEachRunOfOnes((coverage.MaskOf(repeat) >> first & kLeadingLanes[perBlock]).to_ullong(),
                         [&](size_t skipped, size_t count) { visit(first + skipped, count * elementBytes); });
    }
}

void RequireUb(const char* name, const LocalSpan& span) {
    if (StoreOf(span.position) != Store::Ub && span.buffer != nullptr) [[unlikely]] {
        Fault(rule::kInvalidOperand, "calls {} on a tensor in {}; vector calls work in UB", name,
              NameOf(StoreOf(span.position)));
    }
}

const char* VectorRole(Access access) {
    return access == Access::Read ? "a vector source" : "a vector result";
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
    ForEachPiece(coverage, repeat, elementBytes, [&](size_t first, size_t bytes) {
        std::memcpy(buffer.data() + first * elementBytes, Lane(repeat, first), bytes);
    });
}

void PlacedOperand::Scatter(const Coverage& coverage, size_t repeat, const RepeatBuffer& buffer) const {
    ForEachPiece(coverage, repeat, elementBytes, [&](size_t first, size_t bytes) {
        std::memcpy(Lane(repeat, first), buffer.data() + first * elementBytes, bytes);
    });
}

VectorWork::VectorWork(const VectorCall& call, ElementType widest, SourceLine at, MaskUse maskUse)
    : call_(call), at_(at) {
    if (!RunsOn(CoreKind::Aiv, call.name, at)) {
        return;
    }
    if (Checks(CheckedRule::NotOnChip)) [[unlikely]] {
        CheckCallOnChip(call);
    }
    const VectorExtent& extent = call.extent;
    coverage_.lanes = kRepeatBytes >> std::countr_zero(SizeOf(widest));
    if (maskUse == MaskUse::None) {
        CoverCount(extent.isCount ? extent.number : extent.number * static_cast<int64_t>(coverage_.lanes));
    } else if (extent.isCount && (extent.setsMask || !gCore.chip->computesInUb)) {
        CoverCount(extent.number);
        EndCountForm(call);
    } else {
        CoverByRegister();
    }
}

void VectorWork::CoverByRegister() {
    const VectorExtent& extent = call_.extent;
    if (extent.setsMask) {
        LoadMaskArgument(call_, coverage_.lanes);
    }
    if (gCore.registers.maskCounts) {
        CoverCount(static_cast<int64_t>(gCore.registers.maskLow));
    } else {
        CoverRepeats(extent.isCount ? 1 : extent.number);
    }
}

void VectorWork::CoverCount(int64_t count) {
    if (count < 0 || count > UINT32_MAX) {
        Fault(rule::kInvalidOperand, "calls {} with a count of {}", call_.name, count);
    }
    const size_t lanes = coverage_.lanes;
    coverage_.count = static_cast<size_t>(count);
    coverage_.repeats = (coverage_.count + lanes - 1) >> std::countr_zero(lanes);
    coverage_.leading = lanes;
    coverage_.lastLeading = coverage_.count + lanes - coverage_.repeats * lanes;
    coverage_.mask = kLeadingLanes[lanes];
    coverage_.lastMask = kLeadingLanes[coverage_.lastLeading];
}

/// Bits for lanes that an element type does not have are ignored, as on the chip.
void VectorWork::CoverRepeats(int64_t repeats) {
    if (repeats < 0) {
        Fault(rule::kInvalidOperand, "calls {} with {} repeats", call_.name, repeats);
    }
    const LaneMask given = LaneMask(gCore.registers.maskHigh) << 64 | LaneMask(gCore.registers.maskLow);
    coverage_.mask = coverage_.lastMask = given & kLeadingLanes[coverage_.lanes];
    const size_t active = coverage_.mask.count();
    coverage_.repeats = active == 0 ? 0 : static_cast<size_t>(repeats);
    coverage_.leading = coverage_.lastLeading = coverage_.mask == kLeadingLanes[active] ? active : 0;
    if (active == coverage_.lanes || coverage_.repeats == 1) {
        coverage_.count = coverage_.repeats * coverage_.leading;
    }
}

Footprint VectorWork::DescribeLanes(const VectorOperand& operand, Access access) const {
    Footprint footprint;
    if (operand.kind != VectorOperand::Kind::Tensor) {
        return footprint;
    }
    if (operand.blockStride < 0 || (operand.repeatStride < 0 && operand.repeatStride != VectorOperand::kContiguous)) {
        Fault(rule::kInvalidOperand, "calls {} with a negative stride", call_.name);
    }
    if (operand.type == ElementType::Int4) {
        Fault(rule::kUnsupported, "calls {} on int4b_t, which only Cast takes", call_.name);
    }
    RequireUb(call_.name, operand.span);
    const PlacedOperand layout = Place(operand, operand.span.buffer);
    // Field by field: a temporary TensorRef would be read back in wider pieces than it was written, which stalls the
    // CPU.
    footprint.tensor.local = operand.span;
    footprint.tensor.isLocal = footprint.tensor.given = true;
    footprint.access = access;
    footprint.role = VectorRole(access);
    footprint.type = operand.type;
    footprint.elementBits = static_cast<uint32_t>(8 * layout.elementBytes);
    if (coverage_.count > 0 && layout.IsContiguous(coverage_)) {
        footprint.runBytes = coverage_.count * layout.elementBytes;
        return footprint;
    }
    footprint.runBytes = kBlockBytes;
    footprint.axes[0] = {coverage_.lanes * layout.elementBytes / kBlockBytes, layout.blockStride};
    footprint.axes[1] = {coverage_.repeats, layout.repeatStride};
    footprint.lanes = &coverage_;
    return footprint;
}

Footprint DescribeBytes(const char* name, const LocalSpan& span, size_t bytes, Access access, Flow flow,
                        size_t alignment) {
    RequireUb(name, span);
    return {.tensor = span,
            .access = access,
            .role = VectorRole(access),
            .runBytes = bytes,
            .flow = flow,
            .alignment = {static_cast<uint16_t>(alignment), Alignment::Breach::Warning}};
}

LocalSpan SpanAtUbAddress(uint64_t address) {
    std::byte* start = gCore.memory.Start(Store::Ub);
    const uint32_t capacity = gCore.memory.Capacity(Store::Ub);
    const auto fromStart = static_cast<uint32_t>(address - reinterpret_cast<uintptr_t>(start));
    const auto asOnChip = static_cast<uint32_t>(address);
    const bool isAsOnChip = fromStart > capacity && asOnChip <= capacity;
    return {start, capacity, AscendC::TPosition::VECCALC, isAsOnChip ? asOnChip : fromStart};
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only what a run uses of the buffers is written
LaneRuns::LaneRuns(const VectorWork& work, const Issued& issued)
    : coverage_(work.Covered()),
      a_(work.Place(work.Call().a, issued.Operand(0))),
      b_(work.Place(work.Call().b, issued.Operand(1))),
      dst_(work.Place(work.Call().dst, issued.Operand(2))),
      contiguous_(coverage_.count > 0 && dst_.IsContiguous(coverage_) && a_.IsContiguous(coverage_) &&
                  b_.IsContiguous(coverage_)) {
    (a_.data == nullptr ? a_ : b_)
        .Spread(spread_.data(), contiguous_ ? std::min(kRunLanes, coverage_.count) : coverage_.lanes);
    if (coverage_.leading == 0) {
        copies_ = {};  // The lanes between those that take part are computed too.
    }
}

LaneRun LaneRuns::OpenRepeat(size_t repeat) {
    const size_t leading = coverage_.LeadingOf(repeat);
    const auto liesTogether = [leading](const PlacedOperand& operand) {
        return leading > 0 && (operand.blockStride == kBlockBytes || leading * operand.elementBytes <= kBlockBytes);
    };
    std::byte* result = dst_.Lane(repeat, 0);
    if (!liesTogether(dst_)) {
        dst_.Gather(coverage_, repeat, copies_[0]);
        result = copies_[0].data();
    }
    const auto from = [&](const PlacedOperand& source, RepeatBuffer& copy) -> const std::byte* {
        if (source.data == nullptr) {
            return spread_.data();
        }
        const std::byte* start = source.Lane(repeat, 0);
        const bool overlapsInPart = start != result && start < result + kRepeatBytes && result < start + kRepeatBytes;
        if (liesTogether(source) && !overlapsInPart) {
            return start;
        }
        source.Gather(coverage_, repeat, copy);
        return copy.data();
    };
    return {result, from(a_, copies_[1]), from(b_, copies_[2]), leading > 0 ? leading : coverage_.lanes,
            repeat * coverage_.lanes};
}

}  // namespace cubegroup::detail
