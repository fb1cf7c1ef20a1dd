#include "ipc/process.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include "base/names.h"
#include "cubegroup/base/error.h"
#include "ipc/host_limits.h"
#include "ipc/inherited_locks.h"

namespace cubegroup::detail {
namespace {

/// A frame that is larger than the guard steps over it, unless the compiler probes the stack. So the guard is huge.
constexpr size_t kStackGuardBytes = size_t{4} << 30;

[[noreturn]] void ThrowCannotStart(const char* what, int code) {
    throw ResourceError(
        fmt::format("cannot start {}: {}; use fewer cores, or raise `ulimit -u` or the container's "
                    "process limit{}",
                    what, ErrnoText(code), AddressSpaceAdvice()));
}

std::string SayExited(int status) {
    return fmt::format("exited with status {}", status);
}

}  // namespace

Forker::Forker() : guardBytes_(GuardBytes(kStackGuardBytes)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kCoreStackBytes);
    pthread_attr_setguardsize(&attributes, guardBytes_);
    // The host's signals are for the host's own threads.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&thread_, &attributes, &Forker::Run, this);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
        ThrowCannotStart("the thread that forks the cores", error);
    }
}

Forker::~Forker() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    pthread_join(thread_, nullptr);
}

pid_t Forker::Fork(const std::function<void()>& main, int earlierTries) {
    std::unique_lock lock(mutex_);
    earlierTries_ = earlierTries;
    request_ = &main;
    changed_.notify_all();
    changed_.wait(lock, [this] { return request_ == nullptr; });
    if (result_ < 0) {
        ThrowCannotStart("a core's process", -result_);
    }
    return result_;
}

void* Forker::Run(void* self) {
    auto& forker = *static_cast<Forker*>(self);
    const pid_t host = getpid();
    const size_t reach = kCoreStackBytes + forker.guardBytes_;
    forker.stackAndGuard_ = {static_cast<const std::byte*>(__builtin_frame_address(0)) - reach, reach};
    std::unique_lock lock(forker.mutex_);
    while (true) {
        forker.changed_.wait(lock, [&] { return forker.stopping_ || forker.request_ != nullptr; });
        if (forker.stopping_) {
            return nullptr;
        }
        const pid_t child = _Fork();
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            if (getppid() == host) {  // Else the host died before the line above.
                ExitIfLocksAreHeld(std::chrono::milliseconds(1 + forker.earlierTries_));
                (*forker.request_)();
            }
            _exit(1);
        }
        forker.result_ = child > 0 ? child : -errno;
        forker.request_ = nullptr;
        forker.changed_.notify_all();
    }
}

std::optional<std::string> ReapIfEnded(pid_t child) {
    int status = 0;
    const pid_t reaped = waitpid(child, &status, WNOHANG);
    if (reaped == 0) {
        return std::nullopt;
    }
    if (reaped < 0) {
        return "died (the program ignores SIGCHLD or reaps children itself, so the cause is lost)";
    }
    return WIFSIGNALED(status) ? "was killed by " + SignalName(WTERMSIG(status)) : SayExited(WEXITSTATUS(status));
}

bool MeansInheritedLock(const std::string& howItEnded) {
    return howItEnded == SayExited(kInheritedLockStatus);
}

bool Kill(pid_t child) {
    return !ReapIfEnded(child) && kill(child, SIGKILL) == 0;
}

void Reap(pid_t child) {
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
}

bool IsStopped(pid_t process) {
    std::string line;
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
    return line.find(") T ") != std::string::npos || line.find(") t ") != std::string::npos;
}

std::string SignalName(int signal) {
    const char* abbreviation = sigabbrev_np(signal);
    return abbreviation == nullptr ? fmt::format("signal {}", signal)
                                   : fmt::format("SIG{} ({})", abbreviation, sigdescr_np(signal));
}

}  // namespace cubegroup::detail
