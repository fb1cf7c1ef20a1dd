// Keeps the cores' printed lines whole.
#pragma once

#include <string>

#include "ipc/shared_lock.h"

namespace cubegroup::detail {

/// Told the errno value when a core's text could not be written.
using WriteFailed = void (*)(int error);

/// A new core: from now on stdout, stderr, std::cout, std::cerr and std::clog write only whole lines, under `lock`.
/// What the host had buffered at the fork is never written.
void WriteWholeLines(SharedLock& lock, WriteFailed onFailure);

/// A core, at the end of a kernel or at a fault: ends and writes any unfinished line. Safe in a signal handler.
void FinishLines();

/// The host, before cores print: writes out what it has buffered, so that output keeps its order.
/// It gives up if another thread keeps stdout locked.
void FlushHostOutput();

/// The host: prints to stderr, even if another thread keeps that stream locked.
void PrintToStderr(const std::string& text);

/// Whether a short text can be written to stderr without waiting for its reader.
bool StderrHasRoom();

/// Whether stdout or stderr is a pipe or a socket whose reader has gone.
bool OutputHasNoReader();

}  // namespace cubegroup::detail
