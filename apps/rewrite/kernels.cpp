#include "rewrite/kernels.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "rewrite/declarations.h"

namespace cubegroup::apps {
namespace {

constexpr std::string_view kTypeStatement = "KERNEL_TASK_TYPE_DEFAULT";

/// A declaration with `__global__` in it.
struct Kernel {
    TokenRange head;
    TokenRange body;  ///< With its braces; empty if it is only declared.
    std::string name;
    bool isPlain = true;     ///< Neither a template nor qualified.
    std::string type;        ///< An expression, if it states one.
    std::string keyedTypes;  ///< For KERNEL_TASK_TYPE: the start of a chain of `?:` on the tiling key.
};

std::string TypeInHead(const Tokens& tokens, TokenRange head) {
    bool cube = false;
    bool vector = false;
    for (size_t index = head.first; index < head.last; ++index) {
        if (tokens[index] == "__mix__" && tokens[index + 1] == "(") {
            return fmt::format("::cubegroup::detail::MixedKernelType<{}>()",
                               tokens.Text(index + 2, tokens.Partner(index + 1)));
        }
        cube = cube || tokens[index] == "__cube__";
        vector = vector || tokens[index] == "__vector__";
    }
    if (cube && vector) {
        tokens.Fail(head.first, "a kernel is __cube__ or __vector__; for both, write __mix__(1, 2)");
    }
    return cube ? "KERNEL_TYPE_AIC_ONLY" : (vector ? "KERNEL_TYPE_AIV_ONLY" : "");
}

Kernel ReadKernel(const Tokens& tokens, size_t qualifier) {
    Kernel kernel;
    size_t first = qualifier;
    for (; first > 0 && tokens[first - 1] != ";" && tokens[first - 1] != "{" && tokens[first - 1] != "}"; --first) {
    }
    size_t end = qualifier;
    for (; end < tokens.Size() && tokens[end] != ";" && tokens[end] != "{"; end = tokens.After(end)) {
    }
    kernel.head = {first, end};
    const size_t name = FunctionName(tokens, {qualifier, end});
    if (name == Tokens::kNone) {
        tokens.Fail(qualifier, "__global__ must be on a function");
    }
    kernel.name = tokens[name].text;
    kernel.type = TypeInHead(tokens, kernel.head);
    for (size_t index = first; index < end; ++index) {
        kernel.isPlain =
            kernel.isPlain && tokens[index] != "template" && tokens[index] != "auto" && tokens[name - 1] != "::";
    }
    if (tokens[end] == "{" && tokens.Partner(end) != Tokens::kNone) {
        kernel.body = {end, tokens.After(end)};
    }
    return kernel;
}

/// Takes the type statements out of the body, and notes the first one's type.
void TakeTypeStatements(const Tokens& tokens, Kernel& kernel, Edits& edits, std::set<size_t>& taken) {
    for (size_t index = kernel.body.first; index < kernel.body.last; ++index) {
        if (tokens[index] == "KERNEL_TASK_TYPE" && tokens[index + 1] == "(") {
            size_t comma = index + 2;
            for (; comma < tokens.After(index + 1) && tokens[comma] != ","; comma = tokens.After(comma)) {
            }
            kernel.keyedTypes +=
                fmt::format("::cubegroup::detail::CurrentTilingKey() == ({}) ? ({}) : ", tokens.Text(index + 2, comma),
                            tokens.Text(comma + 1, tokens.Partner(index + 1)));
            edits.Blank(index, tokens.After(index + 1));
        } else if (tokens[index] == kTypeStatement && tokens[index + 1] == "(") {
            const std::string type = tokens.Text(index + 2, tokens.Partner(index + 1));
            if (!kernel.type.empty() && kernel.type != type && taken.lower_bound(kernel.body.first) != taken.end()) {
                tokens.Fail(index, "a kernel has one type, and this one states two");
            }
            kernel.type = type;
            taken.insert(index);
            edits.Blank(index, tokens.After(index + 1));
        }
    }
}

/// The statement that names the `__kfc_workspace__` parameter as the system workspace, if there is one.
std::string WorkspaceStatement(const Tokens& tokens, TokenRange head) {
    for (size_t index = head.first; index < head.last; ++index) {
        if (tokens[index] == "__kfc_workspace__") {
            for (; index < head.last && tokens[index] != "," && tokens[index] != ")" && tokens[index] != "="; ++index) {
            }
            const Token& name = tokens[index - 1];
            return name.IsName() && name != "__kfc_workspace__"
                       ? fmt::format(" ::AscendC::SetSysWorkspace(reinterpret_cast<uint8_t*>({}));", name.text)
                       : "";
        }
    }
    return "";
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

void RemoveQualifiers(const Tokens& tokens, Edits& edits, const std::set<size_t>& typeStatements) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        const Token& token = tokens[index];
        if (token == "__global__" || token == "__cube__" || token == "__vector__" || token == "__kfc_workspace__") {
            edits.Blank(index, index + 1);
        } else if (token == "__mix__") {
            edits.Blank(index, tokens[index + 1] == "(" ? tokens.After(index + 1) : index + 1);
        } else if (token == kTypeStatement && !typeStatements.contains(index)) {
            tokens.Fail(index, "KERNEL_TASK_TYPE_DEFAULT belongs in the body of a __global__ function");
        }
    }
}

}  // namespace

void RewriteKernels(const Tokens& tokens, Edits& edits, const std::vector<size_t>& combinations) {
    std::vector<Kernel> kernels;
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == "__global__") {
            kernels.push_back(ReadKernel(tokens, index));
            index =
                std::max(kernels.back().head.last, kernels.back().body.last - (kernels.back().body.last > 0 ? 1 : 0));
        }
    }
    std::map<std::string, std::string> declaredTypes;
    std::map<std::string, int> rivals;  // For the name's stub.
    for (const Kernel& kernel : kernels) {
        if (kernel.body.last == 0 && !kernel.type.empty()) {
            declaredTypes[kernel.name] = kernel.type;
        }
        rivals[kernel.name] += !kernel.isPlain ? 2 : (kernel.body.last > 0 ? 1 : 0);
    }

    const Declarations declarations(tokens);
    std::set<size_t> typeStatements;

    for (Kernel& kernel : kernels) {
        if (kernel.body.last == 0) {
            continue;
        }
        TakeTypeStatements(tokens, kernel, edits, typeStatements);
        const std::string stated = kernel.type.empty() ? declaredTypes[kernel.name] : kernel.type;
        edits.InsertAfter(
            kernel.body.first,
            fmt::format(" if (!::cubegroup::detail::EnterKernel({}{}, {})) {{ return; }}{}", kernel.keyedTypes,
                        stated.empty() ? declarations.InferKernelType(kernel.body) : stated, !stated.empty(),
                        WorkspaceStatement(tokens, kernel.head)));
        if (declarations.IsAtNamespaceScope(kernel.body.first)) {
            edits.InsertAfter(kernel.body.last - 1, Registration(kernel, rivals[kernel.name] == 1, combinations));
        }
    }
    RemoveQualifiers(tokens, edits, typeStatements);
}

}  // namespace cubegroup::apps
