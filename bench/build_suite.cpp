// How long a user waits for the compiler after an edit.
#include "common/toolchain.h"
#include "suites.h"

namespace cubegroup::bench {

void RunBuildSuite(Session& session) {
    using apps::operator+;
    constexpr int kMostRounds = 5;
    apps::ScratchFolder scratch;
    const auto builder = [&](const char* name, const apps::Command& compiler, const std::string& source) {
        const apps::Command command =
            compiler + apps::Command{CUBEGROUP_BENCH_SOURCES "/builds/" + source, "-o", scratch.NewPath("program")};
        return Contender{name, [command] {
                             const double start = Now();
                             apps::RunStep(command);
                             return Sample{1 / (Now() - start)};
                         }};
    };
    session.Compare(
        "building a small kernel", "builds/s",
        {builder("cubegroup-c++", {ProgramBeside("cubegroup-c++")}, "small_kernel.asc"),
         builder("c++ -O2, a plain program", apps::HostCompiler() + apps::Command{"-O2"}, "plain_program.cpp")},
        kMostRounds);
}

}  // namespace cubegroup::bench
