// Running the project's programs as a user does.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace cubegroup::test {

/// A folder that is removed with its contents.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    std::string operator/(const std::string& name) const { return path_ / name; }
    /// Writes a file, and returns its path.
    std::string Write(const std::string& name, const std::string& content) const;
    size_t FileCount() const;

private:
    std::filesystem::path path_;
};

std::string ReadFile(const std::string& path);

struct Outcome {
    int status = 0;  ///< The exit status, or 128 + the signal.
    std::string out;
    std::string err;
};

/// A program in a process group of its own, with its output in files. It is killed if it outlives this object.
class Process {
public:
    /// Leading arguments of the form NAME=VALUE set its environment. A bare name is one of the project's programs.
    explicit Process(std::vector<std::string> command);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    pid_t Pid() const { return pid_; }
    /// What it has printed so far.
    std::string Out() const { return ReadFile(folder_ / "out"); }
    std::string Err() const { return ReadFile(folder_ / "err"); }
    /// Waits for its end. Throws if that takes minutes.
    Outcome Finish();

private:
    TemporaryFolder folder_;
    pid_t pid_ = 0;
};

inline Outcome Run(std::vector<std::string> command) {
    return Process(std::move(command)).Finish();
}

/// The path of one of the project's programs.
std::string ProgramPath(const std::string& name);

/// Polls `condition`, and returns false if it does not come true within minutes.
bool Eventually(const std::function<bool()>& condition);

struct ProcessInfo {
    pid_t pid = 0;
    std::string name;
    char state = 0;
};

/// The children of `parent`, dead ones that are not yet reaped included.
std::vector<ProcessInfo> ChildrenOf(pid_t parent);

/// False once the process has ended, even if no one has reaped it.
bool IsAlive(pid_t pid);

}  // namespace cubegroup::test
