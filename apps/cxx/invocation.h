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

    enum class Goal : uint8_t {
        Preprocess,
        Inspect,  ///< -S or -fsyntax-only.
        Compile,
        Archive,  ///< The vendor's -lib.
        Link,
    };

    Command compiler = HostCompiler();
    Command launcher;  ///< Such as ccache. It goes before the compiler for each translated file.
    Goal goal = Goal::Link;
    bool checked = false;
    bool asToolkit = false;  ///< The build takes this for the vendor's compiler.
    std::optional<std::string> output;
    std::vector<Input> inputs;  ///< With the linker's options.
    Command options;            ///< For every step.
    Command preprocessorOptions;
    Command dependencyOptions;  ///< -MD and its kin.
    std::optional<std::string> dependencyFile;
    std::vector<std::string> opHosts;
    std::optional<std::string> stubHeaders;  ///< A folder for the `aclrtlaunch_` header of each kernel.
    Command kernelSelection;                 ///< The options that choose among an operator's types and keys.
    std::optional<std::string> aclnnFolder;
    std::string kernelType;  ///< Of the kernels that state none; empty to infer it.
    Command ignored;         ///< The vendor's options that mean nothing here.

    bool HasSources() const;
};

/// Adds the options that Ascend C needs. Throws UsageError.
Invocation ParseInvocation(const Command& commandLine, bool asToolkit);

}  // namespace cubegroup::apps
