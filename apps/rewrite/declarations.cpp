#include "rewrite/declarations.h"

#include <algorithm>

#include "rewrite/scopes.h"

namespace cubegroup::apps {
namespace {

bool TakesParentheses(const Token& token) {
    return token == "__attribute__" || token == "__mix__" || token == "alignas" || token == "decltype" ||
           token == "requires";
}

/// Past any `template <...>`.
size_t SkipTemplateHeads(const Tokens& tokens, TokenRange range) {
    size_t index = range.first;
    while (tokens[index] == "template" && tokens[index + 1] == "<") {
        ++index;
        for (int depth = 0; index < range.last;) {
            if (tokens[index].IsOneOf({"<", ">"})) {
                depth += tokens[index] == "<" ? 1 : -1;
            }
            index = tokens.After(index);
            if (depth == 0) {
                break;
            }
        }
    }
    return index;
}

/// The name at `last`, or before the template arguments that end there.
size_t NameEndingAt(const Tokens& tokens, size_t last) {
    const size_t name = tokens[last] == ">" ? tokens.OpeningAngle(last) - 1 : last;
    return tokens[name].IsName() ? name : Tokens::kNone;
}

/// Appends the names in `namespace a::b {`. An anonymous or inline namespace hides nothing, and so adds none.
void AppendNamespaceNames(const Tokens& tokens, size_t brace, std::vector<std::string_view>& names) {
    const size_t first = StatementStart(tokens, brace);
    for (size_t index = first + 1; tokens[first] == "namespace" && index < brace; index = tokens.After(index)) {
        if (tokens[index].IsName() && !TakesParentheses(tokens[index])) {
            names.push_back(tokens[index].text);
        }
    }
}

}  // namespace

size_t FunctionName(const Tokens& tokens, TokenRange head) {
    for (size_t index = SkipTemplateHeads(tokens, head); index < head.last && tokens[index] != "=";
         index = tokens.After(index)) {
        if (tokens[index] == "(" && !TakesParentheses(tokens[index - 1]) && tokens[tokens.After(index)] != ">") {
            if (const size_t name = NameEndingAt(tokens, index - 1); name != Tokens::kNone) {
                return name;
            }
        }
    }
    return Tokens::kNone;
}

Declarations::Declarations(const Tokens& tokens) : tokens_(tokens) {
    std::vector<Namespaces> open(1);
    size_t first = 0;
    for (size_t index = 0; index < tokens.Size();) {
        const bool opensScope =
            tokens[index] == "{" && (tokens[first] == "namespace" || tokens[first + 1] == "namespace" ||
                                     (tokens[first] == "extern" && index == first + 2));
        const bool ends = tokens[index] == ";" || tokens[index] == "{" || tokens[index] == "}";
        const size_t next = opensScope ? index + 1 : tokens.After(index);
        if (opensScope) {
            open.push_back(open.back());
            AppendNamespaceNames(tokens, index, open.back());
        } else if (tokens[index] == "}" && open.size() > 1) {
            open.pop_back();
        } else if (ends && !tokens[first].IsInLibrary()) {
            Add({first, next}, open.back());
            bodies_.push_back(index);
        }
        first = ends ? next : first;
        index = next;
    }
}

std::string_view Declarations::NameOf(TokenRange range) {
    const size_t first = SkipTemplateHeads(tokens_, range);
    if (tokens_[first] == "," || tokens_[first] == "{") {
        return lastName_;  // The rest of a constructor whose initialisers have braces.
    }
    if (tokens_[first] == "class" || tokens_[first] == "struct" || tokens_[first] == "union") {
        size_t name = first + 1;
        for (; name < range.last && (!tokens_[name].IsName() || TakesParentheses(tokens_[name]));
             name = tokens_.After(name)) {
        }
        return classes_.emplace_back(tokens_[name].text);
    }
    size_t end = first;
    for (; end < range.last && tokens_[end] != "=" && tokens_[end] != ";" && tokens_[end] != "{";
         end = tokens_.After(end)) {
    }
    const size_t function = tokens_[first] == "typedef" ? Tokens::kNone : FunctionName(tokens_, {range.first, end});
    if (function == Tokens::kNone) {
        return tokens_[end - 1].text;
    }
    // A member that is defined outside its class belongs to the class.
    const std::string_view owner =
        tokens_[function - 1] == "::" ? tokens_[NameEndingAt(tokens_, function - 2)].text : "";
    return std::find(classes_.begin(), classes_.end(), owner) != classes_.end() ? owner : tokens_[function].text;
}

void Declarations::Add(TokenRange range, const Namespaces& namespaces) {
    lastName_ = NameOf(range);
    byName_.emplace(lastName_, Declaration{range, namespaces});
    for (size_t index = range.first; index < range.last; ++index) {
        if (tokens_[index] == "using" && tokens_[index + 2] != "=") {
            for (; index < range.last && tokens_[index] != ";"; ++index) {
                namedByUsing_.insert(tokens_[index].text);
            }
        }
    }
}

bool Declarations::IsAtNamespaceScope(size_t brace) const {
    return std::binary_search(bodies_.begin(), bodies_.end(), brace);
}

bool Declarations::IsDefinedElsewhere(std::string_view name) const {
    const auto [first, last] = byName_.equal_range(name);
    // GET_TILING_DATA only takes this one's type.
    return first != last && name != "CubegroupDefaultTiling" && std::all_of(first, last, [this](const auto& entry) {
               const TokenRange range = entry.second.range;
               return tokens_[range.last - 1] == ";" && FunctionName(tokens_, range) != Tokens::kNone &&
                      !tokens_[range.first].IsOneOf({"typedef", "using"}) && !tokens_[range.first].inSystemHeader;
           });
}

Declarations::Namespaces Declarations::NamespacesAt(size_t index) const {
    for (const auto& [name, declaration] : byName_) {
        if (declaration.range.first <= index && index < declaration.range.last) {
            return declaration.namespaces;
        }
    }
    return {};
}

std::vector<const Declarations::Declaration*> Declarations::Meanings(size_t name, const Namespaces& from,
                                                                     Lookup lookup) const {
    const std::string_view qualifier = tokens_[name - 1] == "::" ? tokens_[name - 2].text : "";
    const bool mayBeFoundByArguments =
        lookup == Lookup::AnyNamespace && tokens_[name + 1].IsOneOf({"(", "<"}) && tokens_[name + 2] != ")";
    const auto isInView = [&](const Namespaces& home) {
        if (!qualifier.empty()) {
            return !home.empty() && home.back() == qualifier;
        }
        const bool encloses = home.size() <= from.size() && std::equal(home.begin(), home.end(), from.begin());
        return mayBeFoundByArguments || encloses || namedByUsing_.contains(home.back());
    };
    std::vector<const Declaration*> all;
    std::vector<const Declaration*> inView;
    for (auto [found, end] = byName_.equal_range(tokens_[name].text); found != end; ++found) {
        all.push_back(&found->second);
        if (isInView(found->second.namespaces)) {
            inView.push_back(&found->second);
        }
    }
    return inView.empty() ? all : inView;
}

std::vector<TokenRange> Declarations::Reach(const std::vector<TokenRange>& roots, Lookup lookup) const {
    std::vector<Declaration> pending;
    for (const TokenRange& root : roots) {
        pending.push_back({root, NamespacesAt(root.first)});
    }
    std::vector<TokenRange> reached;
    std::set<const Declaration*> seen;
    while (!pending.empty()) {
        const Declaration current = std::move(pending.back());
        pending.pop_back();
        reached.push_back(current.range);
        const size_t ownName = FunctionName(tokens_, current.range);
        for (size_t index = current.range.first; index < current.range.last; ++index) {
            if (!tokens_[index].IsName() || index == ownName || tokens_[index - 1].IsOneOf({".", "->"})) {
                continue;
            }
            for (const Declaration* meaning : Meanings(index, current.namespaces, lookup)) {
                if (seen.insert(meaning).second) {
                    pending.push_back(*meaning);
                }
            }
        }
    }
    return reached;
}

}  // namespace cubegroup::apps
