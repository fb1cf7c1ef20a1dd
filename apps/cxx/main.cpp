#include <algorithm>

#include "common/exit_status.h"
#include "cxx/checked_options.h"
#include "cxx/operator_kernel.h"

namespace cubegroup::apps {
namespace {

constexpr const char* kUsage = R"(Compiles Ascend C for this host, and links it to libcubegroup.

usage: cubegroup-c++ [options] FILE... [-o PROGRAM]

  FILE               .asc or .cpp sources, objects and libraries
    --check            a checked build, with the chip's data cache and constraints; give it to every step
  --advise           the same, with advice on the chip's speed
  --npu-arch=ARCH     dav-2201 (the default) or dav-3510
  --compiler PATH    the C++ compiler; else CUBEGROUP_CXX, CXX or c++
  --op-host FILE     the operator's host file, if it is neither among the sources nor in ../op_host
  -E                 prints the C++ that the compiler is given

Every other option goes to the compiler. Without options of their kind, it uses -O2 and -g1.
)";

/// The .ii files for a source: one, or for an operator's kernel one for each distinct combination of types.
std::vector<std::string> Translate(const std::string& source, const Invocation& invocation, Translator& translator,
                                   ScratchFolder& scratch) {
    const std::optional<OperatorKernel> kernel = FindOperatorOf(source, invocation, scratch);
    return kernel ? TranslateOperatorKernel(source, *kernel, translator, scratch)
                  : std::vector{translator.Rewrite(source, translator.Preprocess(source))};
}

void Build(const Invocation& invocation) {
    ScratchFolder scratch;
    Translator translator(invocation, scratch);
    const bool makesObjects = invocation.goal == Invocation::Goal::Compile;
    Command last = makesObjects ? Command{"-c"} : Command{};
    bool hasWork = invocation.goal == Invocation::Goal::Link || !invocation.HasSources();
    std::string preprocessed;
    for (const Invocation::Input& input : invocation.inputs) {
        const Command files =
            input.isSource ? Translate(input.text, invocation, translator, scratch) : Command{input.text};
        if (invocation.goal == Invocation::Goal::Preprocess) {
            preprocessed += input.isSource ? ReadWholeFile(files.front()) : "";
        } else if (files.size() > 1 && makesObjects) {
            const std::string stem = std::filesystem::path(input.text).stem();
            CompileIntoOneObject(files, invocation.output.value_or(stem + ".o"), translator, scratch);
        } else if (files.size() > 1 && invocation.goal == Invocation::Goal::Link) {
            CompileIntoOneObject(files, last.emplace_back(scratch.NewPath("kernels.o")), translator, scratch);
        } else {
            last.push_back(files.front());
            hasWork = hasWork || input.isSource;
        }
    }
    if (invocation.goal == Invocation::Goal::Preprocess) {
        invocation.output ? WriteWholeFile(*invocation.output, preprocessed) : fmt::print("{}", preprocessed);
    } else if (hasWork) {
        const Command libraries = (invocation.checked ? CheckedLinkOptions() : Command{}) + LinkOptions();
        RunStep(translator.Compiler() + last + (invocation.output ? Command{"-o", *invocation.output} : Command{}) +
                (invocation.goal == Invocation::Goal::Link ? libraries : Command{}));
    }
}

int Compile(const std::vector<std::string>& arguments) {
    if (arguments == Command{"--help"} || arguments == Command{"-h"}) {
        fmt::print("{}", kUsage);
        return 0;
    }
    if (arguments.empty()) {
        throw UsageError("no input files (see cubegroup-c++ --help)");
    }
    const Invocation invocation = ParseInvocation(arguments, false);
    if (arguments == Command{"--version"}) {
        fmt::print("cubegroup-c++ {}, using\n", CUBEGROUP_VERSION);
        std::fflush(stdout);
    }
    try {
        // With no input, it is a question for the compiler, such as -dumpversion.
        invocation.inputs.empty() ? RunStep(invocation.compiler + invocation.options) : Build(invocation);
    } catch (const StepFailed& failure) {
        return failure.status;
    }
    return 0;
}

}  // namespace
}  // namespace cubegroup::apps

int main(int argc, char** argv) {
    return cubegroup::apps::RunCommand("cubegroup-c++", argc, argv, cubegroup::apps::Compile);
}
