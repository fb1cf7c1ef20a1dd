// `out-of-bounds` for an access that stays in its store or its allocation, and so can run, but leaves what the kernel
// meant it for: the size that a tensor was given, or the buffer that a raw pointer points into.
#include "core/core.h"
#include "report/findings.h"
#include "rules/core_rules.h"

namespace cubegroup::detail {
namespace {

const char* VerbOf(bool writes) {
    return writes ? "writes" : "reads";
}

/// A copy moves whole blocks, so kernels round its last one up. That harms nothing unless it overwrites a neighbour.
size_t ToleranceOf(const Footprint& operand) {
    if (operand.tensor.isLocal || !operand.Writes()) {
        return kBlockBytes - 1;
    }
    const Allocation allocation = gGm.map.Find(operand.Start()).value_or(Allocation{});
    const bool endsAllocation =
        operand.tensor.statedEnd >= reinterpret_cast<uintptr_t>(allocation.start + allocation.bytes);
    return endsAllocation ? kBlockBytes - 1 : 0;
}

void JudgeStatedSize(const Footprint& operand) {
    const uintptr_t end = reinterpret_cast<uintptr_t>(operand.Start()) + operand.Reach();
    const uintptr_t statedEnd = operand.tensor.statedEnd;
    if (statedEnd == 0 || end <= statedEnd || end - statedEnd <= ToleranceOf(operand)) {
        return;
    }
    Flag(CheckedRule::OutOfBoundsWarning, "{} {} up to {} bytes past the size that {}\nthat is {}{}",
         VerbOf(operand.Writes()), operand.role, end - statedEnd,
         operand.tensor.isLocal ? "its LocalTensor has" : "SetGlobalBuffer was given",
         DescribeData(reinterpret_cast<const std::byte*>(statedEnd), end - statedEnd), AllocationNote(operand.Start()));
}

/// A raw pointer's own bounds are its whole store.
void JudgeRawPointer(const Footprint& operand) {
    const LocalSpan& span = operand.tensor.local;
    const LocalBuffer* buffer =
        span.bufferBytes == gCore.memory.Capacity(operand.InStore()) && operand.tensor.statedEnd == 0
            ? gCore.memory.BufferAt(span.Data())
            : nullptr;
    if (buffer == nullptr || operand.Start() + operand.Reach() <= buffer->start + buffer->bytes) {
        return;
    }
    const auto first = static_cast<size_t>(operand.Start() - buffer->start);
    FlagBetween(CheckedRule::OutOfBoundsWarning, {gRecord->at}, {buffer->at},
                "{} {} at bytes {} to {} of a local {} of {} ({})", VerbOf(operand.Writes()), operand.role, first,
                first + operand.Reach() - 1, buffer->kind == LocalBuffer::Kind::Array ? "array" : "buffer",
                buffer->bytes, kThere);
}

class StatedBoundsRule final : public Observer {
public:
    void Before(const Instruction& instruction) override {
        for (const Footprint& operand : instruction.operands) {
            if (operand.Empty()) {
                continue;
            }
            if (instruction.family == Family::Copy || (instruction.family == Family::Cube && !operand.tensor.isLocal)) {
                JudgeStatedSize(operand);
            }
            if (operand.tensor.isLocal) {
                JudgeRawPointer(operand);
            }
        }
    }

    void BeforeScalar(const ScalarAccess& access) override {
        if (gGm.map.Contains(access.address)) {
            return;
        }
        const std::byte* last = access.address + std::max<size_t>(access.bytes, 1) - 1;
        if (!gCore.memory.Find(access.address) || !gCore.memory.Find(last)) {
            FlagBetween(CheckedRule::OutOfBoundsWarning, access.site, {}, "{} {}", VerbOf(access.stores),
                        gCore.memory.DescribeStray(gCore.memory.Find(access.address) ? last : access.address));
        } else if (gCore.memory.IsUnclaimedUb(last)) {
            FlagBetween(CheckedRule::OutOfBoundsWarning, access.site, {},
                        "{} {}, which is in no buffer and no array\na raw pointer has run past the end of one",
                        VerbOf(access.stores), DescribeData(access.address, access.bytes));
        }
    }
};

}  // namespace

std::unique_ptr<Observer> MakeStatedBoundsRule() {
    return std::make_unique<StatedBoundsRule>();
}

}  // namespace cubegroup::detail
