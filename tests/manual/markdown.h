// Reading the manual, whose code the tests compile and run.
#pragma once

#include <sstream>

#include "support/programs.h"

namespace cubegroup::test {

inline std::filesystem::path SourceRoot() {
    return std::filesystem::path(__FILE__).parent_path() / "../..";
}

inline std::string ReadPage(const std::string& name) {
    return ReadFile(SourceRoot() / "docs" / name);
}

inline std::vector<std::string> LinesOf(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

struct FencedBlock {
    std::string heading;  ///< The last one above the block.
    std::string text;
};

inline std::vector<FencedBlock> FencedBlocks(const std::string& page, const std::string& language) {
    std::vector<FencedBlock> blocks;
    std::string heading;
    bool inFence = false;
    bool isWanted = false;
    for (const std::string& line : LinesOf(page)) {
        if (line.starts_with("```")) {
            inFence = !inFence;
            isWanted = inFence && line == "```" + language;
            if (isWanted) {
                blocks.push_back({heading, ""});
            }
        } else if (isWanted) {
            blocks.back().text += line + "\n";
        } else if (!inFence && line.starts_with('#')) {
            heading = line.substr(line.find(' ') + 1);
        }
    }
    return blocks;
}

/// One side of a `diff` block: its common lines, and those that begin with `sign`.
inline std::string SideOf(const std::string& diff, char sign) {
    std::string side;
    for (const std::string& line : LinesOf(diff)) {
        if (line.starts_with(' ') || line.starts_with(sign)) {
            side += line.substr(1) + "\n";
        }
    }
    return side;
}

}  // namespace cubegroup::test
