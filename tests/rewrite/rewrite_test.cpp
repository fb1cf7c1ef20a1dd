#include "rewrite/rewrite.h"

#include <algorithm>
#include <random>

#include "cubegroup/base/error.h"
#include "support/catch.h"
#include "support/devices.h"

namespace cubegroup::test {
namespace {

std::string RewriteAscendC(const std::string& source) {
    return apps::RewriteAscendC(source).text;
}

TEST_CASE("what is no launch stays as it is", "[rewrite]") {
    const std::string source =
        GENERATE(as<std::string>{}, "// k<<<1>>>();\n/* k<<<1>>>(); */", "f(\"k<<<1>>>(\\\"<<<\", '\"', '<');",
                 "auto s = R\"a(k<<<1>>>() )\" <<<)a\";", "friend O& operator<<<T>(O&, V<V<V<T>>>(x));",
                 "int n = 1'000'000 << 2; char c = '\\'';", "#pragma k<<<1>>>()\n", "if constexpr (kFast) {}",
                 "x = counts[aicore] + f()[host, aicore];");
    CHECK(RewriteAscendC(source) == source);
}

TEST_CASE("a launch takes the whole of its kernel's expression", "[rewrite]") {
    const std::string kernel = GENERATE(as<std::string>{}, "k", "::a::b<int>::template k<V<int>, (1 > 2), 1 << 3>",
                                        "(*table[i + 1])", "self->kernels[2]", "pick<T>(3).second");
    for (const std::string before : {"", "if (x) ", "else ", "return ", "case 1: "}) {
        CHECK_THAT(RewriteAscendC(before + kernel + " << < n >> 1, 0, s >> > (a);"),
                   Says("decltype(cubegroupPick(" + kernel + "))") && Says(before + " ::cubegroup::detail::Chevrons("));
    }
}

TEST_CASE("a broken launch is an error with the user's file and line", "[rewrite]") {
    CHECK_THROWS_WITH(RewriteAscendC("# 7 \"op.asc\"\n\nk<<<1, 0>>(a);"),
                      Says("op.asc:8: error: this <<< needs a >>>"));
    CHECK_THROWS_WITH(RewriteAscendC("{ <<<1>>>(a); }"), Says("name must come before"));
    CHECK_THROWS_WITH(RewriteAscendC("KERNEL_TASK_TYPE_DEFAULT(X);"), Says("belongs in the body"));
}

TEST_CASE("a kernel that states no type gets one from the code that it reaches", "[rewrite]") {
    const std::string classes =
        "namespace n { template <class T> class Cube { void Init(); }; struct Vec { Vec() : a{1} { Run(); } void "
        "Init(); };\n"
        "template <class T> void Cube<T>::Init() { MatmulImpl<T> mm; } void Vec::Init() { Add(); } }\n"
        "using Alias = n::Cube<int>; inline void Only() { MatmulSession session(true); }";
    const auto typeOf = [&](const std::string& body) {
        return RewriteAscendC(classes + "__global__ void k() {" + body + "}");
    };
    CHECK_THAT(typeOf("n::Vec op; op.Init();"), Says("KERNEL_TYPE_AIV_ONLY"));
    CHECK_THAT(typeOf("Alias op; op.Init();"), Says("KERNEL_TYPE_MIX_AIC_1_2"));
    CHECK_THAT(typeOf("Only();"), Says("KERNEL_TYPE_AIC_ONLY"));
    CHECK_THAT(typeOf("Mmad(c, a, b, p);"), Says("KERNEL_TYPE_AIC_ONLY"));
    CHECK_THAT(typeOf("asc_mmad(c, a, b); TQue<VECIN, 1> queue;"), Says("KERNEL_TYPE_MIX_AIC_1_2"));
    CHECK_THAT(typeOf("NotifyEvent<PIPE_FIX>(1);"), Says("KERNEL_TYPE_MIX_AIC_1_2"));
}

TEST_CASE("a generic kernel has the type of what it is instantiated with", "[rewrite]") {
    const std::string library =
        "template <class Op> __global__ void Adapter() { Op op; op(); }\n"
        "template <class Inner> class Launcher { public: void Go() { Adapter<Inner><<<1>>>(); } };\n"
        "template <int kKind> struct Tile {}; template <> struct Tile<1> { void Run() { Mmad(); } };\n"
        "template <class Part> struct Split { template <int kCore = g_coreType> void operator()();\n"
        "  template <> void operator()<AscendC::AIC>() { CUBE } template <> void operator()<AIV>() { Part().Run(); } "
        "};\n"
        "int main() { using Part = Tile<0>; using Op = Split<Part>; { Launcher<Op>().Go(); } }";
    const auto rewritten = [&](const char* onAic) {
        return apps::RewriteAscendC(std::string(library).replace(library.find("CUBE"), 4, onAic));
    };
    CHECK_THAT(rewritten("").text, Says("KERNEL_TYPE_AIV_ONLY"));
    CHECK_THAT(rewritten("Work();").text, Says("KERNEL_TYPE_MIX_AIC_1_2"));
    CHECK((rewritten("").warnings + rewritten("Work();").warnings).empty());
    CHECK(rewritten("").needsConstantCoreType);
}

TEST_CASE("an attribute may state a kernel's type", "[rewrite]") {
    CHECK_THAT(RewriteAscendC("__global__ __attribute__((aic)) void k() {}"),
               Says("KERNEL_TYPE_AIC_ONLY, true") && !Says("aic"));
    CHECK_THAT(RewriteAscendC("[[bisheng::core_ratio(1, 1)]] __global__ void k() {}"),
               Says("MixedKernelType<1, 1>") && !Says("bisheng"));
}

TEST_CASE("a struct that is an aggregate in C++17 stays one", "[rewrite]") {
    CHECK_THAT(RewriteAscendC("struct S { int a; constexpr S() = default; ~S() = default; };"),
               Says("int a;  ") && !Says(" S() = default") && Says("~S() = default"));
    const std::string source = GENERATE(as<std::string>{}, "struct S { S() = default; S(int); };",
                                        "struct S { explicit S() = default; };", "S::S() = default;");
    CHECK(RewriteAscendC(source) == source);
}

TEST_CASE("a kernel is mixed if an AIC has work in it, and a guess is said to be one", "[rewrite]") {
    const std::string helpers =
        "constexpr int kWithin = 0; constexpr int kAcross = 0x2; void Elsewhere();\n"
        "namespace cube { void Run(int) { if (g_coreType == AIC) { Work(); } } }\n"
        "namespace plain { void Run(int) {} void Start() { Run(1); } }\n"
        "struct Typed { void Init() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); } };\n";
    const auto [body, type, isGuess] = GENERATE(table<std::string, std::string, bool>({
        {"if (::g_coreType == ::AscendC::AIV) { return; } Work();", "MIX_AIC_1_2", false},
        {"if (g_coreType == AIV) { Work(); } else { Work(); }", "MIX_AIC_1_2", false},
        {"if (AscendC::AIC == g_coreType) Work();", "MIX_AIC_1_2", false},
        {"if constexpr (!(g_coreType != AIC)) { Work(); }", "MIX_AIC_1_2", false},
        {"if ((g_coreType == AIC) && more) { Work(); }", "MIX_AIC_1_2", false},
        {"if (g_coreType == AIC) { return; } Work();", "AIV_ONLY", false},
        {"if (g_coreType == AIC || idle) return; Work();", "AIV_ONLY", false},
        {"if (g_coreType == AIV) { Work(); return; }", "AIV_ONLY", false},
        {"if (g_coreType == AIV && idle) { return; } Work();", "AIV_ONLY", false},
        {"Work<g_coreType>();", "MIX_AIC_1_2", true},
        {"bool isVector = g_coreType == AIV;", "AIV_ONLY", true},
        {"CrossCoreSetFlag<kWithin, P>(1);", "AIV_ONLY", false},
        {"CrossCoreSetFlag<kAcross, P>(1);", "MIX_AIC_1_2", false},
        {"CrossCoreSetFlag<kWithin + 2, P>(1);", "MIX_AIC_1_2", true},
        {"plain::Run(1);", "AIV_ONLY", false},
        {"cube::Run(1);", "MIX_AIC_1_2", false},
        {"plain::Start();", "MIX_AIC_1_2", true},
        {"Elsewhere();", "AIV_ONLY", true},
        {"using Result = decltype(Elsewhere());", "AIV_ONLY", false},
        {"decltype(Elsewhere())* result; Elsewhere();", "AIV_ONLY", true},
        {"Typed().Init();", "MIX_AIC_1_1", false},
    }));
    INFO(body);
    const apps::Rewritten result = apps::RewriteAscendC(helpers + "__global__ void k() {" + body + "}");
    CHECK_THAT(result.text, Says("EnterKernel(KERNEL_TYPE_" + type));
    CHECK(result.warnings.empty() != isGuess);
}

TEST_CASE("a kernel's type follows its template arguments, and the cube's own text", "[rewrite]") {
    CHECK_THAT(RewriteAscendC("struct Op { MatmulImpl<int> mm; }; template <class T> __global__ void k() { T op; }\n"
                              "void Host() { k<Op><<<1>>>(); }"),
               Says("KERNEL_TYPE_MIX_AIC_1_2"));
    const auto typeWith = [](std::string_view cubeText) {
        return apps::RewriteAscendC("__global__ void k() {\n\nAdd(); }",
                                    {.pass = apps::Pass::Vector, .cubeText = cubeText})
            .text;
    };
    CHECK_THAT(typeWith("__global__ void k() {\nWork();\n}"), Says("KERNEL_TYPE_MIX_AIC_1_2"));
    CHECK_THAT(typeWith("__global__ void k() {\nreturn;\n}"), Says("KERNEL_TYPE_AIV_ONLY"));
}

TEST_CASE("fuzzed text is rewritten with the same lines, or refused", "[rewrite]") {
    const std::vector<std::string> pieces{"k<<<1, 0>>>(a);",
                                          "__global__ void k() {",
                                          "<<<",
                                          ">>>",
                                          "<",
                                          ">",
                                          "(",
                                          ")",
                                          "{",
                                          "}",
                                          "[",
                                          "]",
                                          ";",
                                          ",",
                                          "::",
                                          "->",
                                          "k",
                                          " ",
                                          "\n",
                                          "\"",
                                          "'",
                                          "\\",
                                          "R\"x(",
                                          ")x\"",
                                          "/*",
                                          "*/",
                                          "//",
                                          "\n# 3 \"f\" 1 3\n",
                                          "\n#",
                                          "1'0",
                                          "1e+",
                                          "template",
                                          "operator",
                                          "namespace",
                                          "extern",
                                          "class",
                                          "__global__",
                                          "__mix__",
                                          "__cube__",
                                          "__ubuf__",
                                          "__kfc_workspace__",
                                          "=",
                                          "KERNEL_TASK_TYPE_DEFAULT(",
                                          "if constexpr (g_coreType",
                                          "if (g_coreType == AIV)",
                                          "else",
                                          "return",
                                          "switch",
                                          "[aicore]",
                                          "T a[1]",
                                          "using",
                                          "CrossCoreSetFlag<",
                                          "\xff",
                                          std::string(1, '\0')};
    std::mt19937 engine(13);
    int changed = 0;
    for (int trial = 0; trial < Runs(20'000, 2'000'000); ++trial) {
        std::string source;
        for (auto count = engine() % 24; count > 0; --count) {
            source += pieces[engine() % pieces.size()];
        }
        try {
            const std::string result = RewriteAscendC(source);
            changed += result != source ? 1 : 0;
            if (std::count(result.begin(), result.end(), '\n') != std::count(source.begin(), source.end(), '\n')) {
                FAIL("the lines changed in: " << source);
            }
        } catch (const UsageError& error) {
            CHECK_THAT(error.what(), Says(": error: "));
        }
    }
    CHECK(changed > 1000);
}

}  // namespace
}  // namespace cubegroup::test
