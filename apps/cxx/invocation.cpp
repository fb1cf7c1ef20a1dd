#include "cxx/invocation.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/names.h"
#include "common/spellings.h"
#include "cxx/checked_options.h"
#include "cxx/response_files.h"
#include "cxx/vendor_options.h"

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

/// Whether it is -l and one of the vendor's libraries, which are all in libcubegroup.
bool LinksVendorLibrary(const std::string& option) {
    return option.starts_with("-l") &&
           std::string_view(" " CUBEGROUP_VENDOR_LIBRARIES " ").find(" " + option.substr(2) + " ") != std::string::npos;
}

class InvocationParser {
public:
    InvocationParser(bool asToolkit, Command ignored) {
        result_.asToolkit = asToolkit;
        result_.ignored = std::move(ignored);
    }

    void Add(const std::string& option, const std::optional<std::string>& separate) {
        const Command words = separate ? Command{option, *separate} : Command{option};
        const auto valueAfter = [&](std::string_view name) {
            const std::string rest = separate.value_or(option.substr(name.size()));
            return name.starts_with("--") && !separate && rest.starts_with('=') ? rest.substr(1) : rest;
        };
        if (option == "-" || (!option.starts_with('-') && !option.starts_with('@'))) {
            result_.inputs.push_back({option, forcedSource_ || option == "-" || HasSourceSuffix(option)});
        } else if (option.starts_with("--compiler")) {
            result_.compiler = {valueAfter("--compiler")};
        } else if (option.starts_with("--launcher=")) {
            result_.launcher.push_back(valueAfter("--launcher"));
        } else if (option.starts_with("--stub-headers=")) {
            result_.stubHeaders = valueAfter("--stub-headers");
        } else if (option.starts_with("--kernel-type=")) {
            result_.kernelType = valueAfter("--kernel-type");
        } else if (option == "--check" || option == "--advise") {
            check_ = std::max(check_, CheckLevel::On);
            advises_ = advises_ || option == "--advise";
        } else if (option.starts_with("--check=")) {
            check_ = std::max(check_, ParseCheckLevel(valueAfter("--check"), "--check"));
        } else if (option.starts_with(kConfiguredCheckOption)) {
            configuredCheck_ = ParseCheckLevel(valueAfter(kConfiguredCheckOption), "CUBEGROUP_CHECK");
        } else if (StartsWithOneOf(option, {"--op-types=", "--tiling_key=", "--kernel-template-input="})) {
            result_.kernelSelection.push_back(option);
        } else if (option.starts_with("--op-generate=")) {
            result_.aclnnFolder = valueAfter("--op-generate");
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
        AddCheckMacros();
        if (result_.checked && given("-fsanitize=")) {
            throw UsageError("--check uses the sanitizers' hooks for itself, so it cannot go with -fsanitize");
        }
        if (result_.asToolkit) {
            result_.options = Command{"-fPIC"} + result_.options;
            result_.preprocessorOptions =
                Command{"-include", "cubegroup/host/toolkit_prelude.h"} + result_.preprocessorOptions;
        }
        // The user's own come later, and so win.
        Command defaults{"-std=gnu++20", "-fno-finite-loops", "-fno-strict-aliasing", "-Wno-narrowing"};
#ifdef __x86_64__
        defaults.emplace_back("-fstack-clash-protection");  // Clang before 18 has it for no other host.
#endif
        defaults = defaults + (given("-O") ? Command{} : Command{"-O2"}) + (given("-g") ? Command{} : Command{"-g1"});
        result_.options = defaults + result_.options;
        result_.preprocessorOptions = Command{"-DCUBEGROUP_WRAPPER", "-include", "cubegroup/host/launch.h"} +
                                      result_.preprocessorOptions + IncludeOptions();
        // They stay system headers if the build names the toolkit's folder with -I.
        result_.preprocessorOptions = result_.preprocessorOptions + Command{"-isystem", ToolkitFolder() / "include"};
        const bool hasArch =
            std::any_of(result_.preprocessorOptions.begin(), result_.preprocessorOptions.end(),
                        [](const std::string& word) { return word.find("__NPU_ARCH__") != std::string::npos; });
        if (!hasArch) {
            result_.preprocessorOptions.push_back(fmt::format("-D__NPU_ARCH__={}", static_cast<int>(arch_)));
        }
        return result_;
    }

private:
    void AddCheckMacros() {
        if (result_.asToolkit) {
            check_ = std::max(check_, ToolkitCheckLevel(configuredCheck_));
        }
        result_.checked = check_ != CheckLevel::Off;
        for (const auto& [wanted, macro] : {std::pair{result_.checked, "-DCUBEGROUP_CHECKED"},
                                            {check_ == CheckLevel::Strict, "-DCUBEGROUP_STRICT"},
                                            {advises_, "-DCUBEGROUP_ADVISE"}}) {
            if (wanted) {
                result_.preprocessorOptions.emplace_back(macro);
            }
        }
    }

    /// Returns false unless the option only chooses the goal. The earliest step wins.
    bool ChooseGoal(const std::string& option) {
        using enum Invocation::Goal;
        static const std::map<std::string_view, Invocation::Goal> kGoals{
            {"-E", Preprocess}, {"-M", Preprocess},         {"-MM", Preprocess}, {"-S", Inspect},
            {"-c", Compile},    {"-fsyntax-only", Inspect}, {"-lib", Archive}};
        if (const auto found = kGoals.find(option); found != kGoals.end()) {
            result_.goal = std::min(result_.goal, found->second);
        }
        return IsOneOf(option, {"-E", "-c", "-lib"});
    }

    void SetLanguage(const std::string& language) {
        forcedSource_ = IsOneOf(language, {"c++", "asc", "cce"});
        if (!forcedSource_ && language != "none") {
            throw UsageError(fmt::format("-x {}: this command compiles Ascend C and C++", language));
        }
    }

    void AddCompilerOption(const std::string& option, const Command& words) {
        if (ChooseGoal(option) || LinksVendorLibrary(option)) {
            return;
        }
        if (result_.asToolkit && (option.starts_with("--gcc-toolchain=") || option == "-mllvm")) {
            result_.ignored.push_back(fmt::format("{}", fmt::join(words, " ")));
            return;
        }
        if (option.starts_with("-std=") &&
            IsOneOf(option.substr(option.size() - 2), {"11", "14", "17", "1z", "1y", "0x"})) {
            return;  // The headers need C++20.
        }
        if (option.starts_with("-M")) {
            result_.dependencyOptions = result_.dependencyOptions + words;
        } else if (StartsWithOneOf(option, {"-I", "-D", "-U", "-include", "-imacros", "-isystem", "-iquote",
                                            "-idirafter", "-Wp,", "-Xpreprocessor", "-finput-charset="})) {
            result_.preprocessorOptions = result_.preprocessorOptions + words;
        } else if (StartsWithOneOf(option, {"-l", "-L", "-Wl,", "-Xlinker", "-static", "-fuse-ld="}) ||
                   IsOneOf(option, {"-S", "-fsyntax-only", "-shared", "-pie", "-no-pie", "-rdynamic", "-s", "-T", "-u",
                                    "-z"})) {
            for (const std::string& word : words) {
                result_.inputs.push_back({word});
            }
        } else {
            result_.options = result_.options + words;
        }
    }

    Invocation result_;
    bool forcedSource_ = false;
    CheckLevel check_ = CheckLevel::Off;
    std::optional<CheckLevel> configuredCheck_;
    bool advises_ = false;
    Arch arch_ = Arch::Ascend910B;
};

}  // namespace

bool Invocation::HasSources() const {
    return std::any_of(inputs.begin(), inputs.end(), [](const Input& input) { return input.isSource; });
}

Invocation ParseInvocation(const Command& commandLine, bool asToolkit) {
    Command ignored;
    const Command arguments = TranslateVendorOptions(ExpandResponseFiles(commandLine), ignored);
    InvocationParser parser(asToolkit, ignored);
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
