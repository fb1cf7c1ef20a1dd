#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "tiling/commands.h"

namespace cubegroup::apps {
namespace {

/// Those of C++20 and of its GNU dialect, with a space on each side of each.
constexpr std::string_view kKeywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template "
    "this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile "
    "wchar_t while xor xor_eq ";

bool IsIdentifier(std::string_view word) {
    const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    return !word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) == 0 &&
           std::all_of(word.begin(), word.end(), fits);
}

}  // namespace

std::string CheckNamespaceName(const std::string& name) {
    for (size_t start = 0; start <= name.size();) {
        const size_t end = std::min(name.find("::", start), name.size());
        const std::string word = name.substr(start, end - start);
        if (!IsIdentifier(word)) {
            return fmt::format("'{}' is not a C++ name", name);
        }
        if (kKeywords.find(" " + word + " ") != std::string_view::npos) {
            return fmt::format("'{}' is a C++ keyword, and cannot name a namespace", word);
        }
        start = end + 2;
    }
    return "";
}

}  // namespace cubegroup::apps
