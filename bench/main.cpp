#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "common/cli.h"
#include "common/exit_status.h"
#include "device/settings.h"
#include "matmul/isa.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

using Json = nlohmann::ordered_json;

std::string Hardware() {
    std::string model = "an unnamed CPU";
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        model = line.starts_with("model name") ? line.substr(line.find(':') + 2) : model;
    }
    return fmt::format("{} CPUs of {}, {} kernels", std::thread::hardware_concurrency(), model,
                       ToString(detail::gKernelSet));
}

void PrintTable(const Comparison& comparison) {
    const bool timed = comparison.standings.front().median.p50Microseconds.has_value();
    fmt::print("\n{:<42}{:>13}{:>8}{:>12}{}\n", comparison.title, comparison.unit, "spread", "first/this",
               timed ? "   p50 us   p99 us" : "");
    for (const Standing& standing : comparison.standings) {
        const Sample& median = standing.median;
        fmt::print("  {:<40}{:>13.{}f}{:>7.0f}%{:>11.2f}x", standing.name, median.value, median.value < 10 ? 2 : 1,
                   100 * standing.spread, standing.ratio);
        fmt::print("{}\n", timed ? fmt::format("{:>9.1f}{:>9.1f}", median.p50Microseconds.value_or(0),
                                               median.p99Microseconds.value_or(0))
                                 : "");
    }
    std::fflush(stdout);
}

Json ToJson(const Comparison& comparison) {
    Json standings = Json::array();
    for (const Standing& standing : comparison.standings) {
        Json& entry = standings.emplace_back(Json{{"name", standing.name},
                                                  {"median", standing.median.value},
                                                  {"spread", standing.spread},
                                                  {"first_over_this", standing.ratio}});
        if (standing.median.p50Microseconds && standing.median.p99Microseconds) {
            entry["p50_us"] = *standing.median.p50Microseconds;
            entry["p99_us"] = *standing.median.p99Microseconds;
        }
    }
    return {{"title", comparison.title}, {"unit", comparison.unit}, {"contenders", standings}};
}

int Bench(const std::vector<std::string>& arguments) {
    CLI::App app("Measures cubegroup beside its peers, in interleaved rounds.", "cubegroup-bench");
    std::string only;
    int rounds = 9;
    double seconds = 0.1;
    bool json = false;
    Topology topology;
    app.add_option("--only", only, "Run the comparisons whose title contains this text");
    app.add_option("--rounds", rounds, "Rounds of each comparison")
        ->check(apps::WholeNumber(1, 1000))
        ->capture_default_str();
    app.add_option("--seconds", seconds, "The length of one sample")
        ->check(CLI::Range(0.001, 60.0))
        ->capture_default_str();
    app.add_flag("--json", json, "Print JSON in place of tables");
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
    detail::gKernelSet = detail::Settings({}).kernels;

    Json comparisons = Json::array();
    Session session(rounds, seconds, only, [&](const Comparison& comparison) {
        comparisons.push_back(ToJson(comparison));
        if (!json) {
            PrintTable(comparison);
        }
    });
    if (stress->count_all() > 0) {
        CompareQueues(session, topology);
    } else {
        RunQueueSuite(session);
        RunLaunchSuite(session);
        RunDispatchSuite(session);
        RunMatmulSuite(session);
        RunCheckedSuite(session);
    }
    if (comparisons.empty()) {
        throw UsageError(fmt::format("no comparison has '{}' in its title", only));
    }
    if (json) {
        fmt::print(
            "{}\n",
            Json{{"hardware", Hardware()}, {"rounds", rounds}, {"notes", session.Notes()}, {"comparisons", comparisons}}
                .dump(1));
        return 0;
    }
    fmt::print("\nMedians of {} interleaved rounds on {}.\n", rounds, Hardware());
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
