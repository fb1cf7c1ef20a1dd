#pragma once

#include "check/checker.h"
#include "device/control_block.h"
#include "device/settings.h"
#include "memory/global_memory.h"
#include "trace/trace_data.h"

namespace cubegroup::detail {

/// The whole life of a core's process, from the fork until the host kills it.
[[noreturn]] void RunCore(CoreId core, const Settings& settings, ControlBlock& control, const GlobalMemory& memory,
                          std::byte* localStores, CheckData* checks, TraceData* traces);

}  // namespace cubegroup::detail
