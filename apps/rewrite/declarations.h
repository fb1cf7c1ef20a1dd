// The user's declarations at namespace scope, and which cores the code that a kernel reaches needs.
#pragma once

#include <map>
#include <vector>

#include "rewrite/scanner.h"

namespace cubegroup::apps {

/// The tokens from `first` to before `last`.
struct TokenRange {
    size_t first = 0;
    size_t last = 0;
};

/// The name that a function declaration declares, before its parameters; kNone if it is no function's.
size_t FunctionName(const Tokens& tokens, TokenRange head);

class Declarations {
public:
    explicit Declarations(const Tokens& tokens);

    /// Whether the brace opens the body of a declaration at namespace scope.
    bool IsAtNamespaceScope(size_t brace) const;

    /// The KERNEL_TYPE_ for a kernel that states none. It follows names from the body, without regard to scopes:
    /// cube-only if it comes to a cube-only REGIST_MATMUL_OBJ and no test of the core, mixed if it comes to any other
    /// work for an AIC, and else vector-only.
    const char* InferKernelType(TokenRange body) const;

private:
    void Add(TokenRange range);
    std::string_view NameOf(TokenRange range);

    const Tokens& tokens_;
    std::multimap<std::string_view, TokenRange> byName_;
    std::vector<std::string_view> classes_;
    std::vector<size_t> bodies_;
    std::string_view lastName_;
};

}  // namespace cubegroup::apps
