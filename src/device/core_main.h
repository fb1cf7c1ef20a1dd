#pragma once

#include "check/checker.h"
#include "device/control_block.h"
#include "device/local_stores.h"
#include "device/settings.h"
#include "memory/global_memory.h"
#include "profile/recording.h"
#include "trace/trace_data.h"

namespace cubegroup::detail {

/// What a core inherits from the host at the fork.
struct CoreEnvironment {
    const Settings& settings;
    const CommandBlock& commands;
    ControlBlock& control;
    FindingRooms findings;
    const GlobalMemory& memory;
    LocalStores& localStores;
    InputStages* inputStages;
    CheckData* checks;                ///< Null in a plain build.
    TraceData* traces;                ///< Null without a trace or statistics.
    const RecordingFile* recordings;  ///< Null without a profile.
    AllowedCpus cpus;
    AddressRange stackAndGuard;
};

/// The whole life of a core's process, from the fork until the host kills it.
[[noreturn]] void RunCore(CoreId core, const CoreEnvironment& environment);

}  // namespace cubegroup::detail
