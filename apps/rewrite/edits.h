#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "rewrite/scanner.h"

namespace cubegroup::apps {

/// Changes to a source, by token. They add and remove no line, so errors and debug information keep their places.
class Edits {
public:
    Edits(std::string_view source, const Tokens& tokens) : source_(source), tokens_(tokens) {}

    void InsertBefore(size_t token, std::string text) { Add(tokens_[token].text.substr(0, 0), std::move(text)); }
    void InsertAfter(size_t token, std::string text) {
        Add(tokens_[token].text.substr(tokens_[token].text.size()), std::move(text));
    }
    void Replace(size_t token, std::string text) { Add(tokens_[token].text, std::move(text)); }

    /// Puts spaces in place of the tokens from `first` to before `last`.
    void Blank(size_t first, size_t last) {
        for (size_t token = first; token < last; ++token) {
            Replace(token, std::string(tokens_[token].text.size(), ' '));
        }
    }

    std::string Apply() {
        std::stable_sort(edits_.begin(), edits_.end(), [](const Edit& one, const Edit& other) {
            return std::pair(one.offset, one.length) < std::pair(other.offset, other.length);
        });
        std::string result;
        size_t done = 0;
        for (const Edit& edit : edits_) {
            if (edit.offset >= done) {
                result.append(source_.substr(done, edit.offset - done)).append(edit.text);
                done = edit.offset + edit.length;
            }
        }
        return result.append(source_.substr(done));
    }

private:
    struct Edit {
        size_t offset;
        size_t length;
        std::string text;
    };

    void Add(std::string_view replaced, std::string text) {
        // A raw string may hold line ends, in what goes and in a copy that comes.
        std::replace(text.begin(), text.end(), '\n', ' ');
        text.append(static_cast<size_t>(std::count(replaced.begin(), replaced.end(), '\n')), '\n');
        if (replaced.data() != nullptr) {
            edits_.push_back({static_cast<size_t>(replaced.data() - source_.data()), replaced.size(), std::move(text)});
        }
    }

    std::string_view source_;
    const Tokens& tokens_;
    std::vector<Edit> edits_;
};

}  // namespace cubegroup::apps
