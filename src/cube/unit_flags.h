// The unit flags, by which Mmad and Fixpipe hand L0C to each other with no SetFlag.
//
// Each fractal of L0C is empty or full. Mmad waits until its fractals are empty, and Fixpipe until they are full. With
// a unitFlag of 2 that is all. With 3 the call then flips them.
#pragma once

#include <vector>

#include "core/instruction.h"

namespace cubegroup::detail {

/// One call's turn at some fractals. Calls run in program order, so a call that would have to wait for a later one is
/// reported as `flag-order`, in every build.
class UnitFlagTurn {
public:
    /// `sums` is in L0C. `pipe` is M or FIX.
    UnitFlagTurn(const char* call, Pipe pipe, uint8_t mode, const Footprint& sums, SourceLine at);

    /// It refers to this object.
    UnitFlagUse Use() const { return {isOn_, waitsFor_, flips_}; }

private:
    bool isOn_;
    std::vector<uint8_t> waitsFor_;
    std::optional<uint8_t> flips_;
};

}  // namespace cubegroup::detail
