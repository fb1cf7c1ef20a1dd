#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

TEST_CASE("an operator gets its workspace and optional input, and each mistake is named", "[operator]") {
    const Outcome outcome = Run({"cubegroup-test-operator"});
    CHECK(outcome.status == 0);
    CHECK(outcome.out.starts_with("5\n"));
    for (const char* phrase :
         {"[core-crashed]", "\n10\n", "no operator is called 'StoreTwo'", "needs its input 'x'",
          "no combination of data types for the inputs (float, none)", "has 1 elements, and its shape says 6",
          "'index' must be an integer", "needs its attribute 'index'", "the tiling function of StoreOne failed",
          "did not call SetDataSize\n8\n", "onto the gert::TilingData object"}) {
        CHECK_THAT(outcome.out, Says(phrase));
    }
    CHECK_THAT(outcome.err, Says("onto the gert::TilingData object"));
}

}  // namespace
}  // namespace cubegroup::test
