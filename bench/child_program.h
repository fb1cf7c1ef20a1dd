#pragma once

#include <string>

#include "common/toolchain.h"
#include "ipc/process.h"

namespace cubegroup::bench {

/// A program that runs beside the benchmark. It gets SIGTERM when this object ends, or when the benchmark dies.
class ChildProgram {
public:
    explicit ChildProgram(const apps::Command& command);
    ~ChildProgram();
    ChildProgram(const ChildProgram&) = delete;
    ChildProgram& operator=(const ChildProgram&) = delete;

    pid_t Pid() const { return pid_; }
    bool HasEnded();

    /// All that it has printed so far.
    std::string Output() const;

private:
    detail::Forker forker_;
    int output_;
    pid_t pid_ = 0;  ///< 0 once it has been reaped.
};

}  // namespace cubegroup::bench
