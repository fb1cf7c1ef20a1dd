// An integer division by zero does not stop a core of the chip, and kernels rely on that where they drop the result. An
// x86-64 host traps, so the core's handler steps over the instruction. Other hosts do not trap.
#pragma once

#include <csignal>
#include <optional>

#include "report/code_site.h"

namespace cubegroup::detail {

/// For a handler of SIGFPE. If the program's own code divided an integer by zero, sets the context to go on after the
/// division, with a quotient of all ones and the dividend as the remainder. Returns its place, or else nothing.
std::optional<CodeSite> StepOverDivision(const siginfo_t& info, void* context);

}  // namespace cubegroup::detail
