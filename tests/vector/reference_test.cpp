#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/catch.h"
#include "vector/operation_table.h"

namespace cubegroup::test {
namespace {

std::string ReferenceRow(const detail::OperationInfo& info) {
    const auto names = [](detail::TypeSet types) { return types.Empty() ? "none" : types.Names(); };
    const std::string inC = *info.cName == '\0' ? "" : fmt::format("`{}` ", info.cName);
    return fmt::format("| `{}` | {}| {} | {} | {}, {} |\n", info.name, inC, names(info.on2201), names(info.on3510),
                       info.cycles.of16Bits, info.cycles.of32Bits);
}

TEST_CASE("docs/vector.md has the table of operations as it is", "[vector][plain]") {
    std::string table;
    for (const detail::OperationInfo& info : detail::VectorOperations()) {
        table += ReferenceRow(info);
    }
    std::ostringstream page;
    page << std::ifstream(std::filesystem::path(__FILE__).parent_path() / "../../docs/vector.md").rdbuf();
    INFO("its rows should be:\n" << table);
    CHECK(page.str().find("---|\n" + table + "\n") != std::string::npos);
}

}  // namespace
}  // namespace cubegroup::test
