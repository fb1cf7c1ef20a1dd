#include <algorithm>
#include <sstream>

#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

std::vector<std::string> FencedBlocks(const std::string& page, const std::string& language) {
    std::vector<std::string> blocks;
    const std::string opening = "```" + language + "\n";
    for (size_t at = 0; (at = page.find(opening, at)) != std::string::npos;) {
        at += opening.size();
        blocks.push_back(page.substr(at, page.find("```", at) - at));
    }
    return blocks;
}

std::vector<std::string> SortedLines(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    std::sort(lines.begin(), lines.end());
    return lines;
}

TEST_CASE("the tutorial's programs print what it says", "[wrapper]") {
    const std::string page = ReadFile(std::filesystem::path(__FILE__).parent_path() / "../../docs/tutorial.md");
    const std::vector<std::string> programs = FencedBlocks(page, "cpp");
    const std::vector<std::string> outputs = FencedBlocks(page, "text");
    REQUIRE(programs.size() == 3);
    const TemporaryFolder folder;
    for (size_t step = 0; step < programs.size(); ++step) {
        REQUIRE(Run({"cubegroup-c++", folder.Write("op.asc", programs[step]), "-o", folder / "op"}).err.empty());
        CHECK(SortedLines(Run({folder / "op"}).out) == SortedLines(outputs.at(step)));
    }
}

}  // namespace
}  // namespace cubegroup::test
