#include "rewrite/launches.h"

#include <fmt/core.h>

namespace cubegroup::apps {
namespace {

bool IsRunOfThree(const Tokens& tokens, size_t first, std::string_view text) {
    return tokens[first] == text && tokens[first + 1] == text && tokens[first + 2] == text;
}

/// A name that may be part of an expression, and not a keyword that comes before one.
bool IsOperand(const Token& token) {
    return token.IsName() && token != "return" && token != "else" && token != "do" && token != "if" && token != "for" &&
           token != "while" && token != "switch" && token != "constexpr" && token != "co_return";
}

/// The first token of the postfix expression that ends at `last`: `ns::Kernel<T>`, `(*table[i])`, `self->kernel`.
size_t ExpressionStart(const Tokens& tokens, size_t last) {
    while (true) {
        size_t first = last;
        if (tokens[last] == ")" || tokens[last] == "]") {
            first = tokens.Partner(last);
            if (first == Tokens::kNone ||
                !(IsOperand(tokens[first - 1]) || tokens[first - 1] == "]" || tokens[first - 1] == ">")) {
                return first;
            }
            last = first - 1;
            continue;
        }
        if (tokens[last] == ">") {
            const size_t angle = tokens.OpeningAngle(last);
            first = angle == Tokens::kNone ? angle : angle - 1;
        }
        if (!IsOperand(tokens[first])) {
            return Tokens::kNone;
        }
        first -= tokens[first - 1] == "template" ? 1U : 0U;
        const Token& joint = tokens[first - 1];
        if (joint != "::" && joint != "." && joint != "->") {
            return first;
        }
        if (joint == "::" && !IsOperand(tokens[first - 2]) && tokens[first - 2] != ">") {
            return first - 1;
        }
        last = first - 2;
    }
}

/// The first of the three `>` that end the configuration which begins at `first`.
size_t ConfigurationEnd(const Tokens& tokens, size_t first) {
    for (size_t index = first; index < tokens.Size() && tokens[index] != ";"; index = tokens.After(index)) {
        if (IsRunOfThree(tokens, index, ">") && tokens[index + 3] == "(") {
            return index;
        }
    }
    return Tokens::kNone;
}

}  // namespace

void RewriteLaunches(const Tokens& tokens, Edits& edits) {
    for (size_t open = 0; open < tokens.Size(); ++open) {
        if (!IsRunOfThree(tokens, open, "<") || tokens[open - 1] == "operator") {
            continue;
        }
        const size_t first = ExpressionStart(tokens, open - 1);
        const size_t close = ConfigurationEnd(tokens, open + 3);
        if (first == Tokens::kNone) {
            tokens.Fail(open, "a kernel's name must come before <<<");
        }
        if (close == Tokens::kNone) {
            tokens.Fail(open, "this <<< needs a >>>, and then the kernel's arguments in parentheses");
        }
        edits.InsertBefore(
            first,
            fmt::format(
                " ::cubegroup::detail::Chevrons([&](auto cubegroupPick) -> decltype(cubegroupPick({0})) {{ return "
                "cubegroupPick({0}); }}, [&](auto&... cubegroupArguments) {{ ",
                tokens.Text(first, open)));
        edits.Replace(open, "(cubegroupArguments...); }, ::cubegroup::detail::LaunchConfig(");
        edits.Blank(open + 1, open + 3);
        edits.Replace(close, "))");
        edits.Blank(close + 1, close + 3);
        open = close;
    }
}

}  // namespace cubegroup::apps
