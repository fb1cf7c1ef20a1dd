#include "cxx/constant_expression.h"

#include <fmt/core.h>

#include <algorithm>

#include "cubegroup/base/error.h"
#include "cubegroup/operator/data_types.h"

namespace cubegroup::apps {
namespace {

uint64_t Divisor(uint64_t value) {
    if (value == 0) {
        throw UsageError("an expression in a tiling macro divides by zero");
    }
    return value;
}

struct BinaryOperator {
    std::string_view spelling;
    int precedence;
    uint64_t (*apply)(uint64_t left, uint64_t right);
};

/// Those of two characters come first.
constexpr BinaryOperator kBinaryOperators[] = {
    {"||", 1, [](uint64_t left, uint64_t right) -> uint64_t { return left != 0 || right != 0 ? 1 : 0; }},
    {"&&", 2, [](uint64_t left, uint64_t right) -> uint64_t { return left != 0 && right != 0 ? 1 : 0; }},
    {"==", 6, [](uint64_t left, uint64_t right) -> uint64_t { return left == right ? 1 : 0; }},
    {"!=", 6, [](uint64_t left, uint64_t right) -> uint64_t { return left != right ? 1 : 0; }},
    {"<=", 7, [](uint64_t left, uint64_t right) -> uint64_t { return left <= right ? 1 : 0; }},
    {">=", 7, [](uint64_t left, uint64_t right) -> uint64_t { return left >= right ? 1 : 0; }},
    {"<<", 8, [](uint64_t left, uint64_t right) -> uint64_t { return right < 64 ? left << right : 0; }},
    {">>", 8, [](uint64_t left, uint64_t right) -> uint64_t { return right < 64 ? left >> right : 0; }},
    {"|", 3, [](uint64_t left, uint64_t right) -> uint64_t { return left | right; }},
    {"^", 4, [](uint64_t left, uint64_t right) -> uint64_t { return left ^ right; }},
    {"&", 5, [](uint64_t left, uint64_t right) -> uint64_t { return left & right; }},
    {"<", 7, [](uint64_t left, uint64_t right) -> uint64_t { return left < right ? 1 : 0; }},
    {">", 7, [](uint64_t left, uint64_t right) -> uint64_t { return left > right ? 1 : 0; }},
    {"+", 9, [](uint64_t left, uint64_t right) -> uint64_t { return left + right; }},
    {"-", 9, [](uint64_t left, uint64_t right) -> uint64_t { return left - right; }},
    {"*", 10, [](uint64_t left, uint64_t right) -> uint64_t { return left * right; }},
    {"/", 10, [](uint64_t left, uint64_t right) -> uint64_t { return left / Divisor(right); }},
    {"%", 10, [](uint64_t left, uint64_t right) -> uint64_t { return left % Divisor(right); }},
};

const NamedValues& StandardNames() {
#define CUBEGROUP_C_NAME(name, ...) {"C_" #name, C_##name},
    static const NamedValues kNames{{"false", 0},
                                    {"true", 1},
                                    CUBEGROUP_FOR_EVERY_DATA_TYPE(CUBEGROUP_C_NAME)
                                        CUBEGROUP_FOR_EACH_FORMAT(CUBEGROUP_C_NAME)};
#undef CUBEGROUP_C_NAME
    return kNames;
}

class Evaluator {
public:
    Evaluator(const Tokens& tokens, size_t first, size_t last, const NamedValues& names)
        : tokens_(tokens), first_(first), next_(first), last_(last), names_(names) {}

    uint64_t Whole() {
        const uint64_t value = Expression(0);
        if (next_ != last_) {
            Refuse();
        }
        return value;
    }

private:
    [[noreturn]] void Refuse() const {
        throw UsageError(fmt::format("'{}' in a tiling macro must be made of integers, or of macros for them",
                                     tokens_.Text(first_, last_)));
    }

    const BinaryOperator* NextOperator() const {
        const std::string text = std::string(tokens_[next_].text) + std::string(tokens_[next_ + 1].text);
        const auto* found = std::find_if(std::begin(kBinaryOperators), std::end(kBinaryOperators),
                                         [&](const BinaryOperator& known) { return text.starts_with(known.spelling); });
        return next_ < last_ && found != std::end(kBinaryOperators) ? found : nullptr;
    }

    /// Takes the operators that bind more tightly than `precedence`.
    uint64_t Expression(int precedence) {
        uint64_t value = Operand();
        for (const BinaryOperator* binary = NextOperator(); binary != nullptr && binary->precedence > precedence;
             binary = NextOperator()) {
            next_ += tokens_[next_] == binary->spelling ? 1U : 2U;
            value = binary->apply(value, Expression(binary->precedence));
        }
        return value;
    }

    uint64_t Operand() {
        if (next_ >= last_) {
            Refuse();
        }
        const size_t place = next_++;
        const Token& token = tokens_[place];
        if (token == "(" && tokens_.Partner(place) < last_) {
            next_ = tokens_.After(place);
            return Evaluate(tokens_, place + 1, next_ - 1, names_);
        }
        if (token == "!") {
            return Operand() == 0 ? 1 : 0;
        }
        if (token == "~") {
            return ~Operand();
        }
        if (token == "-") {
            return 0 - Operand();
        }
        for (const NamedValues* names : {&names_, &StandardNames()}) {
            if (const auto found = names->find(token.text); found != names->end()) {
                return found->second;
            }
        }
        return Literal(std::string(token.text));
    }

    uint64_t Literal(std::string text) const {
        std::erase(text, '\'');
        const bool isBinary = text.starts_with("0b") || text.starts_with("0B");
        char* end = nullptr;
        const uint64_t value = std::strtoull(&text[isBinary ? 2 : 0], &end, isBinary ? 2 : 0);
        if (end == text.data() || std::string_view(end).find_first_not_of("uUlL") != std::string_view::npos) {
            Refuse();
        }
        return value;
    }

    const Tokens& tokens_;
    size_t first_;
    size_t next_;
    size_t last_;
    const NamedValues& names_;
};

}  // namespace

uint64_t Evaluate(const Tokens& tokens, size_t first, size_t last, const NamedValues& names) {
    return Evaluator(tokens, first, last, names).Whole();
}

uint64_t Evaluate(const std::string& text, const NamedValues& names) {
    const Tokens tokens(text);
    return Evaluate(tokens, 0, tokens.Size(), names);
}

}  // namespace cubegroup::apps
