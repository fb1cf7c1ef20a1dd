#include "rewrite/kernels.h"

#include <fmt/format.h>

#include <optional>

#include "rewrite/kernel.h"
#include "rewrite/scopes.h"
#include "rewrite/type_inference.h"

namespace cubegroup::apps {
namespace {

constexpr std::string_view kTypeStatement = "KERNEL_TASK_TYPE_DEFAULT";
constexpr std::string_view kKeyedTypeStatement = "KERNEL_TASK_TYPE";

/// What the type statements in some code say.
struct StatedTypes {
    std::string usual;  ///< An expression; empty if none is stated.
    std::string keyed;  ///< The start of a chain of `?:` on the tiling key.
};

/// Adds the statements in the range. Returns the first that contradicts an earlier one, or kNone.
size_t ReadTypeStatements(const Tokens& tokens, TokenRange range, StatedTypes& types) {
    for (size_t index = range.first; index < range.last; ++index) {
        if (tokens[index] == kKeyedTypeStatement && tokens[index + 1] == "(") {
            size_t comma = index + 2;
            while (comma < tokens.After(index + 1) && tokens[comma] != ",") {
                comma = tokens.After(comma);
            }
            types.keyed +=
                fmt::format("::cubegroup::detail::CurrentTilingKey() == ({}) ? ({}) : ", tokens.Text(index + 2, comma),
                            tokens.Text(comma + 1, tokens.Partner(index + 1)));
        } else if (tokens[index] == kTypeStatement && tokens[index + 1] == "(") {
            const std::string type = tokens.Text(index + 2, tokens.Partner(index + 1));
            if (!types.usual.empty() && types.usual != type) {
                return index;
            }
            types.usual = type;
        }
    }
    return Tokens::kNone;
}

/// `aclrtlaunch_<kernel>` as a C symbol. Its name in C++ is another, since the user may declare it with other types.
std::string CLaunchFunction(const Kernel& kernel) {
    std::string parameters;
    std::string arguments;
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
        parameters += fmt::format(", ::cubegroup::detail::CParameter<{0}, decltype(kCubegroupResolve{1})> cubegroup{0}",
                                  index, kernel.body.first);
        arguments += fmt::format(", cubegroup{}", index);
    }
    const std::string head = fmt::format(
        "extern \"C\" __attribute__((weak, visibility(\"default\"))) uint32_t cubegroup_launch_{}(uint32_t "
        "cubegroupBlocks, void* cubegroupStream{})",
        kernel.name, parameters);
    return fmt::format(
        " [[maybe_unused]] static constexpr auto kCubegroupResolve{1} = [](auto pick) -> decltype(pick({0})) {{ return "
        "pick({0}); }}; {2} __asm__(\"aclrtlaunch_{0}\"); {2} {{ return "
        "::cubegroup::detail::LaunchFromC(cubegroup_stub_{0}, \"{0}\", cubegroupBlocks, cubegroupStream{3}); }}",
        kernel.name, kernel.body.first, head, arguments);
}

/// Whether the user's code has the body of a function of that name.
bool DefinesFunction(const Tokens& tokens, std::string_view name) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == name && tokens[index + 1] == "(" && tokens[tokens.After(index + 1)] == "{" &&
            !tokens[index].inSystemHeader) {
            return true;
        }
    }
    return false;
}

/// A kernel may have the name of an intrinsic, such as `vadd`. The intrinsic then gives up that name.
void RenameIntrinsicsLikeKernels(const Tokens& tokens, const std::vector<std::string>& kernels, Edits& edits) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        const Token& token = tokens[index];
        if (tokens[index - 1] == "void" && token.file.find("/cubegroup/intrinsics/") != std::string_view::npos &&
            std::find(kernels.begin(), kernels.end(), token.text) != kernels.end()) {
            edits.InsertBefore(index, "cubegroup_intrinsic_");
        }
    }
}

