// The mask register: 128 bits, one for each lane, or in counter mode a number of elements.
#include "vector/mask_register.h"

#include <algorithm>

#include "core/core.h"
#include "cubegroup/vector/mask.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kMaskBits = 128;

uint64_t LowOnes(uint64_t count) {
    return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1;
}

void SetLeadingLanes(uint64_t count, size_t lanes) {
    if (static_cast<int64_t>(count) < 0) {
        Fault(rule::kInvalidOperand, "gives a mask of {} elements", static_cast<int64_t>(count));
    }
    if (count > std::min(lanes, kMaskBits)) {
        Flag(CheckedRule::InvalidOperandWarning,
             "gives a mask of {} elements, and a repeat has at most {}\nthe chip computes only those; use more repeats",
             count, std::min(lanes, kMaskBits));
    }
    gCore.registers.maskLow = LowOnes(count);
    gCore.registers.maskHigh = count > 64 ? LowOnes(count - 64) : 0;
}

/// The vendor's calls turn a number into bits whatever the mode, and the chip then reads those bits as the count.
void CountBitsOfNumber(const VectorCall& call) {
    constexpr std::string_view kRemedy = "give the count as the array {count, 0}, or by SetVectorMask";
    const uint64_t number = call.extent.mask.low;
    gCore.registers.maskHigh = 0;
    if (number > 32) {
        // That count is past the end of any buffer, so the kernel goes on with the one that it meant.
        gCore.registers.maskLow = number;
        Flag(CheckedRule::InvalidOperandWarning,
             "calls {} in counter mode with the mask {}, which the chip takes for a count of that many one-bits\n{}",
             call.name, static_cast<int64_t>(number), kRemedy);
        return;
    }
    gCore.registers.maskLow = LowOnes(number);
    if (number > 1) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls {} in counter mode with the mask {}, which the chip takes for a count of {}\n{}", call.name, number,
             LowOnes(number), kRemedy);
    }
}

}  // namespace

void LoadMaskArgument(const VectorCall& call, size_t lanes) {
    CoreRegisters& registers = gCore.registers;
    const MaskArgument& mask = call.extent.mask;
    if (mask.isBits || (registers.maskCounts && !gCore.chip->computesInUb)) {
        registers.maskLow = mask.low;
        registers.maskHigh = mask.high;
    } else if (registers.maskCounts) {
        CountBitsOfNumber(call);
    } else {
        SetLeadingLanes(mask.low, lanes);
    }
}

void EndCountForm(const VectorCall& call) {
    CoreRegisters& registers = gCore.registers;
    registers.maskCounts = false;
    if (call.api == VectorApi::C && gCore.chip->computesInUb) {
        registers.maskLow = static_cast<uint64_t>(call.extent.number);
        registers.maskHigh = 0;
    } else {
        registers.maskLow = registers.maskHigh = UINT64_MAX;
    }
}

void SetMaskRegister(MaskArgument mask, SourceLine at) {
    Enter(at);
    if (mask.isBits || gCore.registers.maskCounts) {
        gCore.registers.maskLow = mask.low;
        gCore.registers.maskHigh = mask.high;
    } else {
        SetLeadingLanes(mask.low, kMaskBits);
    }
}

void SetMaskCounts(bool counts, SourceLine at) {
    Enter(at);
    gCore.registers.maskCounts = counts;
}

}  // namespace cubegroup::detail
