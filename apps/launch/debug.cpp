#include "launch/debug.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "base/names.h"
#include "common/toolchain.h"
#include "launch/become_program.h"

namespace cubegroup::apps {
namespace {

/// In a process group of its own, so that Ctrl-C reaches only gdb.
pid_t StartDebuggedProgram(const std::vector<std::string>& program) {
    const pid_t child = fork();
    if (child < 0) {
        throw ResourceError("cannot start " + program[0] + ": " + detail::ErrnoText(errno));
    }
    if (child == 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        BecomeProgram(program);
    }
    return child;
}

std::optional<pid_t> FindStoppedCore(const std::string& name, pid_t group) {
    for (const auto& folder : std::filesystem::directory_iterator("/proc")) {
        std::ifstream stat(folder.path() / "stat");
        pid_t pid = 0;
        std::string command;
        char state = 0;
        if (stat >> pid >> command >> state && command == "(" + name + ")" && state == 'T' && getpgid(pid) == group) {
            return pid;
        }
    }
    return std::nullopt;
}

Command GdbCommand(pid_t core, const std::vector<std::string>& breakpoints) {
    Command gdb{"gdb", "--quiet", "--pid", std::to_string(core)};
    const auto run = [&](const std::string& command) { gdb = gdb + Command{"-ex", command}; };
    run("source " + (ToolkitFolder() / "tools/gdb/cubegroup_printers.py").string());
    // The core has stopped itself. That must end, without gdb stopping again for either signal.
    run("handle SIGSTOP SIGCONT nostop noprint nopass");
    run(fmt::format("shell kill -CONT {}", core));
    for (const std::string& place : breakpoints) {
        run("break " + place);
    }
    if (!breakpoints.empty()) {
        run("continue");
    }
    return gdb;
}

}  // namespace

int DebugCore(CoreId core, const std::vector<std::string>& breakpoints, const std::vector<std::string>& program) {
    const std::string name = detail::ProcessName(core);
    setenv("CUBEGROUP_STOP_CORE", name.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): no other thread yet
    const pid_t host = StartDebuggedProgram(program);
    int status = 0;
    while (waitpid(host, &status, WNOHANG) == 0) {
        if (const std::optional<pid_t> stopped = FindStoppedCore(name, host)) {
            BecomeProgram(GdbCommand(*stopped, breakpoints));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    fmt::print(stderr, "cubegroup-launch: {} ended before it ran a kernel on {}\n", program[0], ToString(core));
    return WIFEXITED(status) ? std::max(WEXITSTATUS(status), 1) : 128 + WTERMSIG(status);
}

}  // namespace cubegroup::apps
