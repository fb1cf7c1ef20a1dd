#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

TEST_CASE("cubegroup-c++ places a function's cube arrays at the top of their stores", "[cube][plain]") {
    const Outcome outcome = Run({"cubegroup-test-ub-arrays", "cube"});
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.out, Says("524256 64512 65024 130048 7040\nDumpTensor: desc=1\n  7\n"));
    CHECK_THAT(outcome.err, Says("buffer-overflow") && Says("needs 66560 bytes of L0A") && Says("ub_arrays.asc"));
}

}  // namespace
}  // namespace cubegroup::test
