#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

/// Its arguments are the wrapper, the project and a folder to work in.
constexpr const char* kBuildAndInstall = R"(set -e
source "$("$1" --print-toolkit)/set_env.sh"
cp -r "$2" "$3/project"
cp -r "$2/../operator_neighbour" "$3"
cd "$3"
cmake -S project -B build -DCMAKE_INSTALL_PREFIX="$3/prefix"
cmake --build build --target binary package
test -x build/custom_opp_*.run
prefix/custom_opp_*.run --install-path=opp
api=$3/opp/vendors/tested/op_api
links="-L$api/lib -L$ASCEND_HOME_PATH/lib64 -Wl,-rpath,$api/lib:$ASCEND_HOME_PATH/lib64 -Wl,--no-as-needed -lcust_opapi"
c++ -std=c++11 -Wall -Werror project/call_aclnn.cpp -I"$ASCEND_HOME_PATH/include" -I"$api/include" $links -lnnopbase -o aclnn
"$1" -O0 project/call_run_operator.cpp $links -o run
)";

TEST_CASE("an operator project builds by its CMake files, and runs through aclnn and RunOperator",
          "[operator][unsanitized]") {
    const TemporaryFolder folder;
    const std::string project = std::filesystem::path(__FILE__).parent_path() / "../programs/operator_project";
    const Outcome built =
        Run({"/bin/bash", "-c", kBuildAndInstall, "bash", ProgramPath("cubegroup-c++"), project, folder / "."});
    INFO(built.out << built.err);
    REQUIRE(built.status == 0);

    const Outcome aclnn = Run({folder / "aclnn"});
    CHECK(aclnn.out ==
          "dense: 30 31 32 33 -4 -3 -2 -1\n"
          "strided input: -11 -15 -12 -16 -4 -3 -2 -1\n"
          "strided output: 10 -7 11 -5 12 -3 13 -1\n"
          "sums: 110 107 121 3 4 5 6 7\n"
          "weighted sums: 120 121 79 3 4 5 6 7\n"
          "kept: 26 27 2 3 4 5 6 7\n"
          "rank 1, extent 2\n"
          "executor again: error 161002\n"
          "null: error 161001\n"
          "other type: error 161002\n"
          "past the memory: error 161002\n"
          "tiling fails: error 561002\n"
          "undeclared argument: error 561002\n"
          "key not built: error 561002\n"
          "not contiguous: error 161002\n");
    CHECK(aclnn.status == 1);
    for (const char* phrase :
         {"its AddConfig names only ascend310p", "serves one launch", "'x' is null",
          "no combination of data types for (uint8_t,", "the view of 'x' reaches elements 0 to 4097",
          "Affine: error: steps is -1", "kSteps is 5, and is declared with 1, 2, 3, 4, 9",
          "has the tiling key 259, and its kernel was built for 3, 4099, 515, 4611", "'parts' is not contiguous"}) {
        CHECK_THAT(aclnn.err, Says(phrase));
    }

    const Outcome run = Run({folder / "run"});
    CHECK(run.out.starts_with("key 4608: -2.5 -3.5\nkey 1: 103 130\nkey 0: 5 7\n"));
    CHECK_THAT(run.out, Says("was not built for these data types"));
}

TEST_CASE("-fsyntax-only reads an operator's kernel for each type, and by clang if GCC refuses it",
          "[operator][unsanitized]") {
    const std::string kernel =
        std::filesystem::path(__FILE__).parent_path() / "../programs/operator_project/op_kernel/affine.cpp";
    const Outcome outcome = Run({"cubegroup-c++", "-fsyntax-only", "-DONLY_FOR_CLANG", "-DREFUSED_TYPE=int32_t",
                                 "--op-types=x=float,int32_t", kernel});
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, Says("the type is refused") && !Says("changes meaning"));
}

}  // namespace
}  // namespace cubegroup::test
