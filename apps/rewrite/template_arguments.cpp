#include "rewrite/template_arguments.h"

#include <set>

#include "rewrite/declarations.h"
#include "rewrite/scopes.h"

namespace cubegroup::apps {
namespace {

class ArgumentSearch {
public:
    explicit ArgumentSearch(const Tokens& tokens) : tokens_(tokens) {}

    std::vector<TokenRange> Run(std::string_view name) {
        AddArgumentsOf(name);
        // NOLINTNEXTLINE(modernize-loop-convert): the loop adds to the list
        for (size_t next = 0; next < found_.size(); ++next) {
            const TokenRange range = found_[next];
            for (size_t index = range.first; index < range.last; ++index) {
                if (tokens_[index].IsName() && !tokens_[index - 1].IsOneOf({"::", ".", "->"})) {
                    Follow(index);
                }
            }
        }
        return found_;
    }

private:
    void Add(TokenRange range) {
        if (starts_.insert(range.first).second) {
            found_.push_back(range);
        }
    }

    void AddArgumentsOf(std::string_view name) {
        if (!templates_.insert(name).second) {
            return;
        }
        for (size_t index = 0; index < tokens_.Size(); ++index) {
            if (tokens_[index] == name && tokens_[index + 1] == "<" && tokens_[index + 2] != "<") {
                Add({index + 2, ClosingAngle(tokens_, index + 1)});
            }
        }
    }

    /// Looks outwards from the name, through the blocks and classes around it.
    void Follow(size_t name) {
        for (size_t brace = EnclosingBrace(tokens_, name); ScopeOpenedBy(tokens_, brace) != Scope::Namespace;
             brace = EnclosingBrace(tokens_, brace)) {
            if (AddAlias(name, brace) || AddForParameter(name, brace)) {
                return;
            }
        }
    }

    bool AddAlias(size_t name, size_t brace) {
        for (size_t index = brace + 1; index < name; index = tokens_.After(index)) {
            if (tokens_[index] == "using" && tokens_[index + 1] == tokens_[name].text && tokens_[index + 2] == "=") {
                size_t end = index;
                while (end < tokens_.Size() && tokens_[end] != ";") {
                    end = tokens_.After(end);
                }
                Add({index + 3, end});
                return true;
            }
        }
        return false;
    }

    bool AddForParameter(size_t name, size_t brace) {
        size_t first = StatementStart(tokens_, brace);
        first += tokens_[first + 1] == ":" ? 2U : 0U;  // Past `public:`.
        if (tokens_[first] != "template") {
            return false;
        }
        const size_t close = ClosingAngle(tokens_, first + 1);
        for (size_t index = first + 2; index < close; ++index) {
            if (tokens_[index] == tokens_[name].text && tokens_[index + 1].IsOneOf({",", ">", "="})) {
                const bool isClass = tokens_[close + 1].IsOneOf({"class", "struct"});
                AddArgumentsOf(tokens_[isClass ? close + 2 : FunctionName(tokens_, {first, brace})].text);
                Add({first + 2, close});  // For its default arguments.
                return true;
            }
        }
        return false;
    }

    const Tokens& tokens_;
    std::vector<TokenRange> found_;
    std::set<size_t> starts_;
    std::set<std::string_view> templates_;
};

}  // namespace

size_t ClosingAngle(const Tokens& tokens, size_t open) {
    size_t close = open;
    while (close < tokens.Size() && tokens[close] != ";" &&
           (tokens[close] != ">" || tokens.OpeningAngle(close) != open)) {
        close = tokens.After(close);
    }
    return close;
}

std::vector<TokenRange> TemplateArgumentsOf(const Tokens& tokens, std::string_view name) {
    return ArgumentSearch(tokens).Run(name);
}

}  // namespace cubegroup::apps
