#include "vector/scratch.h"

#include <algorithm>

#include "core/core.h"
#include "report/findings.h"
#include "vector/work.h"

namespace cubegroup::detail {

Footprint DescribeScratch(const char* name, const LocalSpan& scratch, ScratchUse use) {
    const auto room =
        static_cast<size_t>(std::clamp<int64_t>(scratch.bufferBytes - scratch.offset, 0, scratch.bufferBytes));
    if (RoundUp(room, kBlockBytes) < use.needed) {
        Flag(CheckedRule::ScratchSize,
             "calls {} with {} bytes of scratch, and it needs {}\nthe chip overwrites what follows the buffer", name,
             room, use.needed);
    }
    if (use.written == 0 || room == 0) {
        return {};
    }
    Footprint footprint = DescribeBytes(name, scratch, std::min(use.written, room), Access::Write, Flow::Junk);
    footprint.role = "a scratch tensor";
    return footprint;
}

void FillWithJunk(const Issued& issued, std::span<const Footprint> operands, size_t index) {
    if (!operands[index].Empty()) {
        std::fill_n(issued.Operand(index), operands[index].runBytes, kScratchJunk);
    }
}

void CheckSpareUb(const char* name) {
    constexpr uint32_t kFreeForKernels = 184 << 10;
    if (!Checks(CheckedRule::ScratchSize) || !gCore.chip->computesInUb) {
        return;
    }
    const uint32_t taken = gCore.memory.Capacity(Store::Ub) - gCore.memory.SpareUb();
    if (taken > kFreeForKernels) {
        Flag(
            CheckedRule::ScratchSize,
            "calls {}, which works in the last 8 KB of UB, and the kernel's buffers take {} bytes\nkeep them within {}",
            name, taken, kFreeForKernels);
    }
}

}  // namespace cubegroup::detail
