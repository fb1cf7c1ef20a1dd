// An integer division by zero does not stop a core of the chip, and kernels rely on that where they drop the result. An
// x86-64 host traps, so the core's handler steps over the instruction. Other hosts do not trap.
#pragma once

#include <csignal>

namespace cubegroup::detail {

/// For the handler of SIGFPE. If a kernel's own code divided an integer by zero, warns, and sets the context to go on
/// after the division with a quotient of all ones and the dividend as the remainder. Else returns false.
bool StepOverDivision(const siginfo_t& info, void* context);

}  // namespace cubegroup::detail
