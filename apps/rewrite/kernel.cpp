#include "rewrite/kernel.h"

#include <fmt/core.h>

#include "rewrite/declarations.h"
#include "rewrite/scopes.h"
#include "rewrite/template_arguments.h"

namespace cubegroup::apps {
namespace {

std::string TypeInHead(const Tokens& tokens, TokenRange head) {
    bool cube = false;
    bool vector = false;
    for (size_t index = head.first; index < head.last; ++index) {
        if (tokens[index].IsOneOf({"__mix__", "core_ratio"}) && tokens[index + 1] == "(") {
            return fmt::format("::cubegroup::detail::MixedKernelType<{}>()",
                               tokens.Text(index + 2, tokens.Partner(index + 1)));
        }
        const bool isAttribute = tokens[index - 3] == "__attribute__";
        cube = cube || tokens[index] == "__cube__" || (isAttribute && tokens[index] == "aic");
        vector = vector || tokens[index] == "__vector__" || (isAttribute && tokens[index] == "aiv");
    }
    if (cube && vector) {
        tokens.Fail(head.first, "a kernel is __cube__ or __vector__; for both, write __mix__(1, 2)");
    }
    if (cube) {
        return "KERNEL_TYPE_AIC_ONLY";
    }
    return vector ? "KERNEL_TYPE_AIV_ONLY" : "";
}

void ReadParameters(const Tokens& tokens, size_t name, Kernel& kernel) {
    const size_t open = tokens[name + 1] == "<" ? ClosingAngle(tokens, name + 1) + 1 : name + 1;
    const size_t close = std::min(tokens.Partner(open), kernel.head.last);
    if (tokens[open + 1] == "void" && close == open + 2) {
        return;
    }
    for (size_t first = open + 1, end = first; first < close; first = ++end) {
        bool isWorkspace = false;
        size_t nameEnd = Tokens::kNone;
        for (; end < close && tokens[end] != ","; end = tokens.After(end)) {
            isWorkspace = isWorkspace || tokens[end] == "__kfc_workspace__";
            if (tokens[end] == "=") {
                nameEnd = std::min(nameEnd, end);
            } else if (tokens[end] == "<" && nameEnd == Tokens::kNone) {
                end = ClosingAngle(tokens, end);
            }
        }
        const size_t last = std::min(nameEnd, end) - 1;
        const bool isNamed = last > first && tokens[last].IsName() && tokens[last] != "__kfc_workspace__";
        kernel.parameters.emplace_back(isNamed ? tokens[last].text : "");
        if (isWorkspace) {
            kernel.workspace = kernel.parameters.back();
        }
    }
}

Kernel ReadKernel(const Tokens& tokens, size_t qualifier) {
    Kernel kernel;
    size_t end = qualifier;
    while (end < tokens.Size() && !tokens[end].IsOneOf({";", "{"})) {
        end = tokens.After(end);
    }
    kernel.qualifier = qualifier;
    kernel.head = {StatementStart(tokens, qualifier), end};
    const size_t name = FunctionName(tokens, {qualifier, end});
    if (name == Tokens::kNone) {
        tokens.Fail(qualifier, "__global__ must be on a function");
    }
    kernel.name = tokens[name].text;
    kernel.typeInHead = TypeInHead(tokens, kernel.head);
    ReadParameters(tokens, name, kernel);
    for (size_t index = kernel.head.first; index < end; ++index) {
        kernel.isPlain = kernel.isPlain && !tokens[index].IsOneOf({"template", "auto"}) && tokens[name - 1] != "::";
    }
    if (tokens[end] == "{" && tokens.Partner(end) != Tokens::kNone) {
        kernel.body = {end, tokens.After(end)};
    }
    return kernel;
}

}  // namespace

std::vector<Kernel> FindKernels(const Tokens& tokens) {
    std::vector<Kernel> kernels;
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == "__global__") {
            const Kernel& kernel = kernels.emplace_back(ReadKernel(tokens, index));
            index = kernel.IsDefined() ? kernel.body.last - 1 : kernel.head.last;
        }
    }
    return kernels;
}

std::vector<TokenRange> CodeOf(const Tokens& tokens, const Kernel& kernel) {
    std::vector<TokenRange> code{kernel.body};
    if (kernel.isPlain) {
        return code;
    }
    code.push_back({kernel.head.first, kernel.qualifier});
    const std::vector<TokenRange> arguments = TemplateArgumentsOf(tokens, kernel.name);
    code.insert(code.end(), arguments.begin(), arguments.end());
    return code;
}

}  // namespace cubegroup::apps
