#include <algorithm>

#include "manual/markdown.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

std::vector<std::string> SortedLines(const std::string& text) {
    std::vector<std::string> lines = LinesOf(text);
    std::sort(lines.begin(), lines.end());
    return lines;
}

Outcome BuildAndRun(const TemporaryFolder& folder, const std::string& source) {
    const Outcome built = Run({"cubegroup-c++", "--check", "-O0", folder.Write("op.asc", source), "-o", folder / "op"});
    REQUIRE(built.err == "");
    return Run({folder / "op"});
}

TEST_CASE("the tutorial's programs print what it says", "[manual]") {
    const std::string page = ReadPage("tutorial.md");
    const std::vector<FencedBlock> programs = FencedBlocks(page, "cpp");
    const std::vector<FencedBlock> outputs = FencedBlocks(page, "text");
    REQUIRE(programs.size() == 3);
    const TemporaryFolder folder;
    for (size_t step = 0; step < programs.size(); ++step) {
        const Outcome outcome = BuildAndRun(folder, programs[step].text);
        CHECK(outcome.err == "");
        CHECK(SortedLines(outcome.out) == SortedLines(outputs.at(step).text));
    }
}

TEST_CASE("the tutorial's mistake gets the report that it shows", "[manual]") {
    const std::string page = ReadPage("tutorial.md");
    std::string program = FencedBlocks(page, "cpp").at(0).text;
    const std::string edit = FencedBlocks(page, "diff").at(0).text;
    const std::string before = SideOf(edit, '-');
    program.replace(program.find(before), before.size(), SideOf(edit, '+'));
    const TemporaryFolder folder;
    std::string report = BuildAndRun(folder, program).err;
    for (size_t at = 0; (at = report.find(folder / "")) != std::string::npos;) {
        report.erase(at, (folder / "").size());
    }
    CHECK(report == FencedBlocks(page, "console").at(0).text);
}

TEST_CASE("the Chinese quick start has the tutorial's first program", "[manual]") {
    const auto withoutComments = [](const std::string& page) {
        std::vector<std::string> lines = LinesOf(FencedBlocks(ReadPage(page), "cpp").at(0).text);
        for (std::string& line : lines) {
            line.erase(std::min(line.find("//"), line.size()));
        }
        return lines;
    };
    CHECK(withoutComments("quick-start.zh.md") == withoutComments("tutorial.md"));
}

}  // namespace
}  // namespace cubegroup::test
