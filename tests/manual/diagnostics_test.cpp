#include <fmt/core.h>

#include <set>

#include "manual/markdown.h"
#include "report/rule.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

/// How an example that begins with `firstWords` is run. In `frame`, {0} is a name and {1} the example.
struct ExampleContext {
    const char* firstWords;
    std::string frame;
    int blocks = 1;
};

std::string KernelFrame(const char* base, const char* type, const char* guard = "") {
    return fmt::format(
        "struct {{0}} : {0} {{{{ using Base = {0}; using Base::Base; void Run() {{{{\n{{1}} }}}} }}}};\n"
        "__global__ {1} void Kernel{{0}}(GM_ADDR memory) {{{{ {{0}} example(memory); {2} example.Run(); }}}}\n",
        base, type, guard);
}

const ExampleContext& ContextOf(const std::string& example) {
    static const std::vector<ExampleContext> kContexts{
        {"On one AIV", KernelFrame("OnAiv", "__vector__")},
        {"On two AIVs", KernelFrame("OnAiv", "__vector__"), 2},
        {"On four AIVs", KernelFrame("OnAiv", "__vector__"), 4},
        {"On an AIC and its two AIVs", KernelFrame("OnCore", "__mix__(1, 2)")},
        {"On an AIC", KernelFrame("OnAic", "__cube__")},
        {"On the two clients of a group", KernelFrame("InGroup<Serve>", "__mix__(1, 2)", "if ASCEND_IS_AIV")},
        {"In a callback",
         "template <class Matmul, class Msg> struct {0} {{ static void Init({0}&, Matmul&, GM_ADDR) {{}}\n"
         "static void Call(Matmul&, Msg* message, CubeResGroupHandle<Msg>& group) {{\n{1} }} }};\n"
         "__global__ __mix__(1, 2) void Kernel{0}(GM_ADDR memory) {{\n"
         "InGroup<{0}> client(memory); if ASCEND_IS_AIV client.PostAndQuit(); }}\n"},
        {"In a tiling struct",
         "namespace optiling {{ BEGIN_TILING_DATA_DEF({0})\n{1} END_TILING_DATA_DEF; }}\n"
         "__global__ __vector__ void Kernel{0}(GM_ADDR memory) {{\n"
         "GET_TILING_DATA_WITH_STRUCT(optiling::{0}, tiling, memory); }}\n"},
        {"On the host", "void Start{0}(GM_ADDR workspace) {{\n{1} }}\n", 0}};
    for (const ExampleContext& context : kContexts) {
        if (example.starts_with(std::string("// ") + context.firstWords)) {
            return context;
        }
    }
    throw std::runtime_error("no context suits this example:\n" + example);
}

std::string CodeOf(const std::string& name, const std::string& example) {
    const ExampleContext& context = ContextOf(example);
    std::string code = fmt::format(fmt::runtime(context.frame), name, example);
    if (context.blocks > 0) {
        code += fmt::format("void Start{0}(GM_ADDR memory) {{ Kernel{0}<<<{1}, nullptr, nullptr>>>(memory); }}\n", name,
                            context.blocks);
    }
    return code + fmt::format("const auto kAdded{0} = gExamples[\"{0}\"] = Start{0};\n", name);
}

std::string RuleOf(const FencedBlock& example) {
    return example.heading.substr(0, example.heading.find(','));
}

bool IsAdvice(const std::string& rule) {
    return std::any_of(detail::kCheckedRules.begin(), detail::kCheckedRules.end(), [&](const auto& known) {
        return known.rule.name == rule && known.severity == Severity::Advice;
    });
}

Outcome RunExample(const std::string& program, const std::string& name, const std::string& rule, bool isWrong) {
    const bool neverEnds = isWrong && (rule == "timeout" || rule == "stalled");
    return Run({"CUBEGROUP_AIC=2", "CUBEGROUP_AIV=4", IsAdvice(rule) ? "CUBEGROUP_ADVISE=1" : "CUBEGROUP_ADVISE=0",
                neverEnds ? "CUBEGROUP_TIMEOUT=2" : "CUBEGROUP_TIMEOUT=120",
                neverEnds ? "CUBEGROUP_STALL_WARNING=0.1" : "CUBEGROUP_STALL_WARNING=0", program, name});
}

TEST_CASE("each rule's wrong example breaks it, and its right example does not", "[manual]") {
    const std::vector<FencedBlock> examples = FencedBlocks(ReadPage("diagnostics.md"), "diff");
    std::string source = ReadFile(SourceRoot() / "tests/manual/example_contexts.asc");
    for (size_t index = 0; index < examples.size(); ++index) {
        source += CodeOf(fmt::format("Wrong{}", index), SideOf(examples[index].text, '-'));
        source += CodeOf(fmt::format("Right{}", index), SideOf(examples[index].text, '+'));
    }
    const TemporaryFolder folder;
    const std::string program = folder / "examples";
    const Outcome built =
        Run({"cubegroup-c++", "--check", "-O0", "-w", folder.Write("examples.asc", source), "-o", program});
    INFO(built.err);
    REQUIRE(built.status == 0);

    for (size_t index = 0; index < examples.size(); ++index) {
        const std::string rule = RuleOf(examples[index]);
        INFO(examples[index].heading);
        CHECK_THAT(RunExample(program, fmt::format("Wrong{}", index), rule, true).err, Says("[" + rule + "]"));
        const Outcome right = RunExample(program, fmt::format("Right{}", index), rule, false);
        CHECK(right.status == 0);
        if (IsAdvice(rule)) {
            CHECK_THAT(right.err, !Says("[" + rule + "]"));
        } else {
            CHECK(right.err.empty());
        }
    }
}

TEST_CASE("each rule that a few lines of a kernel can break has an example", "[manual]") {
    std::set<std::string> shown{"check-incomplete", "corrupted-state", "output-lost"};
    for (const FencedBlock& example : FencedBlocks(ReadPage("diagnostics.md"), "diff")) {
        shown.insert(RuleOf(example));
    }
    // Each rule's name is a string literal in this header, and it has no others but its includes.
    for (const std::string& line : LinesOf(ReadFile(SourceRoot() / "src/report/rule.h"))) {
        if (const size_t quote = line.find('"'); quote != std::string::npos && !line.starts_with('#')) {
            const std::string rule = line.substr(quote + 1, line.find('"', quote + 1) - quote - 1);
            INFO(rule);
            CHECK(shown.contains(rule));
        }
    }
}

}  // namespace
}  // namespace cubegroup::test
