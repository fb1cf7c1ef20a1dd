#pragma once

#include <csignal>

#include "base/address_range.h"

namespace cubegroup::detail {

/// Asks a running core to record its stack and go on. It is ignored by default, and debuggers pass it in silence.
inline constexpr int kWhereSignal = SIGURG;

/// The places where a segmentation fault has a known cause.
struct GuardedRanges {
    AddressRange stack;
    AddressRange localStores;
};

/// A new core: replaces the host's signal, terminate and exit handling, so that each way to die leaves a fault record
/// with a stack, and none runs the host's handlers or destructors.
void InstallCrashHandlers(const GuardedRanges& guarded);

}  // namespace cubegroup::detail
