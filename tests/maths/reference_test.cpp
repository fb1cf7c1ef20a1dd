#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "high_level/table.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

std::string TableOfCalls(std::span<const detail::HighLevelInfo> family) {
    std::vector<detail::HighLevelInfo> calls(family.begin(), family.end());
    std::ranges::sort(calls, {}, [](const detail::HighLevelInfo& call) { return std::string_view(call.name); });
    const auto names = [](detail::TypeSet types) { return types.Empty() ? "none" : types.Names(); };
    std::string table = "| Call | Arch 2201 | Arch 3510 | Pipes | Differs from the chip |\n|---|---|---|---|---|\n";
    for (const detail::HighLevelInfo& call : calls) {
        table += fmt::format("| `{}` | {} | {} | {} | {} |\n", call.name, names(call.on2201), names(call.on3510),
                             call.pipes, call.differences);
    }
    return table;
}

std::string ReferencePage() {
    return fmt::format(R"(# Reference of the high-level calls

A test makes this page from the library's tables. Do not edit it.

The types are those of a call's main source. [High-level calls](high-level.md) says what holds for all of them. The basic calls have
[a table of their own](vector.md).

## Maths, activations and quantisation

{}
## Calls on rows and shapes

{})",
                       TableOfCalls(detail::MathsCalls()), TableOfCalls(detail::RowCalls()));
}

TEST_CASE("docs/high-level-reference.md has the tables as they are", "[maths][plain]") {
    const std::filesystem::path name = "high-level-reference.md";
    std::ostringstream page;
    page << std::ifstream(std::filesystem::path(__FILE__).parent_path() / "../../docs" / name).rdbuf();
    if (page.str() != ReferencePage()) {
        std::ofstream(name) << ReferencePage();
        FAIL("the page is stale; copy " << std::filesystem::absolute(name) << " over it");
    }
    SUCCEED();
}

}  // namespace
}  // namespace cubegroup::test
