// Each example compares its result with a reference of its own, and says how many elements agree.
#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

TEST_CASE("the examples give the right results", "[examples]") {
    const auto [name, expected] = GENERATE(table<std::string, std::string>({
        {"cube_by_hand", "174000 of 174000 elements are right\n"},
        {"custom_callback", "10240 of 10240 elements are right\n"},
        {"merging", "2 VALID and 6 FAKE messages\n1024 of 1024 elements are right\n"},
        {"matmul_aot", "AOT tiling\n262144 of 262144 elements are right\n"},
        {"matmul_leaky_relu", "196608 of 196608 elements are right\n"},
        {"mixture_of_experts", "12288 of 12288 elements are right\n"},
        {"scale_add",
         "key 1 on 7 blocks: 6993 of 6993 elements are right\nkey 2 on 7 blocks: 6993 of 6993 elements are right\n"},
    }));
    const Outcome outcome = Run({"example-" + name});
    CHECK(outcome.status == 0);
    CHECK(outcome.out == expected);
    CHECK(outcome.err.empty());
}

TEST_CASE("the AOT example takes another K at run time, and says why if asked", "[examples]") {
    const Outcome outcome = Run({"CUBEGROUP_EXPLAIN_AOT=1", "example-matmul_aot", "272"});
    CHECK(outcome.out == "run-time tiling\n262144 of 262144 elements are right\n");
    CHECK_THAT(outcome.err, Says("Ka") && Says("272") && Says("256"));
}

}  // namespace
}  // namespace cubegroup::test
