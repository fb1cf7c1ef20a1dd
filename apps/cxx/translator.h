#pragma once

#include "cxx/invocation.h"

namespace cubegroup::apps {

/// A step failed, and has said why.
struct StepFailed {
    int status;
};

/// Runs a step of the build. Throws StepFailed.
void RunStep(const Command& command);

/// Turns Ascend C sources into preprocessed C++.
class Translator {
public:
    Translator(const Invocation& invocation, ScratchFolder& scratch);

    /// Returns the path of a .ii file with the source's stem. `extra` are more options for the preprocessor.
    std::string Translate(const std::string& source, const Command& extra = {});

    /// The compiler with the options for such a file.
    Command Compiler() const;

private:
    void Preprocess(const Command& command);
    Command DependencyOptions(const std::string& source, std::string& file) const;

    const Invocation& invocation_;
    ScratchFolder& scratch_;
    std::filesystem::path stubFolder_;
    bool isClang_ = false;
};

}  // namespace cubegroup::apps
