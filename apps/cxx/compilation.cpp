#include "cxx/compilation.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>

#include "cxx/cube_twin.h"
#include "cxx/header_cache.h"
#include "rewrite/rewrite.h"

namespace cubegroup::apps {
namespace {

Rewritten RewriteFor(Pass pass, const Unit& unit, const Translator& translator) {
    const Preprocessed& texts = unit.preprocessed;
    const Invocation& invocation = translator.Options();
    const auto defines = [&](const std::string& macro) {
        const Command& options = invocation.preprocessorOptions;
        return invocation.asToolkit && std::any_of(options.begin(), options.end(), [&](const std::string& option) {
                   return option == "-D" + macro || option.starts_with("-D" + macro + "=");
               });
    };
    RewriteOptions options{.pass = pass,
                           .combinations = unit.combinations,
                           .kernelType = invocation.kernelType,
                           .cubeText = pass == Pass::Vector ? std::string_view(texts.cubeText) : "",
                           .forClang = translator.IsClang()};
    if (defines("HAVE_WORKSPACE")) {
        options.workspaceFromEnd = defines("HAVE_TILING") ? 2 : 1;
    }
    try {
        return RewriteAscendC(pass == Pass::Cube && !texts.cubeText.empty() ? texts.cubeText : texts.text, options);
    } catch (const UsageError& error) {
        fmt::print(stderr, "{}\n", error.what());
        throw StepFailed{1};
    }
}

/// Whether a compilation failed because the header is damaged or gone, and not because of the source.
bool IsAboutPrecompiledHeader(const std::string& messages, const std::string& header) {
    const std::array<std::string_view, 3> signs{header, "PCH", "internal compiler error"};
    return std::any_of(signs.begin(), signs.end(),
                       [&](std::string_view sign) { return messages.find(sign) != std::string::npos; });
}

/// One way to compile a unit. It keeps the compiler's messages, since a failure may lead to another way.
class Attempt {
public:
    Attempt(const Unit& unit, bool twice, const Translator& translator, ScratchFolder& scratch)
        : unit_(unit),
          translator_(translator),
          scratch_(scratch),
          twice_(twice),
          first_(RewriteFor(twice ? Pass::Vector : Pass::Both, unit, translator)),
          messages_(first_.warnings) {}

    bool MakeObject(const std::string& object) {
        if (!first_.hasDeviceCode && !twice_) {
            return Compile(first_, {}, {"-c", "-o", object});
        }
        // What follows works on machine code, and needs the static variables of inline functions to be plain weak ones.
        const Command plain = Command{"-fno-lto"} + (translator_.IsClang() ? Command{} : Command{"-fno-gnu-unique"});
        const ObjectTools tools(translator_, scratch_);
        const std::string joined = scratch_.NewPath("joined.o");
        // The compiler names other files after its output, such as those of --coverage.
        const bool writesInPlace = !twice_ && !std::filesystem::is_other(object);
        const std::string compiled = writesInPlace ? object : scratch_.NewPath("compiled.o");
        if (twice_) {
            const Command options =
                plain + Command{"-fPIC"} + (translator_.IsClang() ? Command{} : Command{"-fno-ipa-ra"});
            const std::string assembly = scratch_.NewPath("vector.s");
            if (!Compile(first_, options, {"-S", "-o", assembly}) || !CompileForCube(options, {"-c", "-o", compiled})) {
                return false;
            }
            JoinTwins({assembly, compiled, first_.kernels}, joined, translator_, scratch_);
        } else {
            if (!Compile(first_, plain, {"-c", "-o", compiled})) {
                return false;
            }
            tools.Join({compiled}, joined);
        }
        tools.BindToOwnCode(joined);
        WriteWholeFile(object, ReadWholeFile(joined));
        return true;
    }

    bool Inspect(const Command& options) {
        return Compile(first_, {}, options) && (!twice_ || CompileForCube({}, {"-fsyntax-only"}));
    }

    const Rewritten& Source() const { return first_; }
    const std::string& Messages() const { return messages_; }
    int Status() const { return status_; }

private:
    /// `options` shape the code, and `goal` says what to make of it.
    bool Compile(const Rewritten& source, const Command& options, const Command& goal) {
        const Command& launcher = translator_.Options().launcher;
        const Command compiler = translator_.Compiler() + options;
        const Command colour = isatty(STDERR_FILENO) != 0 ? Command{"-fdiagnostics-color"} : Command{};
        // GCC is about to refuse this source, and clang will then give the messages.
        const bool isDoomed = !translator_.IsClang() && !source.specialisationInClass.empty();
        const Command command =
            launcher + compiler + colour + goal + (isDoomed ? Command{"-Wfatal-errors"} : Command{});
        // A launcher has a cache of its own, or may compile on another machine.
        const bool mayShorten = !translator_.IsClang() && !isDoomed && launcher.empty();
        const std::optional<ShortenedSource> shortened =
            mayShorten ? ShortenByCache(source.text, compiler, translator_.Version(), scratch_) : std::nullopt;
        std::string printed = Run(command, shortened ? shortened->text : source.text);
        if (shortened && status_ != 0 && IsAboutPrecompiledHeader(printed, shortened->header)) {
            unlink(shortened->header.c_str());
            printed = Run(command, source.text);
        }
        messages_ += printed;
        return status_ == 0;
    }

    /// Sets the status, and returns what the compiler printed.
    std::string Run(const Command& command, std::string_view text) {
        const std::string path =
            scratch_.NewPath(std::filesystem::path(unit_.preprocessed.source).stem().string() + ".ii");
        WriteWholeFile(path, text);
        std::string printed;
        status_ = RunProgram(command + Command{path}, &printed);
        return printed;
    }

