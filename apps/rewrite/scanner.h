// Splits preprocessed C++ into tokens, as finely as the rewriting needs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cubegroup::apps {

struct Token {
    enum class Kind : uint8_t { Name, Literal, Punctuation, End };

    Kind kind = Kind::End;
    std::string_view text;  ///< Punctuation is one character, but for `::`, `->` and `==`.
    std::string_view file;  ///< From the line markers, as they quote it.
    int line = 0;
    bool inSystemHeader = false;

    bool IsName() const { return kind == Kind::Name; }
    /// In cubegroup's own headers. A user's library may be a system header too.
    bool IsInOwnHeader() const { return inSystemHeader && file.find("/cubegroup/") != std::string_view::npos; }
    /// In those, or in the headers of the compiler and the C and C++ libraries.
    bool IsInLibrary() const {
        return IsInOwnHeader() ||
               (inSystemHeader && (file.starts_with("/usr/") || file.find("/c++/") != std::string_view::npos));
    }
    bool IsOneOf(std::initializer_list<std::string_view> texts) const {
        return std::find(texts.begin(), texts.end(), text) != texts.end();
    }
    bool operator==(std::string_view other) const { return text == other; }
};

/// The tokens from `first` to before `last`.
struct TokenRange {
    size_t first = 0;
    size_t last = 0;
};

/// The tokens of a source, which must outlive them. Any text can be scanned; comments and directives give none.
class Tokens {
public:
    static constexpr size_t kNone = SIZE_MAX;

    explicit Tokens(std::string_view source);

    size_t Size() const { return tokens_.size(); }
    /// A token of kind End outside the range, so that neighbours need no test.
    const Token& operator[](size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }

    /// For a round, square or curly bracket, its partner; else kNone.
    size_t Partner(size_t index) const { return index < partners_.size() ? partners_[index] : kNone; }
    /// The next token, or if this one opens a bracket the one after its partner.
    size_t After(size_t index) const;
    /// For a `>` that ends template arguments, its `<`; else kNone.
    size_t OpeningAngle(size_t index) const;

    /// The tokens from `first` to before `last`, on one line.
    std::string Text(size_t first, size_t last) const;

    /// "file:line".
    std::string Place(size_t index) const;

    /// Throws UsageError with the token's place.
    [[noreturn]] void Fail(size_t index, const std::string& message) const;

private:
    void PairBrackets();

    std::vector<Token> tokens_;
    std::vector<size_t> partners_;
    Token end_;
};

}  // namespace cubegroup::apps
