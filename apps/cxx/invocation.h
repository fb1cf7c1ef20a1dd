// A compiler's command line, sorted by the step that needs each argument.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/toolchain.h"

namespace cubegroup::apps {

struct Invocation {
    /// An argument of the last step, in its place among the others. A source stands for what it is turned into.
    struct Input {
        std::string text;
        bool isSource = false;
    };

    enum class Goal : uint8_t { Preprocess, Compile, Link };

    Command compiler = HostCompiler();
    Goal goal = Goal::Link;
    bool checked = false;
    std::optional<std::string> output;
    std::vector<Input> inputs;  ///< With the linker's options and -c or -S.
    Command options;            ///< For every step.
    Command preprocessorOptions;
    Command dependencyOptions;  ///< -MD and its kin.
    std::optional<std::string> dependencyFile;
    std::vector<std::string> opHosts;

    bool HasSources() const;
};

/// Adds the options that Ascend C needs. Throws UsageError.
Invocation ParseInvocation(const std::vector<std::string>& arguments);

}  // namespace cubegroup::apps
