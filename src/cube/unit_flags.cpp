#include "cube/unit_flags.h"

#include <algorithm>
#include <utility>

#include "core/core.h"
#include "cube/operands.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr uint8_t kUnitFlagWaits = 2;
constexpr uint8_t kUnitFlagFlips = 3;

/// The numbers of the flags that the footprint touches, each once. An array on the stack has numbers too.
std::vector<uint8_t> UnitFlagsUnder(const Footprint& sums) {
    std::vector<uint8_t> numbers;
    numbers.reserve(sums.StreamBytes() / kSumFractalBytes);
    std::bitset<std::tuple_size_v<decltype(CubeRegisters::unitFlags)>> seen;
    const std::byte* origin = gCore.memory.Start(Store::L0c);
    sums.ForEachRegion([&](const Region& region) {
        for (size_t row = 0; row < region.rows; ++row) {
            const uintptr_t start =
                reinterpret_cast<uintptr_t>(region.start) + row * region.pitch - reinterpret_cast<uintptr_t>(origin);
            for (size_t fractal = start / kSumFractalBytes; fractal * kSumFractalBytes < start + region.rowBytes;
                 ++fractal) {
                if (const size_t number = fractal % seen.size(); !seen[number]) {
                    seen.set(number);
                    numbers.push_back(static_cast<uint8_t>(number));
                }
            }
        }
    });
    return numbers;
}

void ReportEndlessWait(const char* call, uint8_t number, const UnitFlag& flag, SourceLine at) {
    const size_t first = number * kSumFractalBytes;
    if (flag.isFull) {
        FlagBetween(CheckedRule::FlagOrder, {at}, {flag.flippedAt},
                    "calls {} with a unit flag, and on the chip would wait here until L0C is empty at byte {}\nan Mmad "
                    "({}) marked it full, and no Fixpipe with a unitFlag of 3 has copied it since\ngive 3 only to the "
                    "last Mmad of a sum, and copy out all that it computes",
                    call, first, kThere);
    } else {
        FlagBetween(
            CheckedRule::FlagOrder, {at}, {flag.flippedAt},
            "calls {} with a unit flag, and on the chip would wait here until L0C is full at byte {}\n{}\ngive 3 "
            "to the last Mmad of a sum, and 2 to each Fixpipe but the last that reads it",
            call, first,
            flag.flippedBy ? fmt::format("no Mmad has marked it full since a Fixpipe ({}) emptied it", kThere)
                           : "no Mmad with a unitFlag of 3 has marked it full");
    }
}

}  // namespace

UnitFlagTurn::UnitFlagTurn(const char* call, Pipe pipe, uint8_t mode, const Footprint& sums, SourceLine at)
    : isOn_(mode == kUnitFlagWaits || mode == kUnitFlagFlips) {
    if (!isOn_) {
        if (mode != 0) {
            Flag(CheckedRule::InvalidOperandWarning, "calls {} with a unitFlag of {}\nit must be 0, 2 or 3", call,
                 mode);
        }
        return;
    }
    const bool needsFull = pipe == Pipe::Fix;
    bool isMisplaced = false;
    for (const uint8_t number : UnitFlagsUnder(sums)) {
        UnitFlag& flag = gCore.registers.cube.unitFlags[number];
        if (flag.isFull != needsFull) {
            if (!std::exchange(isMisplaced, true)) {
                ReportEndlessWait(call, number, flag, at);
            }
            // As if the missing call had been made, so that one mistake gives one report.
            flag = {.isFull = needsFull};
        }
        if (flag.flippedBy && std::find(waitsFor_.begin(), waitsFor_.end(), *flag.flippedBy) == waitsFor_.end()) {
            waitsFor_.push_back(*flag.flippedBy);
        }
        if (mode == kUnitFlagFlips) {
            flips_ = flips_.value_or(number);
            flag = {!needsFull, flips_, at};
        }
    }
    if (isMisplaced) {
        OrderPipes(call, needsFull ? Pipe::M : Pipe::Fix, pipe, at);
    }
}

}  // namespace cubegroup::detail
