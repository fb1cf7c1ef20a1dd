#include "rewrite/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "cubegroup/base/error.h"

namespace cubegroup::apps {
namespace {

bool IsDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// GCC's preprocessor spells a letter that is not ASCII with a backslash.
bool IsNameLetter(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return IsDigit(letter) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || letter == '_' || letter == '$' ||
           letter == '\\' || byte >= 0x80;
}

class Scanner {
public:
    explicit Scanner(std::string_view source) : rest_(source) {}

    /// A token of kind End when there are no more.
    Token Next() {
        SkipToToken();
        Token token{Token::Kind::Punctuation, {}, file_, line_, inSystemHeader_};
        if (rest_.empty()) {
            return {};
        }
        size_t length = rest_.starts_with("::") || rest_.starts_with("->") || rest_.starts_with("==") ? 2 : 1;
        if (IsDigit(rest_[0])) {
            token.kind = Token::Kind::Literal;
            length = NumberLength();
        } else if (IsNameLetter(rest_[0])) {
            token.kind = Token::Kind::Name;
            length = static_cast<size_t>(std::find_if_not(rest_.begin(), rest_.end(), IsNameLetter) - rest_.begin());
            if (const size_t raw = RawStringLength(length); raw > 0) {
                token.kind = Token::Kind::Literal;
                length = raw;
            }
        } else if (rest_[0] == '"' || rest_[0] == '\'') {
            token.kind = Token::Kind::Literal;
            length = QuotedLength(rest_);
        }
        token.text = Take(length);
        atLineStart_ = false;
        return token;
    }

private:
    std::string_view Take(size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(taken.size());
        line_ += static_cast<int>(std::count(taken.begin(), taken.end(), '\n'));
        return taken;
    }

    size_t LengthThrough(std::string_view ending, size_t from) const {
        const size_t found = rest_.find(ending, from);
        return found == std::string_view::npos ? rest_.size() : found + ending.size();
    }

    void SkipToToken() {
        while (!rest_.empty()) {
            if (static_cast<unsigned char>(rest_[0]) <= ' ') {
                atLineStart_ = Take(1) == "\n" || atLineStart_;
            } else if (rest_.starts_with("/*")) {
                Take(LengthThrough("*/", 2));
            } else if (rest_.starts_with("//")) {
                Take(rest_.find('\n'));
            } else if (rest_[0] == '#' && atLineStart_) {
                ReadDirective(Take(LengthThrough("\n", 0)));
            } else {
                return;
            }
        }
    }

    /// A line marker is `# 12 "file" flags`. Flag 1 enters a file, and 3 marks system code.
    void ReadDirective(std::string_view directive) {
        constexpr int kLargestLine = 1 << 30;
        int number = 0;
        const size_t quote = directive.find('"');
        if (!directive.starts_with("# ") || quote == std::string_view::npos ||
            std::from_chars(directive.data() + 2, directive.data() + quote, number).ec != std::errc{}) {
            return;
        }
        const size_t length = QuotedLength(directive.substr(quote));
        const std::string_view flags = directive.substr(quote + length);
        line_ = std::min(number, kLargestLine);
        file_ = directive.substr(quote + 1, std::max<size_t>(length, 2) - 2);
        // GCC also gives flag 3 to a system macro's expansion in the user's file, so only the entry counts.
        if (flags.starts_with(" 1 3")) {
            systemFiles_.insert(file_);
        }
        inSystemHeader_ = systemFiles_.contains(file_);
    }

    /// Through the closing quote; or to the end of the line if there is none.
    static size_t QuotedLength(std::string_view text) {
        size_t length = 1;
        while (length < text.size() && text[length] != text[0] && text[length] != '\n') {
            length += text[length] == '\\' ? 2U : 1U;
        }
        return length < text.size() && text[length] == text[0] ? length + 1 : std::min(length, text.size());
    }

