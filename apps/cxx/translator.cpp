#include "cxx/translator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "cxx/checked_options.h"
#include "rewrite/rewrite.h"

namespace cubegroup::apps {
namespace {

namespace fs = std::filesystem;

/// The `aclrtlaunch_<kernel>.h` that the compiler's messages name last; empty if none.
std::string StubHeaderIn(const std::string& messages) {
    const size_t first = messages.rfind("aclrtlaunch_");
    const size_t dot =
        messages.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", first);
    return dot != std::string::npos && messages.compare(dot, 2, ".h") == 0 ? messages.substr(first, dot + 2 - first)
                                                                           : "";
}

/// Takes out the generated headers in `folder`, which are gone by the time that make looks, and adds `also`.
void MendDependencies(const std::string& file, const fs::path& folder, const std::string& also) {
    std::string rules = ReadWholeFile(file);
    for (size_t at = 0; (at = rules.find(folder.string(), at)) != std::string::npos;) {
        rules.erase(at, rules.find_first_of(" \n", at + folder.string().size()) - at);
    }
    if (const size_t colon = rules.find(": "); colon != std::string::npos && !also.empty()) {
        std::string escaped = rules.substr(0, colon + 2);
        for (const char letter : also) {
            escaped.append(letter == ' ' ? 1 : 0, '\\').push_back(letter);
        }
        rules = escaped.append(rules, colon + 1);
    }
    WriteWholeFile(file, rules);
}

}  // namespace

Translator::Translator(const Invocation& invocation, ScratchFolder& scratch)
    : invocation_(invocation), scratch_(scratch), stubFolder_(fs::path(scratch.NewPath("stub")).parent_path()) {
    std::string version;
    RunProgram(invocation.compiler + Command{"--version"}, &version);
    isClang_ = version.find("clang") != std::string::npos;
}

Command Translator::Compiler() const {
    // Clang gives these for what was once inside a macro.
    const Command quiet{"-Qunused-arguments", "-Wno-parentheses-equality", "-Wno-extra-semi", "-Wno-gnu-line-marker",
                        "-Wno-unknown-warning-option"};
    return invocation_.compiler + invocation_.options + (isClang_ ? quiet : Command{}) +
           (invocation_.checked ? CheckedCompileOptions(isClang_) : Command{});
}

// The stub headers that a source wants are learnt from the compiler's complaints, which sees through macros.
void Translator::RunPreprocessor(const Command& command) {
    while (true) {
        std::string messages;
        const int status = RunProgram(command, &messages);
        const std::string header = status != 0 ? StubHeaderIn(messages) : "";
        if (header.empty() || fs::exists(stubFolder_ / header)) {
            std::fputs(messages.c_str(), stderr);
            if (status != 0) {
                throw StepFailed{status};
            }
            return;
        }
        const std::string kernel = fs::path(header).stem().string().substr(std::string_view("aclrtlaunch_").size());
        WriteWholeFile(
            stubFolder_ / header,
            fmt::format("#pragma once\n#include \"cubegroup/host/kernel_stub.h\"\nCUBEGROUP_DECLARE_KERNEL_STUB({})\n",
                        kernel));
    }
}

Command Translator::DependencyOptions(const std::string& source, std::string& file) const {
    Command options = invocation_.dependencyOptions;
    const auto given = [&options](std::string_view start) {
        return std::any_of(options.begin(), options.end(), [start](auto& option) { return option.starts_with(start); });
    };
    file = invocation_.dependencyFile.value_or("");
    if (given("-MD") || given("-MMD")) {
        // The compiler would name both after the scratch file.
        const fs::path object = invocation_.output.value_or(fs::path(source).stem().string() + ".o");
        file = file.empty() ? fs::path(object).replace_extension(".d").string() : file;
        options = options + (given("-MT") || given("-MQ") ? Command{} : Command{"-MQ", object});
    }
    return options + (file.empty() ? Command{} : Command{"-MF", file});
}

std::string Translator::Preprocess(const std::string& source, const Command& extra, const std::string& alsoRead) {
    const std::string result = scratch_.NewPath("preprocessed.ii");
    std::string dependencyFile;
    RunPreprocessor(Compiler() + invocation_.preprocessorOptions + extra + DependencyOptions(source, dependencyFile) +
                    Command{"-isystem", stubFolder_, "-E", "-x", "c++", source, "-o", result});
    if (!dependencyFile.empty()) {
        MendDependencies(dependencyFile, scratch_.Path(), alsoRead);
    }
    return fs::exists(result) ? ReadWholeFile(result) : "";
}

std::string Translator::Rewrite(const std::string& source, const std::string& preprocessed,
                                const std::vector<size_t>& combinations) {
    std::string rewritten;
    try {
        rewritten = RewriteAscendC(preprocessed, combinations);
    } catch (const UsageError& error) {
        fmt::print(stderr, "{}\n", error.what());
        throw StepFailed{1};
    }
    std::string path = scratch_.NewPath(fs::path(source).stem().string() + ".ii");
    WriteWholeFile(path, rewritten);
    return path;
}

}  // namespace cubegroup::apps
