#include "cxx/response_files.h"

#include <fmt/core.h>

#include <cctype>

namespace cubegroup::apps {
namespace {

/// White space parts the words. Quotes of either kind group them, and a backslash escapes any character.
Command SplitIntoWords(std::string_view text) {
    Command words;
    bool inWord = false;
    char quote = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
            inWord = false;
            continue;
        }
        if (!inWord) {
            words.emplace_back();
            inWord = true;
        }
        if (letter == '\\' && at + 1 < text.size()) {
            words.back() += text[++at];
        } else if (letter == quote) {
            quote = 0;
        } else if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else {
            words.back() += letter;
        }
    }
    return words;
}

}  // namespace

Command ExpandResponseFiles(const Command& arguments) {
    constexpr int kMostFiles = 2000;
    Command expanded;
    Command pending(arguments.rbegin(), arguments.rend());
    for (int files = 0; !pending.empty();) {
        const std::string word = std::move(pending.back());
        pending.pop_back();
        std::error_code absent;
        if (!word.starts_with('@') || !std::filesystem::exists(word.substr(1), absent)) {
            expanded.push_back(word);
            continue;
        }
        if (++files > kMostFiles) {
            throw UsageError(fmt::format("the response file {} includes itself", word.substr(1)));
        }
        const Command words = SplitIntoWords(ReadWholeFile(word.substr(1)));
        pending.insert(pending.end(), words.rbegin(), words.rend());
    }
    return expanded;
}

}  // namespace cubegroup::apps
