// The host's compiler and cubegroup's own files, for the commands that compile.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cubegroup/base/error.h"

namespace cubegroup::apps {

using Command = std::vector<std::string>;

inline Command operator+(Command command, const Command& more) {
    command.insert(command.end(), more.begin(), more.end());
    return command;
}

/// CUBEGROUP_CXX; or else CXX, unless that is this wrapper under one of its names; or else c++.
Command HostCompiler();

/// What the compiler needs to find the headers, and the linker the library. They are found from this program's place.
Command IncludeOptions();
Command LinkOptions();

/// The folder that is laid out like the vendor's toolkit.
std::filesystem::path ToolkitFolder();

/// Runs a program to its end, and returns its status. With `output`, its stdout and stderr go there. Throws UsageError
/// if it cannot start, and Interrupted.
int RunProgram(const Command& command, std::string* output = nullptr);

/// A step failed, and has said why.
struct StepFailed {
    int status;
};

/// Runs a step of a build. Throws StepFailed.
void RunStep(const Command& command);

/// A folder that is removed with its contents.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& Path() const { return path_; }
    /// A path that ends in `name`, in a new folder of its own.
    std::string NewPath(const std::filesystem::path& name);

private:
    std::filesystem::path path_;
    int folders_ = 0;
};

/// Compiles with CUBEGROUP_PROBE, and loads the result into this process, where its tiling structs and its
/// operators register themselves. Throws StepFailed and UsageError.
void LoadProbe(const Command& compilerAndInputs, ScratchFolder& scratch);

/// These throw UsageError.
std::string ReadWholeFile(const std::string& path);
void WriteWholeFile(const std::string& path, std::string_view content);

}  // namespace cubegroup::apps
