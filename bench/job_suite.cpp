// The built-in job, as launches on a warm Device.
#include <fmt/core.h>

#include "common/toolchain.h"
#include "job/job.h"
#include "matmul_rig.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

Contender WholeJob(const Session& session, const Problem& problem, int aics, int aivs) {
    const auto device = std::make_shared<Device>(DeviceOptions{.aic = aics, .aiv = aivs});
    const auto job = std::make_shared<apps::MatmulJob>(*device, problem, 1, true);
    FillAtRandom(problem, job->GetMatrices());
    return Timed(session, fmt::format("cubegroup, {} + {}", aics, aivs), problem, job->GetMatrices(),
                 [device, job] { job->Launch(); });
}

void CompareJob(Session& session, const Extents& shape) {
    const std::string title = fmt::format("whole job {}, half", ShapeName(shape));
    if (session.Wants(title)) {
        std::vector<Contender> contenders{WholeJob(session, {shape}, 2, 10), WholeJob(session, {shape}, 24, 48)};
        AddPeers(session, std::make_shared<HostMatrices>(Problem{shape}), 2, contenders);
        session.Compare(title, "GFLOP/s", contenders);
    }
}

void CompareGrowth(const Session& session, const Extents& usual) {
    const std::string title = "growth of the job " + ShapeName(usual);
    if (!session.Wants(title)) {
        return;
    }
    std::vector<Contender> contenders;
    for (const Extents shape : {usual,
                                {10 * usual.m, usual.n, usual.k},
                                {usual.m, 10 * usual.n, usual.k},
                                {usual.m, usual.n, 10 * usual.k}}) {
        contenders.emplace_back(WholeJob(session, {shape}, 2, 10)).name = ShapeName(shape);
    }
    session.Compare(title, "GFLOP/s", contenders);
}

/// Launches are timed in runs, since the thread that writes a trace slows only some of them.
void CompareOptions(Session& session, const std::string& title,
                    std::initializer_list<std::pair<const char*, DeviceOptions>> choices) {
    constexpr int kLaunches = 50;
    if (!session.Wants(title)) {
        return;
    }
    const Problem problem{{512, 512, 128}};
    const auto contender = [&](const char* name, DeviceOptions options) {
        options.aic = 2;
        options.aiv = 10;
        const auto device = std::make_shared<Device>(options);
        const auto job = std::make_shared<apps::MatmulJob>(*device, problem, 1, true);
        FillAtRandom(problem, job->GetMatrices());
        const auto launchMany = [device, job] {
            for (int launch = 0; launch < kLaunches; ++launch) {
                job->Launch();
            }
        };
        return Contender{name, [&, launchMany] {
                             return Sample{1e-9 * kLaunches * problem.Operations() / session.TimeCalls(launchMany)};
                         }};
    };
    std::vector<Contender> contenders;
    for (const auto& [name, options] : choices) {
        contenders.push_back(contender(name, options));
    }
    session.Compare(title, "GFLOP/s", contenders);
}

}  // namespace

void RunJobSuite(Session& session) {
    CompareJob(session, {512, 512, 128});
    CompareJob(session, {2048, 2048, 2048});
    CompareGrowth(session, {512, 512, 128});
    apps::ScratchFolder scratch;
    CompareOptions(session, "tracing the job 512x512x128",
                   {{"with --trace", {.traceFile = scratch.NewPath("trace.json")}},
                    {"with neither", {}},
                    {"with --stats", {.statistics = true}}});
    CompareOptions(
        session, "profiling the job 512x512x128",
        {{"with --profile", {.profileFile = scratch.NewPath("profile.json"), .printProfile = false}}, {"plain", {}}});
}

}  // namespace cubegroup::bench
