#include <fmt/format.h>

#include <algorithm>

#include "common/exit_status.h"
#include "cxx/build.h"
#include "cxx/checked_options.h"
#include "cxx/response_files.h"

namespace cubegroup::apps {
namespace {

constexpr const char* kUsage = R"(Compiles Ascend C for this host, and links it to libcubegroup.

usage: cubegroup-c++ [options] FILE... [-o PROGRAM]

  FILE                .asc or .cpp sources, objects and libraries
  --check             a checked build, with the chip's data cache and constraints; give it to every step
  --check=strict      the same, where each warning fails the launch
  --advise            a checked build, with advice on the chip's speed
  --npu-arch=ARCH     dav-2201 (the default) or dav-3510
  --compiler PATH     the C++ compiler; else CUBEGROUP_CXX, CXX or c++
  --launcher=PROGRAM  runs the compiler through a program such as ccache
  --op-host FILE      the operator's host file, if it is neither among the sources nor in ../op_host
  --op-generate=DIR   writes the aclnn functions of the operators that the sources define
  --op-types=TENSOR=TYPE,...  --tiling_key=KEY,...  --kernel-template-input=NAME=VALUE,...
                      builds an operator's kernel only for these
  --print-toolkit     prints the folder with set_env.sh, for builds that expect the vendor's toolkit
  -E                  prints the C++ that the compiler is given

It takes the options of the vendor's compiler. Every other option goes to the C++ compiler. The defaults are -O2 and -g1.
)";

bool IsCalledByVendorsName() {
    const std::string_view name = program_invocation_short_name;
    return name == "bisheng" || name == "ccec";
}

bool IsFromToolkitTarget(const Command& arguments) {
    const Command expanded = ExpandResponseFiles(arguments);
    return std::any_of(expanded.begin(), expanded.end(),
                       [](const std::string& word) { return word.starts_with(kConfiguredCheckOption); });
}

/// The command in `[--launcher=WORD]... --compiler COMPILER ARGUMENT...`.
Command LaunchedCommand(const Command& arguments) {
    const auto compiler = std::find(arguments.begin(), arguments.end(), "--compiler");
    if (arguments.end() - compiler < 2) {
        throw UsageError("--if-toolkit needs --compiler and a command");
    }
    Command command;
    for (auto word = arguments.begin(); word != compiler; ++word) {
        command.push_back(word->substr(word->find('=') + 1));
    }
    return command + Command(compiler + 1, arguments.end());
}

int Compile(const Command& commandLine) {
    if (commandLine == Command{"--help"} || commandLine == Command{"-h"} || commandLine == Command{"-help"}) {
        fmt::print("{}", kUsage);
        return 0;
    }
    if (commandLine == Command{"--print-toolkit"}) {
        fmt::print("{}\n", ToolkitFolder().string());
        return 0;
    }
    if (commandLine.empty()) {
        throw UsageError("no input files (see cubegroup-c++ --help)");
    }
    // The toolkit's CMake files make this the launcher of every target, and mark those that it should translate.
    const bool isLauncher = commandLine.front() == "--if-toolkit";
    const Command arguments(commandLine.begin() + (isLauncher ? 1 : 0), commandLine.end());
    if (isLauncher && !IsFromToolkitTarget(arguments)) {
        return RunProgram(LaunchedCommand(arguments));
    }
    const Invocation invocation = ParseInvocation(arguments, IsCalledByVendorsName() || IsFromToolkitTarget(arguments));
    if (!invocation.ignored.empty()) {
        fmt::print(stderr, "cubegroup-c++: note: ignoring {}\n", fmt::join(invocation.ignored, ", "));
    }
    if (arguments == Command{"--version"}) {
        fmt::print("cubegroup-c++ {}, using\n", CUBEGROUP_VERSION);
        std::fflush(stdout);
    }
    if (invocation.inputs.empty()) {
        // It is a question for the compiler, such as -dumpversion.
        return RunProgram(invocation.compiler + invocation.options);
    }
    try {
        Build(invocation);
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
