#include "rewrite/core_tests.h"

#include <optional>

#include "rewrite/scopes.h"

namespace cubegroup::apps {
namespace {

/// An expression that tests the kind of core, and nothing else.
struct CoreTest {
    TokenRange range;
    bool holdsOnAic = false;
};

bool IsScopePart(const Token& token) {
    return token.IsOneOf({"::", "AscendC"});
}

/// The name at `index` with the `::AscendC::` before it.
TokenRange QualifiedName(const Tokens& tokens, size_t index) {
    size_t first = index;
    while (IsScopePart(tokens[first - 1])) {
        --first;
    }
    return {first, index + 1};
}

/// The comparison of this `g_coreType` with AIC or AIV, in either order.
std::optional<CoreTest> ComparisonOf(const Tokens& tokens, size_t coreType) {
    TokenRange range = QualifiedName(tokens, coreType);
    bool equals = true;
    size_t kind = Tokens::kNone;
    if (tokens[range.last] == "==" || (tokens[range.last] == "!" && tokens[range.last + 1] == "=")) {
        equals = tokens[range.last] == "==";
        for (kind = range.last + (equals ? 1 : 2); IsScopePart(tokens[kind]);) {
            ++kind;
        }
        range.last = kind + 1;
    } else if (tokens[range.first - 1] == "==" || (tokens[range.first - 2] == "!" && tokens[range.first - 1] == "=")) {
        equals = tokens[range.first - 1] == "==";
        kind = range.first - (equals ? 2 : 3);
        range.first = QualifiedName(tokens, kind).first;
    }
    if (!tokens[kind].IsOneOf({"AIC", "AIV"})) {
        return std::nullopt;
    }
    return CoreTest{range, (tokens[kind] == "AIC") == equals};
}

bool OpensCondition(const Tokens& tokens, size_t index) {
    return tokens[index] == "(" && tokens[index - 1].IsOneOf({"if", "constexpr"});
}

/// The comparison with the parentheses and negations around it, but for the parentheses of an `if`.
std::optional<CoreTest> TestOf(const Tokens& tokens, size_t coreType) {
    std::optional<CoreTest> test = ComparisonOf(tokens, coreType);
    while (test) {
        auto& [first, last] = test->range;
        if (tokens[first - 1] == "!") {
            test->holdsOnAic = !test->holdsOnAic;
        } else if (tokens[first - 1] == "(" && tokens[last] == ")" && !tokens[first - 2].IsName()) {
            ++last;
        } else {
            break;
        }
        --first;
    }
    return test;
}

/// The `(` of the `if` whose condition has the range at its top level; kNone if there is none.
size_t ConditionAround(const Tokens& tokens, TokenRange range) {
    size_t close = range.last;
    while (close < tokens.Size() && !tokens[close].IsOneOf({")", ";", "}", "?"})) {
        close = tokens.After(close);
    }
    return OpensCondition(tokens, tokens.Partner(close)) ? tokens.Partner(close) : Tokens::kNone;
}

TokenRange StatementAt(const Tokens& tokens, size_t first) {
    size_t last = first;
    while (last < tokens.Size() && !tokens[last].IsOneOf({";", "{"})) {
        last = tokens.After(last);
    }
    return {first, tokens.After(last)};
}

bool EndsWithReturn(const Tokens& tokens, TokenRange range) {
    const size_t semicolon = range.last - (tokens[range.last - 1] == "}" ? 2 : 1);
    const size_t last = std::max(range.first, StatementStart(tokens, semicolon));
    return range.last > range.first && tokens[semicolon] == ";" && tokens[last] == "return";
}

/// Whether an AIC does anything in or after this `if` that an AIV does not.
bool LeavesWorkToAic(const Tokens& tokens, size_t condition, bool holdsOnAic) {
    const TokenRange whenTrue = StatementAt(tokens, tokens.After(condition));
    const TokenRange whenFalse = tokens[whenTrue.last] == "else" ? StatementAt(tokens, whenTrue.last + 1)
                                                                 : TokenRange{whenTrue.last, whenTrue.last};
    const TokenRange onAic = holdsOnAic ? whenTrue : whenFalse;
    const TokenRange onAiv = holdsOnAic ? whenFalse : whenTrue;
    if (DoesAnything(tokens, onAic)) {
        return true;
    }
    const size_t blockEnd = std::min(tokens.Partner(EnclosingBrace(tokens, condition)), tokens.Size());
    return EndsWithReturn(tokens, onAiv) && !EndsWithReturn(tokens, onAic) &&
           DoesAnything(tokens, {whenFalse.last, blockEnd});
}

void MakeConstant(const Tokens& tokens, Edits& edits, size_t coreType, Pass pass) {
    edits.Replace(coreType, pass == Pass::Cube ? "kCubegroupOnAic" : "kCubegroupOnAiv");
    const std::optional<CoreTest> test = TestOf(tokens, coreType);
    if (test && tokens[test->range.first - 2] == "if" && tokens.Partner(test->range.first - 1) == test->range.last) {
        edits.InsertAfter(test->range.first - 2, " constexpr");
    }
}

void DemoteIfConstexpr(const Tokens& tokens, Edits& edits, size_t keyword, Pass pass) {
    for (size_t inside = keyword + 2; inside < tokens.After(keyword + 1); ++inside) {
        if (tokens[inside] == "CurrentTilingKey" ||
            (tokens[inside] == "g_coreType" && (pass == Pass::Both || tokens[inside].IsInOwnHeader()))) {
            edits.Blank(keyword, keyword + 1);
            return;
        }
    }
}

}  // namespace

bool DoesAnything(const Tokens& tokens, TokenRange range) {
    for (size_t index = range.first; index < range.last; ++index) {
        if (tokens[index] == "return" && tokens[index + 1] == ";") {
            break;
        }
        if (!tokens[index].IsOneOf({"{", "}", ";"})) {
            return true;
        }
    }
    return false;
}

bool IsDefaultTemplateArgument(const Tokens& tokens, size_t coreType) {
    return tokens[QualifiedName(tokens, coreType).first - 1] == "=" && tokens[coreType + 1] == ">" &&
           tokens[tokens.OpeningAngle(coreType + 1) - 1] == "template";
}

std::optional<TokenRange> BodyForAic(const Tokens& tokens, size_t name) {
    const size_t open = QualifiedName(tokens, name).first - 1;
    if (tokens[name] != "AIC" || tokens[open] != "<" || tokens[name + 1] != ">" || tokens[name + 2] != "(") {
        return std::nullopt;
    }
    size_t brace = tokens.After(name + 2);
    brace += tokens[brace] == "const" ? 1U : 0U;
    return tokens[brace] == "{" ? std::optional(TokenRange{brace, tokens.After(brace)}) : std::nullopt;
}

void RewriteCoreTests(const Tokens& tokens, Edits& edits, Pass pass, Rewritten& result) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == "constexpr" && tokens[index - 1] == "if" && tokens[index + 1] == "(") {
            DemoteIfConstexpr(tokens, edits, index, pass);
        }
        if (tokens[index] != "g_coreType") {
            continue;
        }
        result.hasDeviceCode = true;
        const bool declares =
            tokens[StatementStart(tokens, index)].IsOneOf({"extern", "using"}) && tokens[index + 1] == ";";
        if (declares || tokens[index].IsInOwnHeader()) {
            continue;
        }
        result.namesCoreType = true;
        if (ScopeOpenedBy(tokens, EnclosingBrace(tokens, index)) == Scope::Namespace ||
            IsDefaultTemplateArgument(tokens, index)) {
            result.needsConstantCoreType = true;
        }
        if (pass != Pass::Both) {
            MakeConstant(tokens, edits, index, pass);
        }
    }
}

CubeWork CubeWorkBehind(const Tokens& tokens, size_t coreType) {
    const std::optional<CoreTest> test = TestOf(tokens, coreType);
    if (!test) {
        const size_t first = QualifiedName(tokens, coreType).first;
        const bool choosesCode =
            tokens[first - 1] == "<" || tokens[coreType + 1] == ">" || tokens[first - 2] == "switch";
        return choosesCode ? CubeWork::Likely : CubeWork::Unlikely;
    }
    const size_t condition = ConditionAround(tokens, test->range);
    if (condition == Tokens::kNone) {
        return test->holdsOnAic ? CubeWork::Likely : CubeWork::Unlikely;
    }
    // `if (ASCEND_IS_AIV && more)` parts some AIVs from the others.
    const bool isConjunct = tokens[test->range.first - 1] == "&" || tokens[test->range.last] == "&";
    if (isConjunct && !test->holdsOnAic) {
        return tokens[StatementAt(tokens, tokens.After(condition)).last] == "else" ? CubeWork::Unlikely
                                                                                   : CubeWork::None;
    }
    return LeavesWorkToAic(tokens, condition, test->holdsOnAic) ? CubeWork::Certain : CubeWork::None;
}

}  // namespace cubegroup::apps
