// How programs and the library are built, so that neither disturbs the other.
#include <regex>
#include <sstream>

#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

void CheckFrameLimit(const std::string& program) {
    INFO(program);
    CHECK(Run({program, "7"}).status == 0);
    for (const char* mebibytes : {"9", "16", "100", "3000"}) {
        INFO(mebibytes << " MiB");
        const Outcome outcome = Run({program, mebibytes});
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err,
                   Says("large_frame.cpp:11: error") && Says("stack overflowed") && Says("[core-crashed]"));
    }
}

TEST_CASE("a frame that is larger than the stack is reported with its line, however it was built", "[wrapper]") {
    const std::filesystem::path checkout = std::filesystem::path(__FILE__).parent_path() / "../..";
    const std::string source = checkout / "tests/programs/large_frame.cpp";
    const std::string libraries = ProgramPath("../lib");
    const TemporaryFolder folder;
    REQUIRE(Run({"cubegroup-c++", source, "-o", folder / "wrapped"}).status == 0);
    REQUIRE(Run({"c++", "-std=c++20", "-g1", "-fno-stack-clash-protection", "-I", checkout / "include", source, "-L",
                 libraries, "-Wl,-rpath," + libraries, "-lcubegroup", "-o", folder / "plain"})
                .status == 0);
    CheckFrameLimit(folder / "wrapped");
    CheckFrameLimit(folder / "plain");
    CheckFrameLimit("cubegroup-test-large-frame");
}

TEST_CASE("the library exports no symbol of another library", "[apps][unsanitized]") {
    const Outcome listing = Run({"nm", "--dynamic", "--defined-only", ProgramPath("../lib/libcubegroup.so")});
    REQUIRE_THAT(listing.out, Says("_ZN9cubegroup6Device"));
    // In a mangled name, the outermost namespace comes after a few capitals. An S and a small letter stand for std.
    const std::regex foreign(R"(^(_Z[A-Z]*(S[a-z]|9__gnu_cxx|5boost|3fmt|8nlohmann)|_Z[nd][wal]|backtrace_))");
    std::istringstream lines(listing.out);
    std::string exported;
    for (std::string address, type, name; lines >> address >> type >> name;) {
        if (std::regex_search(name, foreign, std::regex_constants::match_continuous)) {
            exported += name + "\n";
        }
    }
    CHECK(exported == "");  // NOLINT(readability-container-size-empty): a failure then shows the names
}

}  // namespace
}  // namespace cubegroup::test
