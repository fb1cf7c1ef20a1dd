// How long a user waits for the compiler after an edit.
#include "common/toolchain.h"
#include "suites.h"

namespace cubegroup::bench {

void RunBuildSuite(Session& session) {
    using apps::operator+;
    constexpr int kMostRounds = 5;
    constexpr int kBuildsToPrecompile = 2;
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
    const std::string title = "building a small kernel";
    if (!session.Wants(title)) {
        return;
    }
    const std::string wrapper = ProgramBeside("cubegroup-c++");
    const Contender afterEdit =
        builder("cubegroup-c++, after an edit", {"env", "CUBEGROUP_CACHE=" + scratch.NewPath("cache"), wrapper},
                "small_kernel.asc");
    for (int build = 0; build < kBuildsToPrecompile; ++build) {
        afterEdit.measure();
    }
    session.Compare(
        title, "builds/s",
        {afterEdit,
         builder("cubegroup-c++, the first time", {"env", "CUBEGROUP_PRECOMPILE=0", wrapper}, "small_kernel.asc"),
         builder("c++ -O2, a plain program", apps::HostCompiler() + apps::Command{"-O2"}, "plain_program.cpp")},
        kMostRounds);
}

}  // namespace cubegroup::bench
