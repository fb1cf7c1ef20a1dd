// A `__global__` function, as its tokens describe it.
#pragma once

#include "rewrite/scanner.h"

namespace cubegroup::apps {

struct Kernel {
    size_t qualifier = 0;  ///< The `__global__`.
    TokenRange head;
    TokenRange body;  ///< With its braces; empty if it is only declared.
    std::string name;
    std::vector<std::string> parameters;  ///< Their names, of which some may be empty.
    std::string workspace;                ///< The parameter that is `__kfc_workspace__`, if any.
    bool isPlain = true;                  ///< Neither a template nor qualified.
    std::string typeInHead;               ///< An expression, if a qualifier states the type.

    bool IsDefined() const { return body.last > 0; }
};

/// Each declaration and definition of a kernel, in order. Throws UsageError.
std::vector<Kernel> FindKernels(const Tokens& tokens);

/// The kernel's own tokens, and the template arguments that the file gives it, through which it may reach more code.
std::vector<TokenRange> CodeOf(const Tokens& tokens, const Kernel& kernel);

}  // namespace cubegroup::apps
