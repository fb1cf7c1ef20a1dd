#include <algorithm>

#include "common/exit_status.h"
#include "cxx/translator.h"

namespace cubegroup::apps {
namespace {

constexpr const char* kUsage = R"(Compiles Ascend C for this host, and links it to libcubegroup.

usage: cubegroup-c++ [options] FILE... [-o PROGRAM]

  FILE               .asc or .cpp sources, objects and libraries
  --npu-arch=ARCH    dav-2201 (the default) or dav-3510
  --compiler PATH    the C++ compiler; else CUBEGROUP_CXX, CXX or c++
  -E                 prints the C++ that the compiler is given

Every other option goes to the compiler. Without options of their kind, it uses -O2 and -g1.
)";

void Build(const Invocation& invocation) {
    ScratchFolder scratch;
    Translator translator(invocation, scratch);
    Command last = translator.Compiler();
    std::string preprocessed;
    for (const Invocation::Input& input : invocation.inputs) {
        last.push_back(input.isSource ? translator.Translate(input.text) : input.text);
        if (input.isSource && invocation.goal == Invocation::Goal::Preprocess) {
            preprocessed += ReadWholeFile(last.back());
        }
    }
    if (invocation.goal == Invocation::Goal::Preprocess) {
        invocation.output ? WriteWholeFile(*invocation.output, preprocessed) : fmt::print("{}", preprocessed);
        return;
    }
    RunStep(last + (invocation.output ? Command{"-o", *invocation.output} : Command{}) +
            (invocation.goal == Invocation::Goal::Link ? LinkOptions() : Command{}));
}

int Compile(const std::vector<std::string>& arguments) {
    if (arguments == Command{"--help"} || arguments == Command{"-h"}) {
        fmt::print("{}", kUsage);
        return 0;
    }
    if (arguments.empty()) {
        throw UsageError("no input files (see cubegroup-c++ --help)");
    }
    const Invocation invocation = ParseInvocation(arguments);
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
