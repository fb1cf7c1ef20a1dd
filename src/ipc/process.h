// Child processes that cannot outlive the host.
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "base/address_range.h"

namespace cubegroup::detail {

inline constexpr size_t kCoreStackBytes = size_t{8} << 20;

/// A thread that does all of one Device's forking.
///
/// A child is killed when the *thread* that forked it ends, so that thread must live as long as the Device, whichever
/// of the user's threads come and go. A child runs on this thread's stack, with no exception handler above it.
class Forker {
public:
    /// Throws ResourceError.
    Forker();
    ~Forker();
    Forker(const Forker&) = delete;
    Forker& operator=(const Forker&) = delete;

    /// Runs `main`, which must not return, in a new process with every signal blocked. Throws ResourceError.
    ///
    /// The process may end before `main`, as inherited_locks.h explains. `earlierTries` makes it slower to give up.
    pid_t Fork(const std::function<void()>& main, int earlierTries = 0);

    /// In a child: its stack and the guard below it. An access there that faults is a stack overflow.
    AddressRange StackAndGuard() const { return stackAndGuard_; }

private:
    static void* Run(void* self);

    size_t guardBytes_;
    AddressRange stackAndGuard_;
    pthread_t thread_{};
    std::mutex mutex_;
    std::condition_variable changed_;
    const std::function<void()>* request_ = nullptr;
    int earlierTries_ = 0;
    pid_t result_ = 0;  ///< A pid, or minus an errno value.
    bool stopping_ = false;
};

/// If the child has ended, reaps it and says how: "was killed by SIGKILL (Killed)".
std::optional<std::string> ReapIfEnded(pid_t child);

/// Whether that text is of a child that ended because it had inherited a held lock.
bool MeansInheritedLock(const std::string& howItEnded);

/// Sends SIGKILL, unless the child has ended and its id may be another's by now. Returns whether it must be reaped.
bool Kill(pid_t child);

/// Blocks until a killed child is gone.
void Reap(pid_t child);

/// Whether a signal or a debugger holds the process.
bool IsStopped(pid_t process);

/// "SIGSEGV (Segmentation fault)".
std::string SignalName(int signal);

}  // namespace cubegroup::detail