    /// The first compilation has given the warnings.
    bool CompileForCube(const Command& options, const Command& goal) {
        if (Compile(RewriteFor(Pass::Cube, unit_, translator_), options, goal + Command{"-w"})) {
            return true;
        }
        messages_ += fmt::format("{}: note: this was the compilation for the cube cores\n", unit_.preprocessed.source);
        return false;
    }

    const Unit& unit_;
    const Translator& translator_;
    ScratchFolder& scratch_;
    bool twice_;
    Rewritten first_;
    std::string messages_;
    int status_ = 0;
};

/// "file:line: error: ...", for what GCC has refused and the vendor's compiler accepts. Empty if there is no such
/// thing.
std::string NeedForClang(const Attempt& refused) {
    if (const std::string& place = refused.Source().specialisationInClass; !place.empty()) {
        return place + ": error: an explicit specialisation inside a class";
    }
    const std::string& messages = refused.Messages();
    const size_t complaint = messages.find("designator order for field");
    if (complaint == std::string::npos) {
        return "";
    }
    const size_t line = messages.rfind('\n', complaint) + 1;
    return messages.substr(line, complaint - line) + "an initialiser with its fields out of order";
}

Command ClangCommand() {
    const char* named = std::getenv("CUBEGROUP_CLANG");  // NOLINT(concurrency-mt-unsafe): there is one thread
    return {named != nullptr ? named : "clang++"};
}

/// Throws StepFailed if there is none.
Translator ClangInstead(const std::string& need, const Translator& translator, ScratchFolder& scratch) {
    try {
        return {translator.Options(), scratch, ClangCommand()};
    } catch (const UsageError& error) {
        fmt::print(stderr,
                   "{} needs clang, since GCC does not accept it\n"
                   "{}; install clang, or name it in CUBEGROUP_CLANG\n",
                   need, error.what());
        throw StepFailed{1};
    }
}

/// An operator's kernel has only ever met the vendor's compiler, which is a clang. GCC is stricter in many small ways,
/// so clang gets the last word if it is installed.
std::optional<Translator> LastResort(const Unit& unit, const Translator& translator, ScratchFolder& scratch) {
    if (unit.combinations.empty() || translator.IsClang()) {
        return std::nullopt;
    }
    try {
        return Translator(translator.Options(), scratch, ClangCommand());
    } catch (const UsageError&) {
        return std::nullopt;
    }
}

void WriteStubHeaders(const Invocation& invocation, const Rewritten& source) {
    if (invocation.stubHeaders) {
        for (const std::string& kernel : source.kernels) {
            WriteStubHeader(*invocation.stubHeaders, kernel);
        }
    }
}

void TryEachWay(Unit unit, const Translator& usual, ScratchFolder& scratch, const std::function<bool(Attempt&)>& work) {
    std::optional<Translator> clang;
    bool needsConstant = false;
    bool hasPlainFields = false;
    const auto switchToClang = [&](Translator found) {
        const Preprocessed& last = unit.preprocessed;
        unit.preprocessed = clang.emplace(std::move(found)).Preprocess(last.source, last.extraOptions, last.alsoRead);
    };
    while (true) {
        const Translator& translator = clang ? *clang : usual;
        const bool twice = needsConstant || !unit.preprocessed.cubeText.empty();
        Attempt attempt(unit, twice, translator, scratch);
        const Rewritten& source = attempt.Source();
        const bool cannotBeOnce = !twice && source.needsConstantCoreType;
        if (!cannotBeOnce && work(attempt)) {
            fmt::print(stderr, "{}", attempt.Messages());
            if (hasPlainFields) {
                fmt::print(stderr,
                           "{}: note: it needs the fields of parameter structs to be plain integers, so an assignment "
                           "to one is not checked for truncation\n",
                           unit.preprocessed.source);
            }
            WriteStubHeaders(usual.Options(), source);
            return;
        }
        if (const std::string need = NeedForClang(attempt); !clang && !usual.IsClang() && !need.empty()) {
            switchToClang(ClangInstead(need, usual, scratch));
        } else if (!hasPlainFields && attempt.Messages().find("detail::Field<") != std::string::npos) {
            // In a checked build a field is a class, which a user's `template <class T> Min(T, T)` cannot take.
            hasPlainFields = true;
            const Preprocessed& last = unit.preprocessed;
            unit.preprocessed =
                Translator(usual.Options(), scratch, clang ? ClangCommand() : usual.Options().compiler)
                    .Preprocess(last.source, last.extraOptions + Command{"-DCUBEGROUP_PLAIN_FIELDS"}, last.alsoRead);
        } else if (!twice && source.namesCoreType) {
            needsConstant = true;
        } else if (auto other = clang ? std::nullopt : LastResort(unit, usual, scratch)) {
            switchToClang(std::move(*other));
        } else {
            fmt::print(stderr, "{}", attempt.Messages());
            throw StepFailed{attempt.Status()};
        }
    }
}

}  // namespace

void CompileUnit(const Unit& unit, const std::string& object, const Translator& translator, ScratchFolder& scratch) {
    TryEachWay(unit, translator, scratch, [&](Attempt& attempt) { return attempt.MakeObject(object); });
}

void InspectUnit(const Unit& unit, const Command& options, const Translator& translator, ScratchFolder& scratch) {
    TryEachWay(unit, translator, scratch, [&](Attempt& attempt) { return attempt.Inspect(options); });
}

std::string TranslatedText(const Unit& unit, const Translator& translator) {
    if (unit.preprocessed.cubeText.empty()) {
        if (Rewritten once = RewriteFor(Pass::Both, unit, translator); !once.needsConstantCoreType) {
            return std::move(once.text);
        }
    }
    return RewriteFor(Pass::Vector, unit, translator).text;
}

}  // namespace cubegroup::apps
