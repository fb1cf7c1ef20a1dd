#include "child_program.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

namespace cubegroup::bench {

ChildProgram::ChildProgram(const apps::Command& command) : output_(memfd_create("output", MFD_CLOEXEC)) {
    std::vector<char*> arguments;
    for (const std::string& word : command) {
        arguments.push_back(const_cast<char*>(word.c_str()));
    }
    arguments.push_back(nullptr);
    const std::string failure = fmt::format("cannot run {}", command.at(0));
    pid_ = forker_.Fork([&] {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        sigset_t none;
        sigemptyset(&none);
        pthread_sigmask(SIG_SETMASK, &none, nullptr);
        dup2(output_, STDOUT_FILENO);
        dup2(output_, STDERR_FILENO);
        execvp(arguments[0], arguments.data());
        _exit(write(STDERR_FILENO, failure.data(), failure.size()) > 0 ? 127 : 126);
    });
}

ChildProgram::~ChildProgram() {
    if (!HasEnded()) {
        kill(pid_, SIGTERM);
        detail::Reap(pid_);
    }
    close(output_);
}

bool ChildProgram::HasEnded() {
    pid_ = pid_ != 0 && detail::ReapIfEnded(pid_) ? 0 : pid_;
    return pid_ == 0;
}

std::string ChildProgram::Output() const {
    return apps::ReadWholeFile(fmt::format("/proc/self/fd/{}", output_));
}

}  // namespace cubegroup::bench
