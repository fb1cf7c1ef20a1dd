// On the chip a fill of GM is a vector fill of spare UB, and then copies from there.
#include <algorithm>

#include "copy/transfer.h"
#include "core/core.h"
#include "cubegroup/core/copy.h"
#include "memory/atomic_update.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

void AddElementAtomically(std::byte* target, size_t bytes, uint64_t value, size_t elementBytes) {
    std::array<std::byte, 4096> elements;
    FillWithElement(elements.data(), elements.size(), value, elementBytes);
    for (size_t done = 0; done < bytes; done += elements.size()) {
        UpdateAtomically(target + done, elements.data(), std::min(elements.size(), bytes - done),
                         gCore.registers.atomicType, gCore.registers.atomic);
    }
}

/// Fills as much of the spare UB as the call would, and returns those bytes as the source of its copies.
Footprint StageInSpareUb(uint64_t bytes, uint64_t value, size_t elementBytes, SourceLine at) {
    const LocalMemory& memory = gCore.memory;
    const uint32_t spare = gCore.currentPipe != nullptr ? memory.SpareUb() : 0;
    const LocalSpan room{memory.Start(Store::Ub) + memory.PipeBytes(Store::Ub), spare};
    Footprint staged{.tensor = room,
                     .access = Access::Write,
                     .role = "the UB in which a fill is staged",
                     .runBytes = std::min<uint64_t>(bytes, spare),
                     .flow = Flow::Junk};
    // A second fill of the same value cannot spoil the copies of the first.
    if (std::exchange(gCore.registers.stagedFill, value) == value) {
        OrderPipes("Fill", Pipe::Mte3, Pipe::V, at);
    }
    {
        const Issued issued({"Fill", Family::Vector, Pipe::V, at, {&staged, 1}});
        FillWithElement(issued.Operand(0), staged.runBytes, value, elementBytes);
    }
    OrderPipes("Fill", Pipe::V, Pipe::Mte3, at);
    staged.access = Access::Read;
    staged.flow = Flow::Opaque;
    return staged;
}

void CheckFill(size_t elementBytes) {
    if (gCore.memory.SpareUb() < kBlockBytes) {
        Flag(CheckedRule::ScratchSize,
             "fills GM with no UB to spare\nthe chip stages the value in UB that no buffer holds; fill before "
             "InitBuffer");
    }
    if (gCore.chip->computesInUb && elementBytes != 2 && elementBytes != 4) {
        Flag(CheckedRule::NotOnChip, "fills GM with elements of {} bits\narch {} fills only with 16 or 32",
             8 * elementBytes, static_cast<int>(gCore.chip->arch));
    }
}

}  // namespace

void FillGm(const TensorRef& target, uint64_t count, size_t elementBytes, uint64_t value, SourceLine at) {
    if (!RunsOn(CoreKind::Aiv, "Fill", at) || count == 0) {
        return;
    }
    CheckFill(elementBytes);
    Footprint filled = CopyTarget(target, Region{nullptr, elementBytes, count, elementBytes}.Span(), {});
    filled.role = "a fill";
    {
        const std::array operands{filled, StageInSpareUb(filled.runBytes, value, elementBytes, at)};
        const Issued issued({"Fill", Family::Copy, Pipe::Mte3, at, operands});
        const LongWork working;
        if (filled.access == Access::AtomicUpdate) {
            AddElementAtomically(issued.Operand(0), filled.runBytes, value, elementBytes);
        } else {
            FillWithElement(issued.Operand(0), filled.runBytes, value, elementBytes);
        }
    }
    IssueBarrier("Fill", Pipe::Mte3, at);
}

}  // namespace cubegroup::detail
