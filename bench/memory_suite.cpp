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

Footprint WatchLauncher(const Extents& shape, int aics, int aivs) {
    constexpr double kWatchSeconds = 1;
    ChildProgram launcher({ProgramBeside("cubegroup-launch"), "--aic", std::to_string(aics), "--aiv",
                           std::to_string(aivs), "--shape", ShapeName(shape), "--repeat", "1000000"});
    constexpr double kPatienceSeconds = 60;
    const double start = Now();
    Footprint most;
    for (double end = HUGE_VAL; Now() < end; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
        if (launcher.HasEnded()) {
            throw Error("cubegroup-launch ended early: " + launcher.Output());
        }
        const std::vector<pid_t> cores = ChildrenOf(launcher.Pid());
        if (static_cast<int>(cores.size()) < aics + aivs) {
            if (Now() > start + kPatienceSeconds) {
                throw Error("/proc does not list the cores of cubegroup-launch");
            }
            continue;
        }
        // Shares of a page move while cores first touch it, so only the last look counts.
        end = std::min(end, Now() + kWatchSeconds);
        most = {static_cast<double>(MemoryWithCores(launcher.Pid())) / kMebibyte};
        for (const pid_t core : cores) {
            std::string name;
            std::ifstream(fmt::format("/proc/{}/comm", core)) >> name;
            double& own = name.find("aic") != std::string::npos ? most.aic : most.aiv;
            own = std::max(own, static_cast<double>(MemoryOf(core, "Pss_Anon:")) / kMebibyte);
        }
    }
    return most;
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
