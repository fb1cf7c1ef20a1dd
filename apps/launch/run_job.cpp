#include "launch/run_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "base/environment.h"
#include "common/exit_status.h"
#include "common/output_file.h"
#include "common/progress_line.h"
#include "job/job.h"
#include "job/verify.h"

namespace cubegroup::apps {
namespace {

constexpr size_t kOutputsShown = 16;

struct Outcome {
    LaunchSummary summary;
    double seconds = 0;  ///< The median launch.
    std::optional<std::string> wrong;
    std::vector<double> firstOutputs;
    std::optional<Statistics> statistics;

    bool UsedAot() const { return summary.aotTiles > 0; }
};

Outcome Measure(MatmulJob& job, const Problem& problem, int repeat) {
    Outcome outcome;
    std::vector<double> times;
    {
        const ProgressLine progress("multiplying", [&] {
            return static_cast<double>(job.TilesDone()) / static_cast<double>(job.TilesPerLaunch()) / repeat;
        });
        for (int launch = 0; launch < repeat; ++launch) {
            const auto start = std::chrono::steady_clock::now();
            outcome.summary = job.Launch();
            times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        }
    }
    std::sort(times.begin(), times.end());
    outcome.seconds = (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
    outcome.wrong = FindWrongResult(problem, job.GetMatrices());
    const std::byte* c = job.GetMatrices().c;
    for (size_t index = 0; index < std::min(kOutputsShown, problem.ElementsOfC()); ++index) {
        outcome.firstOutputs.push_back(problem.input == ElementType::Int8
                                           ? static_cast<double>(reinterpret_cast<const int32_t*>(c)[index])
                                           : reinterpret_cast<const float*>(c)[index]);
    }
    return outcome;
}

void WriteResult(const std::string& path, const Problem& problem, const std::byte* c) {
    const bool isNpy = detail::Lowered(path).ends_with(".npy");
    const std::string header = isNpy ? FormatNpyHeader(SumTypeOf(problem.input), problem.shape.m, problem.shape.n) : "";
    ReplaceFile("--out", path, {header, {reinterpret_cast<const char*>(c), problem.ElementsOfC() * sizeof(float)}});
}

nlohmann::ordered_json AsJson(const Statistics& statistics) {
    using Json = nlohmann::ordered_json;
    const auto orNull = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
    Json object{{"launches", statistics.launches},
                {"aics", Json::array()},
                {"queues", Json::array()},
                {"merge_ratio", orNull(statistics.mergeRatio)},
                {"aot_hit_rate", orNull(statistics.aotHitRate)}};
    for (const AicStatistics& aic : statistics.aics) {
        const std::optional<QueueId>& id = aic.longestAwaited;
        object["aics"].push_back(
            {{"aic", aic.aic},
             {"busy_share", aic.busyShare},
             {"longest_awaited",
              id ? Json{{"group", id->group}, {"queue", id->queue}, {"seconds", aic.longestAwaitedSeconds}} : Json()}});
    }
    for (const QueueStatistics& queue : statistics.queues) {
        object["queues"].push_back({{"group", queue.id.group},
                                    {"queue", queue.id.queue},
                                    {"aic", queue.aic},
                                    {"messages", queue.messages},
                                    {"p50_seconds", queue.p50Seconds},
                                    {"p99_seconds", queue.p99Seconds}});
    }
    return object;
}

void PrintJson(const Device& device, const Problem& problem, const Outcome& outcome, int repeat) {
    const LaunchSummary& summary = outcome.summary;
    nlohmann::ordered_json object{
        {"aic", device.AicCount()},
        {"aiv", device.AivCount()},
        {"shape", {{"m", problem.shape.m}, {"n", problem.shape.n}, {"k", problem.shape.k}}},
        {"dtype", ShortName(problem.input)},
        {"aot", outcome.UsedAot()},
        {"verified", !outcome.wrong},
        {"isa", device.Isa()},
        {"messages",
         {{"valid", summary.validMessages}, {"fake", summary.fakeMessages}, {"quit", summary.quitMessages}}},
        {"repeat", repeat},
        {"seconds_per_launch", outcome.seconds},
        {"gflops", problem.Operations() / outcome.seconds * 1e-9},
    };
    if (outcome.statistics) {
        object["stats"] = AsJson(*outcome.statistics);
    }
    fmt::print("{}\n", object.dump(2));
}

void PrintText(const Device& device, const Problem& problem, const TCubeTiling& tiling, const Outcome& outcome,
               int repeat) {
    if (outcome.UsedAot()) {
        fmt::print("##### AOT matched! M={}, N={}, Ka={}, Kb={}\n", tiling.M, tiling.N, tiling.Ka, tiling.Kb);
    } else {
        fmt::print("##### Using runtime Tiling\n");
    }
    fmt::print("C[:{}]:  ", outcome.firstOutputs.size());
    for (const double value : outcome.firstOutputs) {
        fmt::print(" {:.2f}", value);
    }
    const LaunchSummary& summary = outcome.summary;
    fmt::print("\njob:      {}x{}x{} {} on {} AIC + {} AIV, {} kernels\n", problem.shape.m, problem.shape.n,
               problem.shape.k, ShortName(problem.input), device.AicCount(), device.AivCount(), device.Isa());
    fmt::print("messages: {} valid, {} fake, {} quit\n", summary.validMessages, summary.fakeMessages,
               summary.quitMessages);
    fmt::print("time:     {:.3f} ms, {:.1f} GFLOP/s ({})\n", outcome.seconds * 1e3,
               problem.Operations() / outcome.seconds * 1e-9,
               repeat > 1 ? fmt::format("median of {} launches", repeat) : "one cold launch; --repeat shows warm ones");
    fmt::print("verified: {}\n{}", outcome.wrong ? "NO" : "yes",
               outcome.statistics ? ToString(*outcome.statistics) : "");
}

}  // namespace

int RunJob(const CommandLine& command) {
    JobInputs inputs(command.inputs);
    const Problem& problem = inputs.GetProblem();
    CheckMemory(problem);
    if (command.out) {
        CheckWritable("--out", *command.out);
    }
    const bool wantsStatistics = detail::SwitchSetting({}, "CUBEGROUP_STATS", false);
    Device device({.statistics = wantsStatistics});
    CheckCoreCounts(device.AicCount(), device.AivCount());
    MatmulJob job(device, problem, command.merge, command.allowAot);
    inputs.Load(job.GetMatrices());

    Outcome outcome = Measure(job, problem, command.repeat);
    if (wantsStatistics) {
        outcome.statistics = device.GetStatistics();
    }
    if (command.out && !outcome.wrong) {
        WriteResult(*command.out, problem, job.GetMatrices().c);
    }
    if (command.json) {
        PrintJson(device, problem, outcome, command.repeat);
    } else {
        PrintText(device, problem, job.Tiling(), outcome, command.repeat);
    }
    if (outcome.wrong) {
        fmt::print(stderr, "cubegroup-launch: error: {}{}\n", *outcome.wrong,
                   command.out ? "; --out was not written" : "");
        return kExitFault;
    }
    if (const std::optional<std::string> overflow = FindOverflow(problem, job.GetMatrices())) {
        fmt::print(stderr, "cubegroup-launch: warning: {}; use a smaller K, or --dtype float\n", *overflow);
    }
    return 0;
}

}  // namespace cubegroup::apps
