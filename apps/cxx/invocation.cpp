#include "cxx/invocation.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "common/spellings.h"

namespace cubegroup::apps {
namespace {

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), text) != choices.end();
}

bool StartsWithOneOf(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::any_of(starts.begin(), starts.end(),
                       [text](std::string_view start) { return text.starts_with(start); });
}

bool TakesNextArgument(std::string_view option) {
    return IsOneOf(option, {"-o",          "-x",
                            "-I",          "-D",
                            "-U",          "-include",
                            "-imacros",    "-isystem",
                            "-iquote",     "-idirafter",
                            "-isysroot",   "-MF",
                            "-MT",         "-MQ",
                            "-L",          "-l",
                            "-T",          "-u",
                            "-z",          "-B",
                            "-Xlinker",    "-Xpreprocessor",
                            "-Xassembler", "-Xclang",
                            "-mllvm",      "--param",
                            "--sysroot",   "-target",
                            "--compiler",  "--npu-arch",
                            "--op-host"});
}

bool HasSourceSuffix(const std::string& path) {
    return IsOneOf(detail::Lowered(std::filesystem::path(path).extension().string()),
                   {".asc", ".cpp", ".cc", ".cxx", ".c++", ".cce"});
}

class InvocationParser {
public:
    void Add(const std::string& option, const std::optional<std::string>& separate) {
        const Command words = separate ? Command{option, *separate} : Command{option};
        const auto valueAfter = [&](std::string_view name) {
            const std::string rest = separate.value_or(option.substr(name.size()));
            return name.starts_with("--") && !separate && rest.starts_with('=') ? rest.substr(1) : rest;
        };
        if (!option.starts_with('-') && !option.starts_with('@')) {
            result_.inputs.push_back({option, forcedSource_ || HasSourceSuffix(option)});
        } else if (option.starts_with("--compiler")) {
            result_.compiler = {valueAfter("--compiler")};
        } else if (option == "--check" || option == "--advise") {
            result_.checked = true;
            result_.preprocessorOptions = result_.preprocessorOptions + Command{"-DCUBEGROUP_CHECKED"} +
                                          (option == "--advise" ? Command{"-DCUBEGROUP_ADVISE"} : Command{});
        } else if (option.starts_with("--op-host")) {
            result_.opHosts.push_back(valueAfter("--op-host"));
        } else if (option.starts_with("--npu-arch")) {
            arch_ = ParseArch(valueAfter("--npu-arch"));
        } else if (option.starts_with("-o")) {
            result_.output = valueAfter("-o");
        } else if (option.starts_with("-x")) {
            SetLanguage(valueAfter("-x"));
        } else if (option.starts_with("-MF")) {
            result_.dependencyFile = valueAfter("-MF");
        } else {
            AddCompilerOption(option, words);
        }
    }

    Invocation Finish() {
        const auto given = [this](std::string_view start) {
            return std::any_of(result_.options.begin(), result_.options.end(),
                               [start](const std::string& option) { return option.starts_with(start); });
        };
        if (result_.checked && given("-fsanitize=")) {
            throw UsageError("--check uses the sanitizers' hooks for itself, so it cannot go with -fsanitize");
        }
        // The user's own come later, and so win.
        Command defaults{"-std=gnu++20", "-fno-finite-loops", "-fno-strict-aliasing", "-Wno-narrowing"};
        defaults = defaults + (given("-O") ? Command{} : Command{"-O2"}) + (given("-g") ? Command{} : Command{"-g1"});
        result_.options = defaults + result_.options;
        result_.preprocessorOptions = Command{"-DCUBEGROUP_WRAPPER", "-include", "cubegroup/host/launch.h"} +
                                      result_.preprocessorOptions + IncludeOptions();
        const bool hasArch =
            std::any_of(result_.preprocessorOptions.begin(), result_.preprocessorOptions.end(),
                        [](const std::string& word) { return word.find("__NPU_ARCH__") != std::string::npos; });
        if (!hasArch) {
            result_.preprocessorOptions.push_back(fmt::format("-D__NPU_ARCH__={}", static_cast<int>(arch_)));
        }
        return result_;
    }

private:
    void SetLanguage(const std::string& language) {
        forcedSource_ = IsOneOf(language, {"c++", "asc", "cce"});
        if (!forcedSource_ && language != "none") {
            throw UsageError(fmt::format("-x {}: this command compiles Ascend C and C++", language));
        }
    }

    void AddCompilerOption(const std::string& option, const Command& words) {
        if (IsOneOf(option, {"-E", "-M", "-MM"})) {
            result_.goal = Invocation::Goal::Preprocess;
        } else if (IsOneOf(option, {"-c", "-S", "-fsyntax-only"}) && result_.goal == Invocation::Goal::Link) {
            result_.goal = Invocation::Goal::Compile;
        }
        if (option == "-E" ||
            IsOneOf(option, {"-lascendcl", "-lacl_rt", "-ltiling_api", "-lplatform", "-lregister", "-lc_sec"})) {
            return;  // The vendor's libraries are all in libcubegroup.
        }
        if (option.starts_with("-std=") &&
            IsOneOf(option.substr(option.size() - 2), {"11", "14", "17", "1z", "1y", "0x"})) {
            return;  // The headers need C++20.
        }
        if (option.starts_with("-M")) {
            result_.dependencyOptions = result_.dependencyOptions + words;
        } else if (StartsWithOneOf(option, {"-I", "-D", "-U", "-include", "-imacros", "-isystem", "-iquote",
                                            "-idirafter", "-Wp,", "-Xpreprocessor"})) {
            result_.preprocessorOptions = result_.preprocessorOptions + words;
        } else if (StartsWithOneOf(option, {"-l", "-L", "-Wl,", "-Xlinker", "-static", "-fuse-ld="}) ||
                   IsOneOf(option, {"-c", "-S", "-fsyntax-only", "-shared", "-pie", "-no-pie", "-rdynamic", "-s", "-T",
                                    "-u", "-z"})) {
            for (const std::string& word : words) {
                result_.inputs.push_back({word});
            }
        } else {
            result_.options = result_.options + words;
        }
    }

    Invocation result_;
    bool forcedSource_ = false;
    Arch arch_ = Arch::Ascend910B;
};

}  // namespace

bool Invocation::HasSources() const {
    return std::any_of(inputs.begin(), inputs.end(), [](const Input& input) { return input.isSource; });
}

Invocation ParseInvocation(const std::vector<std::string>& arguments) {
    InvocationParser parser;
    for (size_t index = 0; index < arguments.size(); ++index) {
        const std::string& option = arguments[index];
        if (TakesNextArgument(option) && ++index == arguments.size()) {
            throw UsageError(option + " needs a value");
        }
        parser.Add(option, TakesNextArgument(option) ? std::optional(arguments[index]) : std::nullopt);
    }
    return parser.Finish();
}

}  // namespace cubegroup::apps
