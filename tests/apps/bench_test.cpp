// The benchmark verifies what it measures, so short runs test it.
#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

Outcome Bench(std::vector<std::string> options) {
    options.insert(options.begin(), {"cubegroup-bench", "--rounds", "1", "--seconds", "0.005"});
    return Run(options);
}

TEST_CASE("the benchmark runs or names each queue peer, and draws its own JSON", "[bench]") {
    const Outcome outcome = Bench({"--aic", "2", "--aiv", "4", "--json"});
    REQUIRE(outcome.status == 0);
    const nlohmann::json results = nlohmann::json::parse(outcome.out);
    size_t peers = 0;
    for (const nlohmann::json& contender : results.at("comparisons").at(0).at("contenders")) {
        CHECK(contender.at("median").get<double>() > 0);
        peers += contender.at("peer").get<bool>() ? 1U : 0U;
    }
    CHECK(peers + results.at("notes").size() == 4);
    CHECK_THAT(outcome.out, Says("iceoryx"));

    const TemporaryFolder folder;
    const std::string chart = Bench({"--chart", folder.Write("results.json", outcome.out)}).out;
    size_t marks = 0;
    for (size_t at = 0; (at = chart.find("<circle", at + 1)) != std::string::npos;) {
        ++marks;
    }
    CHECK(marks == 2 * peers);  // One in the row and one in the legend.
    CHECK_THAT(chart, Says("queue 2 + 4, 1 in flight") && Says("pipes"));

    const Outcome refused = Bench({"--chart", folder.Write("other.json", "{}")});
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, Says("other.json is not what"));
}

TEST_CASE("each of the benchmark's suites runs", "[bench]") {
    const std::string title = GENERATE("2 + 3, heavy AIVs, 8 each", "idle", "tile kernel 64x", "whole job 512",
                                       "memory of 512x", "by hand", "RmsNorm", "profiling the job");
    const Outcome outcome = Bench({"--only", title});
    INFO(title << outcome.err);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Says(title));
}

}  // namespace
}  // namespace cubegroup::test
