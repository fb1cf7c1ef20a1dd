#pragma once

#include <csignal>

namespace cubegroup::detail {

/// Asks a running core to record its stack and go on. It is ignored by default, and debuggers pass it in silence.
inline constexpr int kWhereSignal = SIGURG;

/// A new core: replaces the host's signal, terminate and exit handling, so that each way to die leaves a fault record
/// with a stack, and none runs the host's handlers or destructors.
void InstallCrashHandlers();

}  // namespace cubegroup::detail
