#include "cxx/build.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <iterator>

#include "cxx/aclnn_generator.h"
#include "cxx/checked_options.h"
#include "cxx/compilation.h"
#include "cxx/operator_kernel.h"

namespace cubegroup::apps {
namespace {

class Builder {
public:
    explicit Builder(const Invocation& invocation) : invocation_(invocation), translator_(invocation, scratch_) {}

    void Preprocess() {
        std::string text;
        for (const std::string& source : Inputs(true)) {
            text += TranslatedText(UnitsOf(source).front(), translator_);
        }
        if (invocation_.output) {
            WriteWholeFile(*invocation_.output, text);
        } else {
            fmt::print("{}", text);
        }
    }

    /// For -S, -fsyntax-only and -c. What is no source, such as a C file, is left to the compiler.
    void CompileEach() {
        const bool makesObjects = invocation_.goal == Invocation::Goal::Compile;
        const Command sources = Inputs(true);
        if (makesObjects && invocation_.output && sources.size() > 1) {
            throw UsageError("-o with -c takes one source");
        }
        Command others = Inputs(false);
        const auto files =
            std::stable_partition(others.begin(), others.end(), [](auto& word) { return word.starts_with('-'); });
        for (const std::string& source : sources) {
            if (makesObjects) {
                MakeObject(source, invocation_.output.value_or(std::filesystem::path(source).stem().string() + ".o"));
            } else {
                Inspect(source, Command(others.begin(), files) + Output());
            }
        }
        if (sources.empty() || (files != others.end() && !invocation_.output)) {
            RunStep(translator_.Compiler() + (makesObjects ? Command{"-c"} : Command{}) + others + Output());
        }
    }

    void Archive() {
        Command objects = WithObjectsForSources();
        std::erase_if(objects, [](const std::string& word) { return !word.ends_with(".o"); });
        const std::string archive = scratch_.NewPath("archive.a");
        RunStep(Command{translator_.Tool("ar"), "qcs", archive} + objects);
        WriteWholeFile(invocation_.output.value_or("a.a"), ReadWholeFile(archive));
    }

    void Link() {
        RunStep(translator_.Compiler() + WithObjectsForSources() + Output() +
                (invocation_.checked ? CheckedLinkOptions() : Command{}) + LinkOptions());
    }

private:
    Command Inputs(bool sources) const {
        Command chosen;
        for (const Invocation::Input& input : invocation_.inputs) {
            if (input.isSource == sources) {
                chosen.push_back(input.text);
            }
        }
        return chosen;
    }

    Command Output() const { return invocation_.output ? Command{"-o", *invocation_.output} : Command{}; }

    /// One, or for an operator's kernel one for each distinct combination of types.
    std::vector<Unit> UnitsOf(const std::string& source) {
        if (source == "-") {
            // It may be preprocessed more than once, so it needs a file.
            const std::string copy = scratch_.NewPath("-");
            WriteWholeFile(copy, "#line 1 \"<stdin>\"\n" + std::string(std::istreambuf_iterator<char>(std::cin), {}));
            return {{translator_.Preprocess(copy, {"-iquote", "."})}};
        }
        if (const std::optional<OperatorHost> kernel = FindOperatorOf(source, invocation_, scratch_)) {
            return TranslateOperatorKernel(source, *kernel, translator_, scratch_);
        }
        return {{translator_.Preprocess(source)}};
    }

    /// -S has one output, and so shows only the first compilation of an operator's kernel.
    void Inspect(const std::string& source, const Command& options) {
        std::vector<Unit> units = UnitsOf(source);
        if (std::find(options.begin(), options.end(), "-fsyntax-only") == options.end()) {
            units.resize(1);
        }
        for (const Unit& unit : units) {
            InspectUnit(unit, options, translator_, scratch_);
        }
    }

    void MakeObject(const std::string& source, const std::string& object) {
        const std::vector<Unit> units = UnitsOf(source);
        if (units.size() == 1) {
            CompileUnit(units.front(), object, translator_, scratch_);
        } else {
            CompileIntoOneObject(units, object, translator_, scratch_);
        }
    }

    Command WithObjectsForSources() {
        Command words;
        for (const Invocation::Input& input : invocation_.inputs) {
            if (input.isSource) {
                words.push_back(scratch_.NewPath(std::filesystem::path(input.text).stem().string() + ".o"));
                MakeObject(input.text, words.back());
            } else {
                words.push_back(input.text);
            }
        }
        return words;
    }

    const Invocation& invocation_;
    ScratchFolder scratch_;
    Translator translator_;
};

}  // namespace

void Build(const Invocation& invocation) {
    if (invocation.aclnnFolder) {
        return GenerateAclnn(invocation, *invocation.aclnnFolder);
    }
    Builder builder(invocation);
    switch (invocation.goal) {
        case Invocation::Goal::Preprocess: return builder.Preprocess();
        case Invocation::Goal::Inspect:
        case Invocation::Goal::Compile: return builder.CompileEach();
        case Invocation::Goal::Archive: return builder.Archive();
        case Invocation::Goal::Link: return builder.Link();
    }
}

}  // namespace cubegroup::apps
