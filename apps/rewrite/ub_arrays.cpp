#include "rewrite/ub_arrays.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "rewrite/scopes.h"

namespace cubegroup::apps {
namespace {

/// A qualifier of a local store, its ArrayStore, and the alignment of an array that stays where it is.
struct StoreQualifier {
    std::string_view name;
    std::string_view enumerator;
    int alignment;
};

constexpr std::array<StoreQualifier, 7> kStoreQualifiers{{
    {"__ubuf__", "Ub", 32},
    {"__cbuf__", "L1", 32},
    {"__ca__", "L0a", 512},
    {"__cb__", "L0b", 512},
    {"__cc__", "L0c", 1024},
    {"__biasbuf__", "BiasTable", 64},
    {"__fbuf__", "FixpipeBuffer", 128},
}};

/// The first token of the first declarator after the type that begins at `first`; kNone unless that is a plain type.
size_t FirstDeclarator(const Tokens& tokens, size_t first) {
    int angles = 0;
    for (size_t index = first; index < tokens.Size() && tokens[index] != ";"; index = tokens.After(index)) {
        const Token& token = tokens[index];
        const Token& next = tokens[index + 1];
        if (token == "<" || token == ">") {
            angles += token == "<" ? 1 : -1;
        } else if (angles > 0 || token == "::" || (token == "(" && tokens[index - 1] == "decltype")) {
            continue;
        } else if (token == "*" || (token.IsName() && (next == "[" || next == ","))) {
            return index > first ? index : Tokens::kNone;
        } else if (!token.IsName() || token.IsOneOf({"static", "extern", "thread_local", "constexpr", "typedef", "auto",
                                                     "const", "register"})) {
            break;
        }
    }
    return Tokens::kNone;
}

/// The `,` or `;` after `name[N][M]`; kNone if the declarator is anything else, or has an initialiser.
size_t EndOfPlainArray(const Tokens& tokens, size_t name) {
    size_t end = name + 1;
    while (tokens[end] == "[" && tokens[end + 1] != "]" && tokens[end + 1] != "[") {
        end = tokens.After(end);
    }
    return tokens[name].IsName() && end > name + 1 && tokens[end].IsOneOf({",", ";"}) ? end : Tokens::kNone;
}

/// The `,` or `;` after any declarator. One with a `<`, whose commas may be a template's, takes the rest with it.
size_t EndOfDeclarator(const Tokens& tokens, size_t first) {
    bool hasAngle = false;
    size_t end = first;
    for (; end < tokens.Size() && tokens[end] != ";" && (tokens[end] != "," || hasAngle); end = tokens.After(end)) {
        hasAngle = hasAngle || tokens[end] == "<";
    }
    return end;
}

/// Whether a `case` later in the block belongs to a switch outside it, and so jumps over the statement at `first`.
bool HasLaterCase(const Tokens& tokens, size_t first, size_t blockEnd) {
    for (size_t index = first; index < blockEnd; ++index) {
        if (tokens[index] == "switch") {
            index = tokens.After(tokens.After(index + 1)) - 1;
        } else if (tokens[index] == "case" || (tokens[index] == "default" && tokens[index + 1] == ":")) {
            return true;
        }
    }
    return false;
}

/// Whether the statement at `first` may declare references. No jump may pass one, `decltype` would tell one from an
/// array, and a constexpr function could not place one.
bool MayDeclareReferences(const Tokens& tokens, size_t first) {
    const size_t block = EnclosingBrace(tokens, first);
    if (ScopeOpenedBy(tokens, block) != Scope::Code || tokens.Partner(block) == Tokens::kNone) {
        return false;
    }
    size_t body = block;
    while (ScopeOpenedBy(tokens, EnclosingBrace(tokens, body)) == Scope::Code) {
        body = EnclosingBrace(tokens, body);
    }
    for (size_t index = StatementStart(tokens, body); index < tokens.After(body); ++index) {
        if (tokens[index] == "goto" || (index < body && tokens[index].IsOneOf({"constexpr", "consteval"}))) {
            return false;
        }
    }
    return !HasLaterCase(tokens, first, tokens.Partner(block));
}

bool IsAskedForItsType(const Tokens& tokens, size_t name) {
    const size_t blockEnd = tokens.Partner(EnclosingBrace(tokens, name));
    for (size_t index = name; index < blockEnd; ++index) {
        if (tokens[index] == "decltype" && tokens[index + 2] == tokens[name].text && tokens[index + 3] == ")") {
            return true;
        }
    }
    return false;
}

/// Makes each declarator a declaration of its own. Returns false, with no edit, if none of them is an array to move.
bool MoveArrays(const Tokens& tokens, size_t qualifier, const StoreQualifier& store, size_t firstDeclarator,
                Edits& edits) {
    struct Declarator {
        size_t first;
        size_t end;
        bool moves;
    };
    std::vector<Declarator> declarators;
    for (size_t first = firstDeclarator; declarators.empty() || tokens[first - 1] == ",";) {
        const bool moves = EndOfPlainArray(tokens, first) != Tokens::kNone && !IsAskedForItsType(tokens, first);
        declarators.push_back({first, EndOfDeclarator(tokens, first), moves});
        first = declarators.back().end + 1;
    }
    if (std::none_of(declarators.begin(), declarators.end(), [](const Declarator& one) { return one.moves; })) {
        return false;
    }
    const std::string element = fmt::format("CubegroupElement{}", qualifier);
    edits.Replace(qualifier, "typedef ");
    edits.InsertBefore(firstDeclarator, fmt::format(" {}; ", element));
    for (const auto& [first, end, moves] : declarators) {
        if (!moves) {
            edits.InsertBefore(first, fmt::format("alignas({}) {} ", store.alignment, element));
            edits.Replace(end, ";");
            continue;
        }
        edits.Replace(first, fmt::format("typedef {} CubegroupArray{}", element, first));
        edits.Replace(end,
                      fmt::format("; const ::cubegroup::detail::UbArray<{0}, ::cubegroup::detail::ArrayStore::{3}> "
                                  "cubegroupRoom{1}([] {{}}, "
                                  "sizeof(CubegroupArray{1})); [[maybe_unused]] CubegroupArray{1}& {2} = "
                                  "*static_cast<CubegroupArray{1}*>(cubegroupRoom{1}.Start());",
                                  element, first, tokens[first].text, store.enumerator));
    }
    return true;
}

/// `extern __ubuf__ T name[];` in a function names the launch's dynamic UB.
bool RewriteDynamicArray(const Tokens& tokens, size_t qualifier, size_t name, Edits& edits) {
    if (tokens[qualifier - 1] != "extern" || name == Tokens::kNone || tokens.Text(name + 1, name + 4) != "[];" ||
        ScopeOpenedBy(tokens, EnclosingBrace(tokens, qualifier)) != Scope::Code) {
        return false;
    }
    edits.Blank(qualifier - 1, qualifier + 1);
    edits.InsertBefore(name, "* ");
    edits.Replace(name + 1,
                  fmt::format(" = static_cast<decltype({})>(::cubegroup::detail::DynamicUb()", tokens[name].text));
    edits.Replace(name + 2, ")");
    return true;
}

}  // namespace

void RewriteUbQualifiers(const Tokens& tokens, Edits& edits) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        const auto* store = std::find_if(kStoreQualifiers.begin(), kStoreQualifiers.end(),
                                         [&](const StoreQualifier& one) { return tokens[index] == one.name; });
        if (store == kStoreQualifiers.end()) {
            continue;
        }
        const size_t declarator = FirstDeclarator(tokens, index + 1);
        const bool beginsStatement = tokens[index - 1].IsOneOf({";", "{", "}"});
        if ((store->name == "__ubuf__" && RewriteDynamicArray(tokens, index, declarator, edits)) ||
            (beginsStatement && declarator != Tokens::kNone && MayDeclareReferences(tokens, index) &&
             MoveArrays(tokens, index, *store, declarator, edits))) {
            continue;
        }
        size_t afterName = index + 1;
        while (tokens[afterName].IsName() || tokens[afterName] == "::") {
            ++afterName;
        }
        const bool isArray = tokens[afterName] == "[" || tokens[declarator + 1] == "[";
        edits.Replace(index, beginsStatement && isArray ? fmt::format("alignas({})", store->alignment)
                                                        : std::string(store->name.size(), ' '));
    }
}

}  // namespace cubegroup::apps