    size_t NumberLength() const {
        size_t length = 1;
        for (; length < rest_.size(); ++length) {
            const char letter = rest_[length];
            const char before = static_cast<char>(rest_[length - 1] | 0x20);
            const bool separates = letter == '\'' && length + 1 < rest_.size() && IsNameLetter(rest_[length + 1]);
            const bool signsExponent = (letter == '+' || letter == '-') && (before == 'e' || before == 'p');
            if (!IsNameLetter(letter) && letter != '.' && !separates && !signsExponent) {
                break;
            }
        }
        return length;
    }

    /// 0 unless the name of `prefix` letters begins a raw string.
    size_t RawStringLength(size_t prefix) const {
        constexpr size_t kLongestDelimiter = 16;
        const std::string_view name = rest_.substr(0, prefix);
        const size_t open = rest_.substr(prefix, kLongestDelimiter + 2).find('(');
        if ((name != "R" && name != "u8R" && name != "uR" && name != "UR" && name != "LR") ||
            !rest_.substr(prefix).starts_with('"') || open == std::string_view::npos) {
            return 0;
        }
        return LengthThrough(fmt::format("){}\"", rest_.substr(prefix + 1, open - 1)), prefix + open);
    }

    std::string_view rest_;
    std::string_view file_;
    int line_ = 1;
    bool atLineStart_ = true;
    bool inSystemHeader_ = false;
    std::set<std::string_view> systemFiles_;
};

}  // namespace

Tokens::Tokens(std::string_view source) {
    Scanner scanner(source);
    for (Token token = scanner.Next(); token.kind != Token::Kind::End; token = scanner.Next()) {
        tokens_.push_back(token);
    }
    PairBrackets();
}

void Tokens::PairBrackets() {
    constexpr std::string_view kOpening = "([{";
    constexpr std::string_view kClosing = ")]}";
    partners_.assign(tokens_.size(), kNone);
    std::vector<size_t> open;
    for (size_t index = 0; index < tokens_.size(); ++index) {
        const char letter = tokens_[index].kind == Token::Kind::Punctuation ? tokens_[index].text[0] : ' ';
        if (kOpening.find(letter) != std::string_view::npos) {
            open.push_back(index);
        } else if (const size_t kind = kClosing.find(letter);
                   kind != std::string_view::npos && !open.empty() && tokens_[open.back()].text[0] == kOpening[kind]) {
            partners_[index] = open.back();
            partners_[open.back()] = index;
            open.pop_back();
        }
    }
}

size_t Tokens::After(size_t index) const {
    const size_t partner = Partner(index);
    return (partner != kNone && partner > index ? partner : index) + 1;
}

size_t Tokens::OpeningAngle(size_t index) const {
    for (int depth = 0; index < Size(); --index) {
        const Token& token = tokens_[index];
        if (Partner(index) < index) {
            index = Partner(index);
        } else if (token == ";" || Partner(index) != kNone) {
            break;
        } else if (token == ">") {
            ++depth;
        } else if (token == "<" && tokens_[index - (index > 0 ? 1 : 0)] == "<") {
            --index;  // A shift, as in `Kernel<1 << 4>`.
        } else if (token == "<" && --depth == 0) {
            return index;
        }
    }
    return kNone;
}

std::string Tokens::Text(size_t first, size_t last) const {
    std::string text;
    for (size_t index = first; index < std::min(last, Size()); ++index) {
        const bool touches = index == first || tokens_[index - 1].text.end() == tokens_[index].text.begin();
        text.append(touches ? "" : " ").append(tokens_[index].text);
    }
    return text;
}

std::string Tokens::Place(size_t index) const {
    return fmt::format("{}:{}", (*this)[index].file, (*this)[index].line);
}

void Tokens::Fail(size_t index, const std::string& message) const {
    throw UsageError(fmt::format("{}: error: {}", Place(index), message));
}

}  // namespace cubegroup::apps
