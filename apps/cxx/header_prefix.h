// The start of a translated text, which is mostly headers and stays the same from one edit to the next.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubegroup::apps {

/// A place where a library's header returns to the user's code.
struct PrefixEnd {
    size_t inSource;
    size_t inPrefix;
};

/// The start of a text in a form that does not say which files included its headers. So two sources that begin with the
/// same includes have the same prefix.
struct HeaderPrefix {
    std::string text;
    std::vector<PrefixEnd> ends;  ///< In order. Both texts may be cut at any of them.
};

HeaderPrefix FindHeaderPrefix(std::string_view source);

/// The source with GCC's precompiled header `path` in place of its code before `end`. No line moves.
std::string WithPrecompiledPrefix(std::string_view source, PrefixEnd end, const std::string& path);

}  // namespace cubegroup::apps
