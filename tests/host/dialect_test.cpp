#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

TEST_CASE("cores are numbered as on the chip, for each way to state a kernel's type", "[host]") {
    const Outcome outcome = Run({"cubegroup-test-dialect", "numbering"});
    CHECK(outcome.err.empty());
    CHECK(outcome.out ==
          "cube: c0/2 0/1 c1/2 0/1 (2)\n"
          "vector: v0/2 0/1 v1/2 0/1 (2)\n"
          "1:1: c0/2 0/1 v0/2 0/1 c1/2 0/1 v1/2 0/1 (4)\n"
          "1:2: c0/2 0/1 v0/2 0/2 c1/2 0/1 v1/2 1/2 v2/2 0/2 v3/2 1/2 (6)\n"
          "inside: c0/2 0/1 c1/2 0/1 (2)\n"
          "unstated: v0/2 0/1 v1/2 0/1 (2)\n"
          "unstated mixed: c0/2 0/1 c1/2 0/1 (2)\n"
          "many vector: (300)\n"
          "many cube: (100)\n"
          "cpu: (30)\n");
}

TEST_CASE("a function's __ubuf__ arrays are in UB, but for the forms that cannot move", "[host]") {
    const Outcome outcome = Run({"cubegroup-test-ub-arrays"});
    CHECK(outcome.status == 0);
    CHECK(outcome.out ==
          "line ub 1\ngrid ub 2\nmixed ub 3\nconstructed ub 8\ninitialised stack 4\nmember stack 5\nskipped stack 6\n"
          "template ub 1\nrecursive ub 6\ndynamic ub 10\nDumpTensor: desc=3\n  9\n");
}

TEST_CASE("each kind of core runs its own compilation, and each file its own classes", "[host]") {
    const Outcome outcome = Run({"cubegroup-test-two-kinds"});
    CHECK(outcome.status == 0);
    CHECK(outcome.out ==
          "constructed\n"
          "cube: constant 1, virtual 10, other file 100, shared 5\n"
          "vector: constant 2, virtual 20, other file 200, shared 5\n"
          "workers 3 4\n");
}

TEST_CASE("launches work in templates, lambdas, macros and headers, and not in comments or strings", "[host]") {
    const Outcome outcome = Run({"cubegroup-test-dialect", "forms"});
    CHECK(outcome.status == 0);
    CHECK(outcome.out ==
          "1 1.5 1\n2 2.0 0\n3 3.0 1\n4 4.0 1\n5 1\n6 1\n"
          "Print<0><<<1>>>(0); \" Print<<<1>>>(\n"
          "scale 18\nscale 27\nscale 36\n");
    CHECK_THAT(outcome.err, Says("warning: aclrtFreeHost was given an address"));
}

TEST_CASE("each error has its code and its message, and the program exits 1 though it returns 0", "[host]") {
    const Outcome outcome = Run({"cubegroup-test-dialect", "errors"});
    CHECK(outcome.status == 1);
    CHECK(outcome.out ==
          "fault 507015\nthen 0\nhang 507014\nblocks 100000\npointer 507015\n5 0\nunused pointer 0\n"
          "stub 100000\ndevice 107001\n"
          "copy 100000\nrange 100000\nfree 100000\nstream 107003\nmemory 207001\n");
    for (const char* phrase :
         {"dialect.asc:", "to 65568 of a GM allocation of 65536 [out-of-bounds]", "49 blocks on 48 cores",
          "need 25 AICs", "warning: argument 1", "warning: argument 2", "another number of arguments: 3", "no device 9",
          "leave the destination's allocation", "out of GM"}) {
        CHECK_THAT(outcome.err, Says(phrase));
    }
}

TEST_CASE("captured work runs each time that its graph does, and not before", "[host]") {
    const Outcome outcome = Run({"cubegroup-test-dialect", "graph"});
    CHECK(outcome.out == "synchronise 100000\ncaptured 0 -1\nran 21\nran 42\ndestroyed 100000\nnot joined 100000 42\n");
    CHECK_THAT(outcome.err, Says("is being captured") && Says("has not waited"));
}

TEST_CASE("ICPU_RUN_KF works with a plain compiler", "[host]") {
    const Outcome outcome = Run({"cubegroup-test-cpu-debug"});
    CHECK(outcome.out == "1212120202020000\n0101010000000000\n1010000000000000\n");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Says("cpu_debug.cpp:") && Says("GM that was freed"));
}

TEST_CASE("ICPU_RUN_KF lets a kernel read a local variable of the host, and not write one", "[host]") {
    const Outcome outcome = Run({"ASAN_OPTIONS=detect_stack_use_after_return=0", "cubegroup-test-cpu-debug", "locals"});
    CHECK(outcome.out == "7\n8\n");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Says("cpu_debug.cpp:") && Says("points to the host's stack"));
}

}  // namespace
}  // namespace cubegroup::test
