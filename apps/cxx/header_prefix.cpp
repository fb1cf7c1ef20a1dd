#include "cxx/header_prefix.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cubegroup::apps {
namespace {

/// The line that begins at `start`, with its end.
std::string_view LineAt(std::string_view text, size_t start) {
    return text.substr(start, std::min(text.find('\n', start), text.size() - 1) + 1 - start);
}

/// `# 12 "file" flags`. Flag 1 enters a file, 2 returns to one, and 3 marks system code.
class LineMarker {
public:
    static bool Is(std::string_view line) { return line.starts_with("# ") && line.find('"') != std::string_view::npos; }

    explicit LineMarker(std::string_view line)
        : place_(line.substr(0, line.rfind('"') + 1)), flags_(line.substr(place_.size())) {}

    bool Returns() const { return flags_.starts_with(" 2"); }
    bool IsInSystemCode() const { return flags_.find('3') != std::string_view::npos; }

    std::string WithoutNesting() const {
        const bool nests = Returns() || flags_.starts_with(" 1");
        return fmt::format("{}{}", place_, flags_.substr(nests ? 2 : 0));
    }

private:
    std::string_view place_;
    std::string_view flags_;
};

/// A pragma's effect may not outlast a precompiled header, and a raw string's lines may look like markers.
bool MustStayInSource(std::string_view usersLine) {
    return usersLine.starts_with('#') || usersLine.find("R\"") != std::string_view::npos;
}

}  // namespace

HeaderPrefix FindHeaderPrefix(std::string_view source) {
    HeaderPrefix prefix{.text = "# 1 \"<headers>\"\n", .ends = {}};
    std::string position;  // The last marker and the empty lines after it, which matter only if code follows.
    bool inSystemCode = false;
    for (size_t start = 0; start < source.size();) {
        const std::string_view line = LineAt(source, start);
        if (LineMarker::Is(line)) {
            const LineMarker marker(line);
            if (inSystemCode && marker.Returns() && !marker.IsInSystemCode()) {
                prefix.ends.push_back({start, prefix.text.size()});
            }
            inSystemCode = marker.IsInSystemCode();
            position = marker.WithoutNesting();
        } else if (line.find_first_not_of(" \n") == std::string_view::npos) {
            position += '\n';
        } else if (!inSystemCode && MustStayInSource(line)) {
            break;
        } else {
            prefix.text.append(std::exchange(position, "")).append(line);
        }
        start += line.size();
    }
    return prefix;
}

std::string WithPrecompiledPrefix(std::string_view source, PrefixEnd end, const std::string& path) {
    // The first markers name the source and the working folder, and GCC looks for them at the very start.
    const size_t afterNames = source.rfind('\n', source.find("\"<built-in>\"")) + 1;
    std::string text = fmt::format("{}#pragma GCC pch_preprocess \"{}\"\n", source.substr(0, afterNames), path);
    for (size_t start = afterNames; start < end.inSource;) {
        const std::string_view line = LineAt(source, start);
        text += LineMarker::Is(line) ? line : "\n";
        start += line.size();
    }
    return text.append(source.substr(end.inSource));
}

}  // namespace cubegroup::apps
