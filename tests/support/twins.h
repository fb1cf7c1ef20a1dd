// A rule is tested with one kernel that is faulty or correct by an argument: the fault and its twin.
#pragma once

#include <string>
#include <vector>

#include "support/devices.h"

namespace cubegroup::test {

/// `gm` is kTwinBytes of zeroed GM. The line to be reported ends in the comment "reported".
using TwinKernel = void (*)(GM_ADDR gm, bool faulty);

inline constexpr size_t kTwinBytes = size_t{64} << 10;

struct Verdict {
    std::string rule;
    std::vector<std::string> phrases{};  ///< That the report must hold.
    int aic = 2;
    int aiv = 4;
    bool strict = false;  ///< Warnings are fatal. So the rule may be a warning, and the twin must have none.
};

/// Checks that the faulty kernel gets the verdict in whatever order its cores start, and that the twin is silent on the
/// same Device: as it is, with slow callbacks, with a core stopped as by a debugger, and on one CPU.
void CheckTwins(TwinKernel kernel, const Verdict& verdict);

/// In a callback: takes longer than the supervisor's interval, in the runs that ask for slow callbacks.
void Dawdle();

}  // namespace cubegroup::test
