#pragma once

#include "cxx/invocation.h"

namespace cubegroup::apps {

/// A source after the preprocessor.
struct Preprocessed {
    std::string source;    ///< Its path.
    Command extraOptions;  ///< Those that it was given beyond the command line's.
    std::string alsoRead;  ///< A file beyond its headers that it depends on, or nothing.
    std::string text;      ///< For the host and the vector cores.
    std::string cubeText;  ///< For the cube cores; empty if it is the same.

    bool HasSameText(const Preprocessed& other) const { return text == other.text && cubeText == other.cubeText; }
};

/// One C++ compiler with the command line's options, and the first step of a translation with it.
class Translator {
public:
    Translator(const Invocation& invocation, ScratchFolder& scratch);
    Translator(const Invocation& invocation, ScratchFolder& scratch, Command compiler);

    /// `extra` are more options, and `alsoRead` a file for the dependency list. Throws StepFailed.
    Preprocessed Preprocess(const std::string& source, const Command& extra = {}, const std::string& alsoRead = "");

    /// The compiler with the options for a translated file.
    Command Compiler() const;

    /// The compiler's own `ld`, `objcopy` or the like, which may be for another machine.
    std::string Tool(const std::string& name) const;
    /// The machine that it compiles for, such as "x86_64-linux-gnu".
    std::string Target() const;

    const std::string& Version() const { return version_; }
    bool IsClang() const { return isClang_; }
    const Invocation& Options() const { return invocation_; }

private:
    std::string RunPreprocessor(const std::string& source, const Command& options);
    Command CoreMacros(bool isCube) const;
    void WriteDependencies(const std::string& source, const std::string& rules, const std::string& alsoRead) const;
    std::string Ask(const std::string& question) const;

    const Invocation& invocation_;
    ScratchFolder& scratch_;
    Command compiler_;
    std::filesystem::path stubFolder_;
    std::string version_;
    bool isClang_ = false;
};

/// Writes `aclrtlaunch_<kernel>.h` into the folder, unless it is there already.
void WriteStubHeader(const std::filesystem::path& folder, const std::string& kernel);

}  // namespace cubegroup::apps
