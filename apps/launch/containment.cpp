#include "launch/containment.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>

#include "base/names.h"
#include "common/toolchain.h"

namespace cubegroup::apps {
namespace {

pid_t ForkOrThrow() {
    const pid_t child = fork();
    if (child < 0) {
        throw ResourceError("cannot start a process: " + detail::ErrnoText(errno));
    }
    return child;
}

int AsExitStatus(int waitStatus) {
    return WIFEXITED(waitStatus) ? WEXITSTATUS(waitStatus) : 128 + WTERMSIG(waitStatus);
}

void KillChildren() {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
        // The line is "pid (name) state parent ...", and the name may hold anything.
        std::string line;
        std::getline(std::ifstream(entry.path() / "stat"), line);
        std::istringstream fields(line.substr(line.rfind(')') + 1));
        char state = 0;
        pid_t parent = 0;
        if (fields >> state >> parent && parent == getpid()) {
            kill(std::stoi(line), SIGKILL);
        }
    }
}

/// A subreaper inherits the children of each process that it kills, so this goes down level by level.
void KillDescendants() {
    while (waitpid(-1, nullptr, WNOHANG) >= 0) {
        KillChildren();
        waitpid(-1, nullptr, 0);
    }
}

/// Returns the worker's status, or anything if `parent` ends first. SIGCHLD is blocked, and comes for both events.
int AwaitWorkerOrParent(pid_t worker, pid_t parent) {
    sigset_t childEvents;
    sigemptyset(&childEvents);
    sigaddset(&childEvents, SIGCHLD);
    while (getppid() == parent) {
        int status = 0;
        const pid_t ended = waitpid(-1, &status, WNOHANG);
        if (ended == worker) {
            return AsExitStatus(status);
        }
        if (ended <= 0) {
            sigwaitinfo(&childEvents, nullptr);
        }
    }
    return 1;
}

}  // namespace

std::filesystem::path ContinueContained() {
    std::signal(SIGCHLD, SIG_DFL);
    const pid_t command = getpid();
    if (const pid_t keeper = ForkOrThrow(); keeper != 0) {
        int status = 0;
        waitpid(keeper, &status, 0);
        _exit(AsExitStatus(status));
    }

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
    auto folder = std::make_unique<ScratchFolder>();
    if (const pid_t worker = ForkOrThrow(); worker != 0) {
        const int status = AwaitWorkerOrParent(worker, command);
        KillDescendants();
        folder.reset();
        _exit(status);
    }

    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    static const ScratchFolder* const keepersFolder = folder.release();  // The worker must not remove it.
    return keepersFolder->Path();
}

}  // namespace cubegroup::apps
