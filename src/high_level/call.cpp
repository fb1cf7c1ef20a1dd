#include "high_level/call.h"

#include <algorithm>
#include <cstring>

#include "core/core.h"
#include "report/findings.h"
#include "vector/not_on_chip.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

/// The vendor's documents forbid overlaps of which some work on the chip, so they are not errors.
constexpr CheckedRule kForbiddenOverlap = CheckedRule::OperandOverlapWarning;

void CheckTypeOnChip(const HighLevelInfo& info, ElementType type) {
    const TypeSet types = info.TypesOn(gCore.chip->arch);
    const int arch = static_cast<int>(gCore.chip->arch);
    if (types.Empty()) {
        Flag(CheckedRule::NotOnChip, "calls {}, which arch {} lacks", info.name, arch);
    } else if (!types.Has(type)) {
        Flag(CheckedRule::NotOnChip, "calls {} on {}, which arch {} lacks\nit takes {}", info.name, ToString(type),
             arch, types.Names());
    }
}

bool ShareAByte(const Footprint& one, const Footprint& other) {
    if (one.Empty() || other.Empty() || one.Start() == nullptr || other.Start() == nullptr) {
        return false;
    }
    const ptrdiff_t distance = other.Start() - one.Start();
    if (distance >= 0 ? static_cast<uint64_t>(distance) >= one.Reach()
                      : static_cast<uint64_t>(-distance) >= other.Reach()) {
        return false;
    }
    // Rows may interleave. An operand that is longer than UB is about to be refused as out of bounds.
    if (std::max(one.Reach(), other.Reach()) > gCore.memory.Capacity(Store::Ub)) {
        return false;
    }
    std::vector<Piece> ours;
    std::vector<Piece> theirs;
    ListPieces(one, ours);
    ListPieces(other, theirs);
    for (const Piece& our : ours) {
        for (const Piece& their : theirs) {
            const std::byte* ourStart = one.Start() + our.offset;
            const std::byte* theirStart = other.Start() + their.offset;
            if (ourStart < theirStart + their.bytes && theirStart < ourStart + our.bytes) {
                return true;
            }
        }
    }
    return false;
}

const char* KindOfOperand(const Footprint& operand) {
    return operand.Writes() ? "a destination" : "a source";
}

}  // namespace

HighLevelCall::HighLevelCall(const HighLevelInfo& info, ElementType type, SourceLine at)
    : name_(info.name), at_(at), runs_(RunsOn(CoreKind::Aiv, info.name, at)) {
    if (runs_ && Checks(CheckedRule::NotOnChip)) [[unlikely]] {
        CheckTypeOnChip(info, type);
    }
}

OperandId HighLevelCall::Add(const Footprint& footprint) {
    operands_.at(count_) = footprint;
    return static_cast<OperandId>(count_++);
}

Footprint HighLevelCall::Describe(const TypedSpan& tensor, TensorPart part, Access access, Flow flow) const {
    if (!tensor.given) {
        return {};
    }
    const uint32_t bits = ElementBitsOf(tensor.type);
    const auto bytesOf = [bits](size_t elements) { return CeilDiv<size_t>(elements * bits, 8); };
    Footprint footprint = DescribeBytes(name_, tensor.span, bytesOf(part.length), access, flow);
    footprint.offset = bytesOf(part.first);
    footprint.type = tensor.type;
    footprint.elementBits = bits;
    if (part.stride == part.length) {
        footprint.runBytes = bytesOf(part.length * part.rows);
    } else {
        footprint.axes[0] = {part.rows, bytesOf(part.stride)};
    }
    return footprint;
}

OperandId HighLevelCall::Read(const TypedSpan& tensor, TensorPart part, Flow flow) {
    return Add(Describe(tensor, part, Access::Read, flow));
}

OperandId HighLevelCall::Write(const TypedSpan& tensor, TensorPart part, Flow flow) {
    return Add(Describe(tensor, part, Access::Write, flow));
}

void HighLevelCall::Spoil(OperandId source) {
    Footprint junk = FootprintOf(source);
    const auto isResultThere = [&](const Footprint& operand) { return operand.Writes() && ShareAByte(operand, junk); };
    if (std::none_of(Operands().begin(), Operands().end(), isResultThere)) {
        junk.access = Access::Write;
        junk.flow = Flow::Junk;
        Add(junk);
    }
}

