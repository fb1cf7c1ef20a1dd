#include "cxx/translator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "cxx/checked_options.h"

namespace cubegroup::apps {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStubPrefix = "aclrtlaunch_";

bool HasOption(const Command& options, std::string_view start) {
    return std::any_of(options.begin(), options.end(), [start](auto& option) { return option.starts_with(start); });
}

/// The kernel of the `aclrtlaunch_<kernel>.h` that the compiler's messages name last; empty if none.
std::string StubbedKernelIn(const std::string& messages) {
    const size_t prefix = messages.rfind(kStubPrefix);
    const size_t dot =
        messages.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", prefix);
    if (dot == std::string::npos || messages.compare(dot, 2, ".h") != 0) {
        return "";
    }
    return messages.substr(prefix + kStubPrefix.size(), dot - prefix - kStubPrefix.size());
}

fs::path StubHeaderPath(const fs::path& folder, const std::string& kernel) {
    return folder / fmt::format("{}{}.h", kStubPrefix, kernel);
}

/// The files that the line markers of a preprocessed text name.
std::set<std::string> FilesIn(std::string_view text) {
    std::set<std::string> files;
    for (size_t at = 0; (at = text.find("\n# 1 \"", at)) != std::string_view::npos;) {
        std::string path;
        for (at += 6; at < text.size() && text[at] != '"'; ++at) {
            at += text[at] == '\\' ? 1U : 0U;
            path += text.substr(at, 1);
        }
        files.insert(std::move(path));
    }
    return files;
}

/// False only if the text is sure to be the same under the cube's macros.
bool MayTestCoreMacros(const Preprocessed& preprocessed, const Command& options) {
    const auto names = [](const std::string& text) { return text.find("__DAV_") != std::string::npos; };
    std::set<std::string> files = FilesIn(preprocessed.text);
    files.insert(preprocessed.source);
    const auto mayName = [&](const std::string& path) {
        return !path.starts_with('<') && (!fs::is_regular_file(path) || names(ReadWholeFile(path))) &&
               !fs::is_directory(path);
    };
    return std::any_of(options.begin(), options.end(), names) || std::any_of(files.begin(), files.end(), mayName);
}

std::string EscapedForMake(const std::string& path) {
    std::string escaped;
    for (const char letter : path) {
        if (letter == ' ') {
            escaped += '\\';
        }
        escaped += letter;
    }
    return escaped;
}

}  // namespace

void WriteStubHeader(const fs::path& folder, const std::string& kernel) {
    if (const fs::path path = StubHeaderPath(folder, kernel); !fs::exists(path)) {
        WriteWholeFile(path, fmt::format("#pragma once\n#include \"cubegroup/host/kernel_stub.h\"\n"
                                         "CUBEGROUP_DECLARE_KERNEL_STUB({})\n",
                                         kernel));
    }
}

Translator::Translator(const Invocation& invocation, ScratchFolder& scratch)
    : Translator(invocation, scratch, invocation.compiler) {}

Translator::Translator(const Invocation& invocation, ScratchFolder& scratch, Command compiler)
    : invocation_(invocation),
      scratch_(scratch),
      compiler_(std::move(compiler)),
      stubFolder_(fs::path(scratch.NewPath("stub")).parent_path()),
      version_(Ask("--version")),
      isClang_(version_.find("clang") != std::string::npos) {}

std::string Translator::Ask(const std::string& question) const {
    std::string answer;
    RunProgram(compiler_ + Command{question}, &answer);
    return answer.substr(0, answer.find_last_not_of('\n') + 1);
}

std::string Translator::Tool(const std::string& name) const {
    return Ask("-print-prog-name=" + name);
}

std::string Translator::Target() const {
    return Ask("-dumpmachine");
}

Command Translator::Compiler() const {
    // Clang gives these for what was once inside a macro.
    const Command quiet{"-Qunused-arguments", "-Wno-parentheses-equality", "-Wno-extra-semi", "-Wno-gnu-line-marker",
                        "-Wno-unknown-warning-option"};
    return compiler_ + invocation_.options + (isClang_ ? quiet : Command{}) +
           (invocation_.checked ? CheckedCompileOptions(isClang_) : Command{});
}

