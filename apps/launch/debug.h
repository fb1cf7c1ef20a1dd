// --gdb: runs a program, and puts gdb on one of its cores.
#pragma once

#include <string>
#include <vector>

#include "cubegroup/base/core_id.h"

namespace cubegroup::apps {

/// Starts the program, and waits until `core` is about to run its first kernel. gdb then takes this process's place,
/// and runs the core to the first of `breakpoints`, if there are any. The program ends when gdb does.
///
/// Returns only if the program ends before that, with its status. Throws UsageError.
int DebugCore(CoreId core, const std::vector<std::string>& breakpoints, const std::vector<std::string>& program);

}  // namespace cubegroup::apps
