#include "rewrite/scopes.h"

#include <algorithm>

namespace cubegroup::apps {

size_t EnclosingBrace(const Tokens& tokens, size_t index) {
    for (--index; index < tokens.Size(); --index) {
        if (tokens.Partner(index) < index) {
            index = tokens.Partner(index);
        } else if (tokens[index] == "{") {
            return index;
        }
    }
    return Tokens::kNone;
}

size_t StatementStart(const Tokens& tokens, size_t index) {
    while (index > 0 && tokens[index - 1] != ";" && tokens[index - 1] != "{" && tokens[index - 1] != "}") {
        --index;
        if (tokens.Partner(index) < index) {
            index = tokens.Partner(index);
        }
    }
    return index;
}

Scope ScopeOpenedBy(const Tokens& tokens, size_t brace) {
    if (brace == Tokens::kNone || tokens[brace - 2] == "extern") {
        return Scope::Namespace;
    }
    const size_t first = StatementStart(tokens, brace);
    for (size_t index = brace; index-- > first;) {
        const Token& token = tokens[index];
        if (token == "namespace") {
            return Scope::Namespace;
        }
        if (token == "class" || token == "struct" || token == "union") {
            return Scope::Class;
        }
        // Parameters, and those of a template, may have the same keywords.
        const size_t opening = token == ">" ? tokens.OpeningAngle(index) : tokens.Partner(index);
        index = std::min(index, opening);
    }
    return Scope::Code;
}

}  // namespace cubegroup::apps
