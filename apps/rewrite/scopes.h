// What kind of scope a token stands in, as far as the tokens before its braces tell.
#pragma once

#include "rewrite/scanner.h"

namespace cubegroup::apps {

enum class Scope : uint8_t { Namespace, Class, Code };

/// The `{` of the innermost braces around the token; kNone at file scope.
size_t EnclosingBrace(const Tokens& tokens, size_t index);

/// What a `{` opens. kNone gives Namespace.
Scope ScopeOpenedBy(const Tokens& tokens, size_t brace);

/// The first token of the declaration or statement that the token is in.
size_t StatementStart(const Tokens& tokens, size_t index);

}  // namespace cubegroup::apps
