// cubegroup-c++ as a user runs it. A sanitized library would need its compiler's options, so that build leaves these
// out.
#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

constexpr const char* kKernelFile = R"(#include "kernel_operator.h"
__global__ __vector__ void hello(int* wild) {
    AscendC::printf("%d %d %u\n", GREETING, __NPU_ARCH__, AscendC::TOTAL_UB_SIZE);
    AscendC::LocalTensor<uint8_t> whole(AscendC::TPosition::VECIN, 0, AscendC::TOTAL_UB_SIZE);
    *wild = 1;
}
)";

constexpr const char* kHostFile = R"(#include "aclrtlaunch_hello.h"
int main() { ACLRT_LAUNCH_KERNEL(hello)(1, nullptr, nullptr); }
)";

TEST_CASE("files compile apart and link, and a crash has the user's line", "[wrapper]") {
    const TemporaryFolder folder;
    const std::string kernel = folder.Write("my op/kernel.asc", kKernelFile);
    const std::string host = folder.Write("main.cpp", kHostFile);
    CHECK(Run({"cubegroup-c++", "-std=c++17", "--npu-arch=dav-3510", "-D", "GREETING=42", "-c", kernel, "-o",
               folder / "k.o"})
              .err.empty());
    CHECK(Run({"cubegroup-c++", "-Wall", "-Werror", "-MD", host, folder / "k.o", "-lm", "-o", folder / "op"})
              .err.empty());
    CHECK_THAT(ReadFile(folder / "op.d"), Says("op: ") && Says("main.cpp") && !Says("aclrtlaunch"));
    const Outcome outcome = Run({folder / "op"});
    CHECK(outcome.out == "42 3510 253952\n");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Says("my op/kernel.asc:5: error: AIV 0 crashed"));
}

TEST_CASE("the wrapper takes what g++ takes, and the vendor's options", "[wrapper]") {
    const TemporaryFolder folder;
    const std::string source =
        folder.Write("my file.cpp", "const char* text = \"\xd6\xd0\"; int sync = CUBEGROUP_AUTO_SYNC + LEVEL;\n");
    const std::string inner =
        folder.Write("inner.rsp", "--cce-auto-sync=off -DLEVEL=CUBEGROUP_STRICT --check=strict\n");
    const std::string outer = folder.Write("outer.rsp", "-E -finput-charset=GBK '" + source + "'\n@" + inner);
    const Outcome outcome = Run({"cubegroup-c++", "@" + outer, "-mllvm", "-cce-aicore-addr-transform", "--sanitizer"});
    CHECK_THAT(outcome.out, Says("\"\xe4\xb8\xad\"; int sync = 0 + 1;"));
    CHECK(outcome.err == "cubegroup-c++: note: ignoring -mllvm -cce-aicore-addr-transform, --sanitizer\n");

    const std::string piped =
        R"(echo '__global__ void 核() {}' | "$0" -x asc - --coverage -c -o "$1" -MD -MF /dev/stdout | cat)";
    CHECK_THAT(Run({"/bin/sh", "-c", piped, ProgramPath("cubegroup-c++"), folder / "k.o"}).out, Says("k.o:"));
    CHECK_THAT(ReadFile(folder / "k.o"), Says("cubegroup_stub_核"));
    CHECK(std::filesystem::exists(folder / "k.gcno"));

    CHECK_THAT(Run({"cubegroup-c++", "@" + folder.Write("loop.rsp", "@" + folder / "loop.rsp")}).err,
               Says("includes itself"));
    CHECK_THAT(Run({"cubegroup-c++", "--npu-soc=Ascend310P3", source}).err, Says("does not model 'Ascend310P3'"));
}

TEST_CASE("a specialisation inside a class goes to clang, or is explained", "[wrapper]") {
    const TemporaryFolder folder;
    const std::string source = folder.Write("op.asc", R"(struct Op {
    template <class T> static int Status() { return 1; }
    template <> int Status<int>() { return 7; }
};
int main() { return Op::Status<int>(); })");
    CHECK(Run({"CUBEGROUP_CXX=g++", "cubegroup-c++", source, "-o", folder / "op"}).err.empty());
    CHECK(Run({folder / "op"}).status == 7);
    CHECK_THAT(
        Run({"CUBEGROUP_CXX=g++", "CUBEGROUP_CLANG=no-such-clang", "cubegroup-c++", "-fsyntax-only", source}).err,
        Says("op.asc:3: error: an explicit specialisation inside a class needs clang"));
}

TEST_CASE("fields out of order go to clang", "[wrapper]") {
    const TemporaryFolder folder;
    const std::string source =
        folder.Write("op.asc", "struct S { int a; int b; };\nint main() { return S{.b = 7, .a = 1}.b; }");
    CHECK(Run({"CUBEGROUP_CXX=g++", "cubegroup-c++", source, "-o", folder / "op"}).status == 0);
    CHECK(Run({folder / "op"}).status == 7);
    CHECK_THAT(
        Run({"CUBEGROUP_CXX=g++", "CUBEGROUP_CLANG=no-such-clang", "cubegroup-c++", "-fsyntax-only", source}).err,
        Says("op.asc:2:") && Says("fields out of order needs clang"));
}

TEST_CASE("a checked build takes a template that needs a field to be an integer", "[wrapper]") {
    const TemporaryFolder folder;
    const std::string source = folder.Write("op.asc", R"(#include "cubegroup/vector/repeat_params.h"
template <class T> T Min(T a, T b) { return a < b ? a : b; }
int Stride(AscendC::UnaryRepeatParams params) { return Min(params.dstBlkStride, uint16_t{3}); })");
    const Outcome outcome = Run({"cubegroup-c++", "--check", "-fsyntax-only", source});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, Says("not checked for truncation"));
}

TEST_CASE("errors name the user's file and line, and leave no scratch files", "[wrapper]") {
    const TemporaryFolder folder;
    const TemporaryFolder scratch;
    const auto errorsOf = [&](const std::string& source) {
        const Outcome outcome =
            Run({"TMPDIR=" + scratch / "", "cubegroup-c++", "-fsyntax-only", folder.Write("op.asc", source)});
        CHECK(outcome.status == 1);
        return outcome.err;
    };
    CHECK_THAT(errorsOf("__global__ void k(int) {}\nint main() {\n  k<<<1,\n 0>>>(1);\n  Missing();\n}"),
               Says("op.asc:5:"));
    CHECK_THAT(errorsOf("\nint main() { k<<<1>>(); }"), Says("op.asc:2: error"));
    CHECK_THAT(errorsOf("#include \"absent.h\""), Says("op.asc:1:") && Says("absent.h"));
    CHECK(scratch.FileCount() == 0);
    CHECK_THAT(Run({"CUBEGROUP_CXX=no-such-compiler", "cubegroup-c++", folder / "op.asc"}).err,
               Says("cannot run no-such-compiler"));
}

}  // namespace
}  // namespace cubegroup::test
