#include "rewrite/aggregates.h"

#include "rewrite/scopes.h"

namespace cubegroup::apps {
namespace {

bool IsDefaultedConstructor(const Tokens& tokens, size_t name) {
    return tokens[name].IsName() && tokens[name + 1] == "(" && tokens[name + 2] == ")" && tokens[name + 3] == "=" &&
           tokens[name + 4] == "default" && tokens[name + 5] == ";" && !tokens[name - 1].IsOneOf({"~", "::"});
}

/// Whether anything else directly in the same class looks like a constructor.
bool HasOtherConstructor(const Tokens& tokens, size_t name) {
    const size_t brace = EnclosingBrace(tokens, name);
    const size_t end = std::min(tokens.Partner(brace), tokens.Size());
    for (size_t index = brace + 1; index < end; index = tokens.After(index)) {
        if (index != name && tokens[index] == tokens[name].text && tokens[index + 1] == "(" &&
            tokens[index - 1] != "~") {
            return true;
        }
    }
    return false;
}

}  // namespace

void KeepAggregates(const Tokens& tokens, Edits& edits) {
    for (size_t name = 0; name < tokens.Size(); ++name) {
        if (!IsDefaultedConstructor(tokens, name) || tokens[name].IsInLibrary()) {
            continue;
        }
        size_t first = name;
        while (tokens[first - 1].IsOneOf({"constexpr", "inline"})) {
            --first;
        }
        if (tokens[first - 1].IsOneOf({";", "{", "}", ":"}) && !HasOtherConstructor(tokens, name)) {
            edits.Blank(first, name + 6);
        }
    }
}

}  // namespace cubegroup::apps
