// The locks that a forked core inherits from the host's other threads.
//
// fork() runs the handlers that the host's libraries have registered, and waits for the C library's locks. Either can
// take for ever: OpenBLAS's handler does if a product is running. So cores are made by _Fork(), which does neither.
// A lock that another thread held at that moment then stays locked in the core. So a new core first takes each lock
// that it needs, and ends if it cannot. The host then forks again. A core has one thread, so a lock that was free once
// stays free.
#pragma once

#include <chrono>

namespace cubegroup::detail {

/// The exit status of a process that found a lock held.
inline constexpr int kInheritedLockStatus = 75;

/// In a new process, with every signal blocked. Ends it if it has slept on a lock when `patience` is over.
void ExitIfLocksAreHeld(std::chrono::microseconds patience);

}  // namespace cubegroup::detail
