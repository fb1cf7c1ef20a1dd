#include "rewrite/declarations.h"

#include <algorithm>
#include <set>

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
            depth += tokens[index] == "<" ? 1 : (tokens[index] == ">" ? -1 : 0);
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

/// Whether the `g_coreType` at `index` guards code for an AIC, and not only its return.
bool GuardsCubeCode(const Tokens& tokens, size_t index) {
    size_t next = index + 2;
    while (tokens[next] == "::" || tokens[next] == "AscendC") {
        ++next;
    }
    if (tokens[index + 1] != "==" || tokens[next] != "AIC") {
        return false;
    }
    for (++next; tokens[next] == ")" || tokens[next] == "{";) {
        ++next;
    }
    return tokens[next] != "return";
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
    size_t first = 0;
    for (size_t index = 0; index < tokens.Size();) {
        const bool opensScope =
            tokens[index] == "{" && (tokens[first] == "namespace" || tokens[first + 1] == "namespace" ||
                                     (tokens[first] == "extern" && index == first + 2));
        const bool ends = tokens[index] == ";" || tokens[index] == "{" || tokens[index] == "}";
        const size_t next = opensScope ? index + 1 : tokens.After(index);
        if (ends && !opensScope && !tokens[first].inSystemHeader) {
            Add({first, next});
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

void Declarations::Add(TokenRange range) {
    lastName_ = NameOf(range);
    byName_.emplace(lastName_, range);
}

bool Declarations::IsAtNamespaceScope(size_t brace) const {
    return std::binary_search(bodies_.begin(), bodies_.end(), brace);
}

const char* Declarations::InferKernelType(TokenRange body) const {
    static const std::set<std::string_view> kCubeWork{"MatmulSession", "MatmulImpl", "CreateCubeResGroup",
                                                      "asc_sync_block_arrive"};
    static const std::set<std::string_view> kModesWithinAivs{"0", "0x0", "1", "0x1"};
    bool cubeWork = false;
    bool cubeOnly = false;
    bool testsCore = false;
    std::set<std::string_view> seen;
    for (std::vector<TokenRange> pending{body}; !pending.empty();) {
        const TokenRange range = pending.back();
        pending.pop_back();
        for (size_t index = range.first; index < range.last; ++index) {
            const Token& token = tokens_[index];
            if (!token.IsName() || tokens_[index - 1] == "." || tokens_[index - 1] == "->") {
                continue;
            }
            testsCore = testsCore || token == "g_coreType";
            cubeOnly = cubeOnly || (token == "MatmulSession" && tokens_[index + 3] == "true");
            cubeWork = cubeWork || kCubeWork.contains(token.text) ||
                       (token == "g_coreType" && GuardsCubeCode(tokens_, index)) ||
                       (token == "CrossCoreSetFlag" && !kModesWithinAivs.contains(tokens_[index + 2].text)) ||
                       (token == "SyncAll" && tokens_[index + 2] == "false");
            if (seen.insert(token.text).second) {
                for (auto [found, end] = byName_.equal_range(token.text); found != end; ++found) {
                    pending.push_back(found->second);
                }
            }
        }
    }
    return cubeOnly && !testsCore ? "KERNEL_TYPE_AIC_ONLY"
                                  : (cubeWork ? "KERNEL_TYPE_MIX_AIC_1_2" : "KERNEL_TYPE_AIV_ONLY");
}

}  // namespace cubegroup::apps
