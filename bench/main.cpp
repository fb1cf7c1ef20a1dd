#include <fstream>
#include <thread>

#include "common/cli.h"
#include "common/exit_status.h"
#include "common/toolchain.h"
#include "device/settings.h"
#include "matmul/isa.h"
#include "results.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

std::string Hardware() {
    std::string model = "an unnamed CPU";
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        model = line.starts_with("model name") ? line.substr(line.find(':') + 2) : model;
    }
    return fmt::format("{} CPUs of {}, {} kernels", std::thread::hardware_concurrency(), model,
                       ToString(detail::gKernelSet));
}

int Bench(const std::vector<std::string>& arguments) {
    CLI::App app("Measures cubegroup beside its peers, in interleaved rounds.", "cubegroup-bench");
    SessionOptions options;
    std::string chartOf;
    bool json = false;
    Topology topology;
    app.add_option("--only", options.titleFilter, "Run the comparisons whose title contains this text");
    app.add_option("--contender", options.contenderFilters,
                   "Run only the contenders whose name contains one of these texts, as for a profile");
    app.add_option("--rounds", options.rounds, "Rounds of each comparison")
        ->check(apps::WholeNumber(1, 1000))
        ->capture_default_str();
    app.add_option("--seconds", options.secondsPerSample, "The length of one sample")
        ->check(CLI::Range(0.001, 60.0))
        ->capture_default_str();
    app.add_flag("--json", json, "Print JSON in place of tables");
    app.add_option("--chart", chartOf, "Measure nothing, and print an SVG chart of this file, which --json wrote");
    CLI::Option_group* stress = app.add_option_group("One queue stress run in place of the suites");
    stress->add_option("--aic", topology.aics, "Servers")->check(apps::WholeNumber(1, kMaxAic));
    stress->add_option("--aiv", topology.aivs, "Clients")->check(apps::WholeNumber(1, kMaxAiv));
    stress->add_option("--depth", topology.depth, "Requests that a client keeps in flight")
        ->check(apps::WholeNumber(1, 4));
    stress->add_option("--merge", topology.merge, "Queues that one message serves")
        ->check(apps::WholeNumber(1, kMaxAiv));
    stress->add_flag("--busy", topology.busy, "With a process spinning on every CPU");
    if (!apps::Parse(app, arguments)) {
        return 0;
    }
    if (!chartOf.empty()) {
        fmt::print("{}", DrawChart(ResultsFromJson(apps::ReadWholeFile(chartOf), chartOf)));
        return 0;
    }
    detail::gKernelSet = detail::Settings({}).kernels;

    Results results{Hardware(), options.rounds, {}, {}};
    Session session(options, [&](const Comparison& comparison) {
        results.comparisons.push_back(comparison);
        if (!json) {
            PrintTable(comparison);
        }
    });
    if (stress->count_all() > 0) {
        CompareQueues(session, topology);
    } else {
        for (const auto suite :
             {RunQueueSuite, RunPinningSuite, RunLaunchSuite, RunDispatchSuite, RunTileSuite, RunJobSuite, RunAvx2Suite,
              RunMemorySuite, RunCheckedSuite, RunKernelSuite, RunBuildSuite}) {
            suite(session);
        }
    }
    if (results.comparisons.empty()) {
        throw UsageError(fmt::format("no comparison has '{}' in its title{}", options.titleFilter,
                                     options.contenderFilters.empty() ? "" : " and a contender of such a name"));
    }
    results.notes = session.Notes();
    if (json) {
        fmt::print("{}\n", ToJson(results));
        return 0;
    }
    fmt::print("\nMedians of {} interleaved rounds on {}.\n", results.rounds, results.hardware);
    for (const std::string& note : session.Notes()) {
        fmt::print("{}.\n", note);
    }
    return 0;
}

}  // namespace
}  // namespace cubegroup::bench

int main(int argc, char** argv) {
    return cubegroup::apps::RunCommand("cubegroup-bench", argc, argv, cubegroup::bench::Bench);
}
