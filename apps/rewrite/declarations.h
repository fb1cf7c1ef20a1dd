// The user's declarations at namespace scope, and which of them a piece of code reaches.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "rewrite/scanner.h"

namespace cubegroup::apps {

/// The name that a function declaration declares, before its parameters; kNone if it is no function's.
size_t FunctionName(const Tokens& tokens, TokenRange head);

/// Which declarations an unqualified name is taken to mean.
enum class Lookup : uint8_t {
    Visible,       ///< Those in an enclosing namespace or one that a `using` names, if there are any.
    AnyNamespace,  ///< For a call with arguments, all of that name, any of which their types might find.
};

class Declarations {
public:
    explicit Declarations(const Tokens& tokens);

    /// Whether the brace opens the body of a declaration at namespace scope.
    bool IsAtNamespaceScope(size_t brace) const;

    /// The roots, and each declaration that they name, directly or not. A class comes with all of its members.
    std::vector<TokenRange> Reach(const std::vector<TokenRange>& roots, Lookup lookup) const;

    /// Whether the name is that of a function which this file only declares.
    bool IsDefinedElsewhere(std::string_view name) const;

private:
    /// The names of the namespaces around something, from the outermost.
    using Namespaces = std::vector<std::string_view>;

    struct Declaration {
        TokenRange range;
        Namespaces namespaces;
    };

    void Add(TokenRange range, const Namespaces& namespaces);
    std::string_view NameOf(TokenRange range);
    std::vector<const Declaration*> Meanings(size_t name, const Namespaces& from, Lookup lookup) const;
    Namespaces NamespacesAt(size_t index) const;

    const Tokens& tokens_;
    std::multimap<std::string_view, Declaration> byName_;
    std::set<std::string_view> namedByUsing_;
    std::vector<std::string_view> classes_;
    std::vector<size_t> bodies_;
    std::string_view lastName_;
};

}  // namespace cubegroup::apps
