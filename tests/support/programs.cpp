#include "support/programs.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace cubegroup::test {
namespace {

namespace fs = std::filesystem;

/// Returns the parent's id; 0 if the process is gone.
pid_t ReadStatus(pid_t pid, ProcessInfo& info) {
    const std::string stat = ReadFile("/proc/" + std::to_string(pid) + "/stat");
    const size_t open = stat.find('(');
    const size_t close = stat.rfind(')');
    pid_t parent = 0;
    if (close != std::string::npos) {
        info = {pid, stat.substr(open + 1, close - open - 1)};
        std::istringstream(stat.substr(close + 1)) >> info.state >> parent;
    }
    return parent;
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
    std::string name = fs::temp_directory_path() / "cubegroup-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::runtime_error("cannot make " + name);
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::Write(const std::string& name, const std::string& content) const {
    fs::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
}

size_t TemporaryFolder::FileCount() const {
    return static_cast<size_t>(std::distance(fs::directory_iterator(path_), {}));
}

std::string ReadFile(const std::string& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

std::string ProgramPath(const std::string& name) {
    return fs::read_symlink("/proc/self/exe").parent_path() / name;
}

Process::Process(std::vector<std::string> command) {
    std::vector<char*> arguments{const_cast<char*>("env")};
    bool seenProgram = false;
    for (std::string& word : command) {
        if (!seenProgram && word.find('=') == std::string::npos) {
            seenProgram = true;
            word = fs::exists(ProgramPath(word)) ? ProgramPath(word) : word;
        }
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (folder_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (folder_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(&pid_, "env", &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        throw std::runtime_error("cannot start " + command.front());
    }
}

Process::~Process() {
    if (pid_ != 0) {
        kill(-pid_, SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
}

Outcome Process::Finish() {
    int status = 0;
    if (!Eventually([&] { return waitpid(pid_, &status, WNOHANG) == pid_; })) {
        throw std::runtime_error("the program hangs, having printed: " + Out() + Err());
    }
    pid_ = 0;
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), Out(), Err()};
}

bool Eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return true;
}

std::vector<ProcessInfo> ChildrenOf(pid_t parent) {
    std::vector<ProcessInfo> children;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
        const auto pid = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        if (ProcessInfo info; pid > 0 && ReadStatus(pid, info) == parent) {
            children.push_back(info);
        }
    }
    return children;
}

bool IsAlive(pid_t pid) {
    ProcessInfo info;
    ReadStatus(pid, info);
    return info.state != 0 && info.state != 'Z' && info.state != 'X';
}

}  // namespace cubegroup::test
