// What cubegroup-launch and its cores hold, watched from outside while they repeat the job.
#include <fmt/core.h>

#include <thread>

#include "child_program.h"
#include "matmul_rig.h"
#include "process_usage.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

constexpr double kMebibyte = 1 << 20;

/// In MiB.
struct Footprint {
    double whole = 0;
    double aic = 0;  ///< The most that any one has to itself, outside shared memory.
    double aiv = 0;
};

void RequireRunning(ChildProgram& launcher) {
    if (launcher.HasEnded()) {
        throw Error("cubegroup-launch ended early: " + launcher.Output());
    }
}

void AwaitCores(ChildProgram& launcher, int count) {
    constexpr double kPatienceSeconds = 60;
    for (const double end = Now() + kPatienceSeconds; std::ssize(ChildrenOf(launcher.Pid())) < count;) {
        RequireRunning(launcher);
        if (Now() > end) {
            throw Error("/proc does not list the cores of cubegroup-launch");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

Footprint WatchLauncher(const Extents& shape, int aics, int aivs) {
    ChildProgram launcher({ProgramBeside("cubegroup-launch"), "--aic", std::to_string(aics), "--aiv",
                           std::to_string(aivs), "--shape", ShapeName(shape), "--repeat", "1000000"});
    AwaitCores(launcher, aics + aivs);
    std::this_thread::sleep_for(std::chrono::seconds(1));  // Shares of a page move while cores first touch it.
    RequireRunning(launcher);
    Footprint footprint{static_cast<double>(MemoryWithCores(launcher.Pid())) / kMebibyte};
    for (const pid_t core : ChildrenOf(launcher.Pid())) {
        std::string name;
        std::ifstream(fmt::format("/proc/{}/comm", core)) >> name;
        double& own = name.find("aic") != std::string::npos ? footprint.aic : footprint.aiv;
        own = std::max(own, static_cast<double>(MemoryOf(core, "Pss_Anon:")) / kMebibyte);
    }
    return footprint;
}

void CompareMemory(const Session& session, const Extents& shape, int aics, int aivs) {
    const std::string title = fmt::format("memory of {} on {} + {}", ShapeName(shape), aics, aivs);
    if (!session.Wants(title)) {
        return;
    }
    const Problem problem{shape};
    const auto matrices = static_cast<double>(sizeof(half) * (problem.ElementsOfA() + problem.ElementsOfB()) +
                                              sizeof(float) * problem.ElementsOfC());
    const Footprint footprint = WatchLauncher(shape, aics, aivs);
    const auto figure = [](const char* name, double value) {
        return Contender{name, [value] { return Sample{value}; }};
    };
    session.Compare(title, "MiB",
                    {figure("all its processes", footprint.whole), figure("the matrices", matrices / kMebibyte),
                     figure("private to an AIC", footprint.aic), figure("private to an AIV", footprint.aiv)},
                    1);
}

}  // namespace

void RunMemorySuite(Session& session) {
    for (const Extents shape : {Extents{512, 512, 128}, {5120, 512, 128}, {2048, 2048, 2048}}) {
        CompareMemory(session, shape, 2, 10);
    }
    CompareMemory(session, {2048, 2048, 2048}, 24, 48);
}

}  // namespace cubegroup::bench