std::string Registration(const Kernel& kernel, bool hasStub, const std::vector<size_t>& combinations) {
    const std::string stub = fmt::format(
        " extern \"C\" __attribute__((weak)) int cubegroup_stub_{0}(const ::cubegroup::detail::StubCall& call) {{ "
        "return ::cubegroup::detail::LaunchFromStub([](auto pick) -> decltype(pick({0})) {{ return pick({0}); }}, "
        "call); }}",
        kernel.name);
    return fmt::format(
        "{} [[maybe_unused]] static const bool kCubegroupNoted{} = ::cubegroup::detail::NoteWrappedKernel(\"{}\", {}, "
        "{{{}}});",
        hasStub ? stub : "", kernel.body.first, kernel.name, hasStub ? "cubegroup_stub_" + kernel.name : "nullptr",
        fmt::join(combinations, ", "));
}

void RemoveQualifiers(const Tokens& tokens, Edits& edits) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        const Token& token = tokens[index];
        if (token.IsOneOf({"__global__", "__cube__", "__vector__", "__kfc_workspace__"})) {
            edits.Blank(index, index + 1);
        } else if (token == "__attribute__" && tokens[index + 3].IsOneOf({"aic", "aiv", "core_ratio"})) {
            edits.Blank(index + 3, tokens[index + 4] == "(" ? tokens.After(index + 4) : index + 4);
        } else if (token == "bisheng" && tokens[index - 1] == "[" && tokens[index + 2] == "core_ratio") {
            edits.Blank(index, tokens.After(index + 3));
        } else if (token.IsOneOf({"__mix__", kTypeStatement, kKeyedTypeStatement})) {
            if (token != "__mix__" && ScopeOpenedBy(tokens, EnclosingBrace(tokens, index)) != Scope::Code) {
                tokens.Fail(index, fmt::format("{} belongs in the body of a kernel, or of a function that it calls",
                                               token.text));
            }
            edits.Blank(index, tokens[index + 1] == "(" ? tokens.After(index + 1) : index + 1);
        }
    }
}

/// A text with its kernels and declarations.
struct ParsedSource {
    explicit ParsedSource(const Tokens& scanned)
        : tokens(scanned), kernels(FindKernels(scanned)), declarations(scanned) {}

    std::vector<TokenRange> Reach(const Kernel& kernel) const {
        return declarations.Reach(CodeOf(tokens, kernel), Lookup::Visible);
    }

    const Tokens& tokens;
    std::vector<Kernel> kernels;
    Declarations declarations;
};

class KernelRewriter {
public:
    KernelRewriter(const Tokens& tokens, const RewriteOptions& options, Rewritten& result)
        : source_(tokens), tokens_(tokens), options_(options), result_(result) {}

    void Rewrite(Edits& edits) {
        for (const Kernel& kernel : source_.kernels) {
            if (!kernel.IsDefined()) {
                continue;
            }
            result_.kernels.push_back(kernel.name);
            result_.hasDeviceCode = true;
            edits.InsertAfter(kernel.body.first, Entry(kernel) + WorkspaceStatement(kernel));
            if (options_.pass != Pass::Both) {
                // Every call must come to the function's first instruction, where an AIC turns to the cube's code.
                edits.InsertBefore(kernel.qualifier,
                                   options_.forClang ? "__attribute__((noinline, used)) " : "__attribute__((noipa)) ");
            }
            if (source_.declarations.IsAtNamespaceScope(kernel.body.first)) {
                const bool hasStub = HasNameToItself(kernel);
                const bool hasCFunction = hasStub && !DefinesFunction(tokens_, "aclrtlaunch_" + kernel.name);
                edits.InsertAfter(kernel.body.last - 1, Registration(kernel, hasStub, options_.combinations) +
                                                            (hasCFunction ? CLaunchFunction(kernel) : ""));
            }
        }
        RenameIntrinsicsLikeKernels(tokens_, result_.kernels, edits);
    }

private:
    bool HasNameToItself(const Kernel& kernel) const {
        return std::none_of(source_.kernels.begin(), source_.kernels.end(), [&](const Kernel& other) {
            return other.name == kernel.name && (!other.isPlain || (other.IsDefined() && &other != &kernel));
        });
    }

