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

}  // namespace

void FillGm(const TensorRef& target, uint64_t count, size_t elementBytes, uint64_t value, SourceLine at) {
    if (!RunsOn(CoreKind::Aiv, "Fill", at) || count == 0) {
        return;
    }
    if (gCore.memory.SpareUb() < kBlockBytes) {
        Flag(CheckedRule::ScratchSize,
             "fills GM with no UB to spare\nthe chip stages the value in UB that no buffer holds; fill before "
             "InitBuffer");
    }
    OrderPipes("Fill", Pipe::V, Pipe::Mte3, at);
    {
        std::array operands{CopyTarget(target, Region{nullptr, elementBytes, count, elementBytes}.Span(), {})};
        operands[0].role = "a fill";
        const Issued issued({"Fill", Family::Copy, Pipe::Mte3, at, operands});
        const LongWork working;
        if (operands[0].access == Access::AtomicUpdate) {
            AddElementAtomically(issued.Operand(0), operands[0].runBytes, value, elementBytes);
        } else {
            FillWithElement(issued.Operand(0), operands[0].runBytes, value, elementBytes);
        }
    }
    IssueBarrier("Fill", Pipe::Mte3, at);
}

}  // namespace cubegroup::detail