void HighLevelCall::CheckApart(OperandId one, OperandId other) const {
    const Footprint& first = operands_[static_cast<size_t>(one)];
    const Footprint& second = operands_[static_cast<size_t>(other)];
    if (Checks(kForbiddenOverlap) && ShareAByte(first, second)) [[unlikely]] {
        Flag(kForbiddenOverlap,
             "calls {} with {} that overlaps {}, which the vendor's documents forbid\nthe chip takes several steps, "
             "and one may overwrite what the next reads; keep the tensors apart",
             name_, KindOfOperand(first), KindOfOperand(second));
    }
}

void HighLevelCall::CheckSameOrApart(OperandId one, OperandId other) const {
    if (operands_[static_cast<size_t>(one)].Start() != operands_[static_cast<size_t>(other)].Start()) {
        CheckApart(one, other);
    }
}

Footprint HighLevelCall::DescribeSpareUb(ScratchUse use) const {
    if (use.needed == 0) {
        return {};
    }
    CheckHasPipe(name_);
    const uint32_t spare = gCore.memory.SpareUb();
    if (spare < use.needed) {
        Flag(CheckedRule::ScratchSize,
             "calls {} with {} bytes of UB to spare, and it needs {}\nwith no sharedTmpBuffer it works in the UB that "
             "follows the TPipe's buffers; make them smaller",
             name_, spare, use.needed);
    }
    if (gCore.currentPipe == nullptr) {
        return {};
    }
    const LocalSpan room{gCore.memory.Start(Store::Ub) + gCore.memory.PipeBytes(Store::Ub), spare};
    return DescribeScratch(name_, room, {.needed = 0, .written = use.written});
}

void HighLevelCall::UseScratch(const TypedSpan& tensor, ScratchUse use) {
    const Footprint scratch = tensor.given ? DescribeScratch(name_, tensor.span, use) : DescribeSpareUb(use);
    for (const Footprint& operand : Operands()) {
        if (ShareAByte(operand, scratch)) {
            Flag(kForbiddenOverlap, "calls {} with scratch that overlaps {}\n{}", name_, KindOfOperand(operand),
                 tensor.given ? "the chip keeps its intermediate values there; give it a buffer of its own"
                              : "with no sharedTmpBuffer it works in the UB that follows the TPipe's buffers");
            return;
        }
    }
    Add(scratch);
}

/// The chip has barriers between a call's steps, and none before the first. So of the earlier work on V, only a write
/// to a source can race with the call.
void HighLevelCall::IssueFirstStep() const {
    std::vector<Footprint> sources;
    for (const Footprint& operand : Operands()) {
        if (!operand.Writes()) {
            sources.push_back(operand);
            sources.back().flow = Flow::Opaque;
            sources.back().alignment = kAnyAlignment;
        }
    }
    { const Issued step({.name = name_, .family = Family::Vector, .pipe = Pipe::V, .at = at_, .operands = sources}); }
    IssueBarrier(name_, Pipe::V, at_);
}

Instruction HighLevelCall::Begin(uint32_t vectorPasses) const {
    if (!at_.autoSync && Checks(CheckedRule::PipeRace)) [[unlikely]] {
        IssueFirstStep();
    }
    return {.name = name_,
            .family = Family::Vector,
            .pipe = Pipe::V,
            .at = at_,
            .operands = Operands(),
            .arithmetic = {.vectorPasses = vectorPasses}};
}

void HighLevelCall::End() {
    for (size_t index = 0; index < count_; ++index) {
        const Footprint& operand = operands_[index];
        if (operand.flow == Flow::Junk && !operand.Empty()) {
            for (size_t row = 0; row < operand.axes[0].count; ++row) {
                std::memset(issued_->Operand(index) + row * operand.axes[0].stride, 0xff, operand.runBytes);
            }
        }
    }
    issued_ = nullptr;
    gCore.registers.maskCounts = false;
    gCore.registers.maskLow = gCore.registers.maskHigh = UINT64_MAX;
}

Elements HighLevelCall::operator[](OperandId operand) const {
    const auto index = static_cast<size_t>(operand);
    if (!operands_[index].tensor.given) {
        return {};
    }
    return {issued_->Operand(index), operands_[index].type};
}

}  // namespace cubegroup::detail
