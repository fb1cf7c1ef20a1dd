#include "worker/build_step.h"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "base/names.h"
#include "common/exit_status.h"

namespace cubegroup::worker {
namespace {

pid_t StartInOwnGroup(const std::vector<std::string>& command) {
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (const std::string& word : command) {
        words.push_back(const_cast<char*>(word.c_str()));
    }
    words.push_back(nullptr);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int error = posix_spawnp(&child, words[0], nullptr, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        throw UsageError(fmt::format("cannot run {}: {}", command[0], detail::ErrnoText(error)));
    }
    return child;
}

/// Blocks the signals that end the step, and SIGCHLD. One that the parent ignores, as under nohup, is left alone.
sigset_t BlockAwaitedSignals() {
    sigset_t awaited;
    sigemptyset(&awaited);
    for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT}) {
        if (struct sigaction action{}; sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&awaited, signal);
        }
    }
    pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
    return awaited;
}

}  // namespace

int RunBuildStep(pid_t parent, const std::string& folder, const std::vector<std::string>& command) {
    closefrom(STDERR_FILENO + 1);
    const sigset_t awaited = BlockAwaitedSignals();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);  // So that it can wait for the compiler's own children.
    if (getppid() != parent) {
        std::raise(SIGTERM);
    }
    const pid_t child = StartInOwnGroup(command);
    int signal = 0;
    while (sigwait(&awaited, &signal) == 0 && signal == SIGCHLD) {
        if (int status = 0; waitpid(child, &status, WNOHANG) == child) {
            return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
    }
    kill(-child, SIGKILL);
    while (waitpid(-child, nullptr, 0) > 0) {
    }
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    pthread_sigmask(SIG_UNBLOCK, &awaited, nullptr);
    throw apps::Interrupted{signal};
}

}  // namespace cubegroup::worker