    /// From the body, or else the qualifiers of any declaration, or else the functions that the kernel calls.
    StatedTypes StatedTypesOf(const Kernel& kernel) const {
        StatedTypes types;
        if (const size_t second = ReadTypeStatements(tokens_, kernel.body, types); second != Tokens::kNone) {
            tokens_.Fail(second, "a kernel has one type, and this one states two");
        }
        if (types.usual.empty()) {
            types.usual = kernel.typeInHead;
        }
        for (const Kernel& other : source_.kernels) {
            if (types.usual.empty() && other.name == kernel.name && !other.IsDefined()) {
                types.usual = other.typeInHead;
            }
        }
        if (!types.usual.empty()) {
            return types;
        }
        types = {};
        for (const TokenRange& range : source_.Reach(kernel)) {
            if (const size_t second = ReadTypeStatements(tokens_, range, types); second != Tokens::kNone) {
                tokens_.Fail(second, fmt::format("the functions that {} calls state two types; state one in its body",
                                                 kernel.name));
            }
        }
        return types;
    }

    bool HasCubeTextOfItsOwn(const Kernel& kernel) {
        if (options_.cubeText.empty()) {
            return false;
        }
        if (!cubeSource_) {
            cubeSource_.emplace(cubeTokens_.emplace(options_.cubeText));
        }
        const ParsedSource& cube = *cubeSource_;
        return std::any_of(cube.kernels.begin(), cube.kernels.end(), [&](const Kernel& twin) {
            return twin.name == kernel.name && twin.IsDefined() &&
                   HasCodeOnlyForCube(cube.tokens, cube.Reach(twin), tokens_, source_.Reach(kernel));
        });
    }

    std::string UnstatedType(const Kernel& kernel) {
        if (!options_.kernelType.empty()) {
            return options_.kernelType;
        }
        if (HasCubeTextOfItsOwn(kernel)) {
            return "KERNEL_TYPE_MIX_AIC_1_2";
        }
        const InferredType inferred = InferKernelType(tokens_, source_.declarations, CodeOf(tokens_, kernel));
        if (!inferred.doubt.empty()) {
            result_.warnings += fmt::format(
                "{}: warning: {} states no kernel type, and {} is only a guess: {}\n"
                "{}: note: state the type with __vector__, __cube__, __mix__ or KERNEL_TASK_TYPE_DEFAULT\n",
                tokens_.Place(inferred.doubtAt), kernel.name, inferred.type, inferred.doubt,
                tokens_.Place(kernel.qualifier));
        }
        return inferred.type;
    }

    std::string Entry(const Kernel& kernel) {
        const StatedTypes stated = StatedTypesOf(kernel);
        return fmt::format(" if (!::cubegroup::detail::EnterKernel({}{}, {})) {{ return; }}{}", stated.keyed,
                           stated.usual.empty() ? UnstatedType(kernel) : stated.usual, !stated.usual.empty(),
                           options_.pass == Pass::Vector ? " ::cubegroup::detail::RefuseVectorCodeOnAic();" : "");
    }

    std::string WorkspaceStatement(const Kernel& kernel) const {
        if (!kernel.workspace.empty()) {
            return fmt::format(" ::AscendC::SetSysWorkspace(reinterpret_cast<uint8_t*>({}));", kernel.workspace);
        }
        const size_t fromEnd = options_.workspaceFromEnd;
        if (fromEnd == 0 || fromEnd > kernel.parameters.size() ||
            kernel.parameters[kernel.parameters.size() - fromEnd].empty()) {
            return "";
        }
        return fmt::format(" ::cubegroup::detail::SplitWorkspace({});",
                           kernel.parameters[kernel.parameters.size() - fromEnd]);
    }

    ParsedSource source_;
    const Tokens& tokens_;
    const RewriteOptions& options_;
    Rewritten& result_;
    std::optional<Tokens> cubeTokens_;
    std::optional<ParsedSource> cubeSource_;
};

}  // namespace

void RewriteKernels(const Tokens& tokens, Edits& edits, const RewriteOptions& options, Rewritten& result) {
    KernelRewriter(tokens, options, result).Rewrite(edits);
    RemoveQualifiers(tokens, edits);
}

}  // namespace cubegroup::apps
