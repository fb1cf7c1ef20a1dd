#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cubegroup/base/core_id.h"
#include "job/inputs.h"

namespace cubegroup::apps {

/// What cubegroup-launch was asked to do.
struct CommandLine {
    /// Run options, as the environment variables that carry them to a Device in this process or in the program.
    std::vector<std::pair<const char*, std::string>> environment;

    /// After `--`; empty for the built-in job.
    std::vector<std::string> program;

    std::optional<CoreId> debuggedCore;
    std::vector<std::string> breakpoints;

    InputOptions inputs;
    std::optional<std::string> out;
    int merge = 1;
    int repeat = 1;
    bool allowAot = true;
    bool json = false;
};

/// Returns nothing if it has answered --help or --version. Throws UsageError.
std::optional<CommandLine> ParseCommandLine(const std::vector<std::string>& arguments);

}  // namespace cubegroup::apps
