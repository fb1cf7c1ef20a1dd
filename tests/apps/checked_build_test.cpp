// cubegroup-c++ --check as a user runs it, with each compiler.
#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

std::string InCheckout(const std::string& path) {
    return std::filesystem::path(__FILE__).parent_path() / "../.." / path;
}

TEST_CASE("every kind of access is hooked, and warnings can fail a run and go to SARIF", "[wrapper]") {
    const std::string compiler = GENERATE("g++", "clang++");
    INFO(compiler);
    const TemporaryFolder folder;
    const std::string program = folder / "op";
    REQUIRE(Run({"cubegroup-c++", "--compiler", compiler, "--check", "-O2",
                 InCheckout("tests/programs/checked_accesses.asc"), "-o", program})
                .err.empty());
    for (const Outcome& silent : {Run({program}), Run({program, "cleared"})}) {
        CHECK(silent.err.empty());
        CHECK(silent.status == 0);
    }
    CHECK(Run({program}).out == "2222222222222");

    const Outcome warned = Run({"cubegroup-launch", "--sarif", folder / "out.sarif", "--", program, "dirty"});
    CHECK(warned.status == 0);
    CHECK_THAT(warned.err, Says("warning: AIV") && Says("relies on zeroes") && Says("[uninitialized-read]"));
    const auto result = nlohmann::json::parse(ReadFile(folder / "out.sarif"))["runs"][0]["results"].at(0);
    CHECK((result["ruleId"] == "uninitialized-read" && result["level"] == "warning"));
    CHECK_THAT(result["locations"][0].dump(), Says("checked_accesses.asc") && Says("startLine"));

    CHECK(Run({"cubegroup-launch", "--fatal-warnings", "--", program, "dirty"}).status == 1);
    CHECK(Run({"cubegroup-launch", "--disable-rules", "uninitialized-read", "--", program, "dirty"}).err.empty());
    CHECK_THAT(Run({"cubegroup-launch", "--advise", "--", program, "cleared"}).err, Says("[small-transfer]"));
    CHECK_THAT(Run({program, "cube"}).err, Says("[not-on-chip]") && Says("calls Fill in a kernel that has only AIVs"));
#ifdef __x86_64__
    const Outcome divided = Run({program, "divide"});
    CHECK(divided.status == 0);
    CHECK(divided.out == "7");
    CHECK_THAT(divided.err, Says("checked_accesses.asc:") && Says("warning: the host divides an integer by zero"));
#endif
}

TEST_CASE("a strict build fails on a warning, unless the environment says otherwise", "[wrapper]") {
    const TemporaryFolder folder;
    const std::string program = folder / "op";
    REQUIRE(Run({"cubegroup-c++", "--check", "-DCUBEGROUP_STRICT", InCheckout("tests/programs/checked_accesses.asc"),
                 "-o", program})
                .status == 0);
    CHECK(Run({program, "cleared"}).status == 0);
    const Outcome failed = Run({program, "dirty"});
    CHECK(failed.status == 1);
    CHECK_THAT(failed.err, Says("error: AIV") && Says("[uninitialized-read]"));
    CHECK(Run({"CUBEGROUP_FATAL_WARNINGS=0", program, "dirty"}).status == 0);
}

TEST_CASE("a mix of checked and plain files does not link", "[wrapper]") {
    const TemporaryFolder folder;
    const std::string source = folder.Write("op.asc", "__global__ void k(int* x) { *x = 1; }\nint main() {}");
    REQUIRE(Run({"cubegroup-c++", "-c", source, "-o", folder / "plain.o"}).status == 0);
    REQUIRE(Run({"cubegroup-c++", "--check", "-c", source, "-o", folder / "checked.o"}).status == 0);
    CHECK_THAT(Run({"cubegroup-c++", "--check", folder / "plain.o", "-o", folder / "op"}).err,
               Says("plain.o") && Says("ThisFileWasBuiltWithoutCubegroupCheck"));
    CHECK_THAT(Run({"cubegroup-c++", folder / "checked.o", "-o", folder / "op"}).err, Says("__asan_store4_noabort"));
}

TEST_CASE("a checked program refuses to launch once it has loaded a plain library", "[wrapper]") {
    const TemporaryFolder folder;
    const std::string library = folder.Write("library.asc", "__global__ __vector__ void plain() {}");
    const std::string program = folder.Write("main.asc", R"(
        #include <dlfcn.h>
        __global__ __vector__ void checked() {}
        int main(int, char** argv) {
            dlopen(argv[1], RTLD_NOW);
            checked<<<1, nullptr, nullptr>>>();
        })");
    REQUIRE(Run({"cubegroup-c++", "-shared", "-fPIC", library, "-o", folder / "plain.so"}).status == 0);
    REQUIRE(Run({"cubegroup-c++", "--check", program, "-ldl", "-o", folder / "op"}).status == 0);
    const Outcome outcome = Run({folder / "op", folder / "plain.so"});
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, Says("mixes checked and plain files"));
}

TEST_CASE("the dialect's kernels give the same output checked", "[wrapper]") {
    const TemporaryFolder folder;
    REQUIRE(Run({"cubegroup-c++", "--check", InCheckout("tests/programs/dialect.asc"),
                 InCheckout("tests/programs/dialect_scale.asc"), "-o", folder / "op"})
                .status == 0);
    for (const char* scenario : {"numbering", "forms", "errors"}) {
        CHECK(Run({folder / "op", scenario}).out == Run({"cubegroup-test-dialect", scenario}).out);
    }
}

TEST_CASE("the examples give the same results checked, with no report", "[wrapper]") {
    const std::string name = GENERATE("cube_by_hand", "custom_callback", "merging", "matmul_aot", "matmul_leaky_relu",
                                      "mixture_of_experts", "scale_add");
    const Outcome outcome = Run({"checked-example-" + name});
    INFO(name);
    CHECK(outcome.err.empty());
    CHECK(outcome.status == 0);
    CHECK(outcome.out == Run({"example-" + name}).out);
}

}  // namespace
}  // namespace cubegroup::test