// The stub headers that a source wants are learnt from the compiler's complaints, which sees through macros.
std::string Translator::RunPreprocessor(const std::string& source, const Command& options) {
    const std::string result = scratch_.NewPath("preprocessed.ii");
    const Command command =
        Compiler() + options + Command{"-isystem", stubFolder_, "-E", "-x", "c++", source, "-o", result};
    while (true) {
        std::string messages;
        const int status = RunProgram(command, &messages);
        const std::string kernel = status != 0 ? StubbedKernelIn(messages) : "";
        if (!kernel.empty() && !fs::exists(StubHeaderPath(stubFolder_, kernel))) {
            WriteStubHeader(stubFolder_, kernel);
            continue;
        }
        std::fputs(messages.c_str(), stderr);
        if (status != 0) {
            throw StepFailed{status};
        }
        return fs::exists(result) ? ReadWholeFile(result) : "";
    }
}

Command Translator::CoreMacros(bool isCube) const {
    const Command& options = invocation_.preprocessorOptions;
    if (HasOption(options, "-D__DAV_C220_") || HasOption(options, "-D__DAV_C310_")) {
        return {};  // The user has chosen.
    }
    const char* kind = isCube ? "CUBE" : "VEC";
    const char* core = HasOption(options, "-D__NPU_ARCH__=3510") ? "C310" : "C220";
    return {fmt::format("-D__DAV_{}_{}__", core, kind), fmt::format("-D__DAV_{}__", kind)};
}

/// Takes out the generated headers, which are gone by the time that make looks, and adds `alsoRead`.
void Translator::WriteDependencies(const std::string& source, const std::string& rules,
                                   const std::string& alsoRead) const {
    const std::string scratch = scratch_.Path();
    std::string mended = rules;
    for (size_t at = 0; (at = mended.find(scratch, at)) != std::string::npos;) {
        mended.erase(at, mended.find_first_of(" \n", at + scratch.size()) - at);
    }
    if (const size_t colon = mended.find(": "); colon != std::string::npos && !alsoRead.empty()) {
        mended.insert(colon + 2, EscapedForMake(alsoRead) + " ");
    }
    const std::string path = invocation_.dependencyFile.value_or(
        fs::path(invocation_.output.value_or(fs::path(source).filename())).replace_extension(".d"));
    if (path == "-") {
        fmt::print("{}", mended);
    } else {
        WriteWholeFile(path, mended);
    }
}

Preprocessed Translator::Preprocess(const std::string& source, const Command& extra, const std::string& alsoRead) {
    Command dependencyOptions = invocation_.dependencyOptions;
    const bool listsBeside = HasOption(dependencyOptions, "-MD") || HasOption(dependencyOptions, "-MMD");
    if (listsBeside && !HasOption(dependencyOptions, "-MT") && !HasOption(dependencyOptions, "-MQ")) {
        // The compiler would name the scratch file.
        dependencyOptions =
            dependencyOptions + Command{"-MQ", invocation_.output.value_or(fs::path(source).stem().string() + ".o")};
    }
    const bool writesList = listsBeside || invocation_.dependencyFile;
    std::string rules;
    const auto run = [&](bool isCube) {
        const std::string list = scratch_.NewPath("dependencies.d");
        std::string text =
            RunPreprocessor(source, CoreMacros(isCube) + invocation_.preprocessorOptions + extra + dependencyOptions +
                                        (writesList ? Command{"-MF", list} : Command{}));
        rules += writesList ? ReadWholeFile(list) : "";
        return text;
    };
    Preprocessed result{source, extra, alsoRead, run(false), ""};
    if (MayTestCoreMacros(result, invocation_.preprocessorOptions + extra)) {
        if (std::string cubeText = run(true); cubeText != result.text) {
            result.cubeText = std::move(cubeText);
        }
    }
    if (writesList) {
        WriteDependencies(source, rules, alsoRead);
    }
    return result;
}

}  // namespace cubegroup::apps
