#pragma once

#include "cxx/invocation.h"

namespace cubegroup::apps {

/// Turns Ascend C sources into preprocessed C++.
class Translator {
public:
    Translator(const Invocation& invocation, ScratchFolder& scratch);

    /// Returns the preprocessed text. `extra` are more options, and `alsoRead` a file for the dependency list.
    std::string Preprocess(const std::string& source, const Command& extra = {}, const std::string& alsoRead = "");

    /// Returns the path of a .ii file with the source's stem.
    std::string Rewrite(const std::string& source, const std::string& preprocessed,
                        const std::vector<size_t>& combinations = {});

    /// The compiler with the options for such a file.
    Command Compiler() const;

    bool IsClang() const { return isClang_; }

private:
    void RunPreprocessor(const Command& command);
    Command DependencyOptions(const std::string& source, std::string& file) const;

    const Invocation& invocation_;
    ScratchFolder& scratch_;
    std::filesystem::path stubFolder_;
    bool isClang_ = false;
};

}  // namespace cubegroup::apps
