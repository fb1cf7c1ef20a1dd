#include "results.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cubegroup/base/error.h"

namespace cubegroup::bench {
namespace {

using Json = nlohmann::ordered_json;

Json ToJson(const Standing& standing) {
    Json entry{{"name", standing.name},
               {"peer", standing.isPeer},
               {"median", standing.median.value},
               {"spread", standing.spread},
               {"first_over_this", standing.ratio}};
    if (standing.median.p50Microseconds && standing.median.p99Microseconds) {
        entry["p50_us"] = *standing.median.p50Microseconds;
        entry["p99_us"] = *standing.median.p99Microseconds;
    }
    return entry;
}

Standing StandingFromJson(const Json& entry) {
    Standing standing{
        entry.at("name"), entry.at("peer"), {entry.at("median")}, entry.at("spread"), entry.at("first_over_this")};
    if (entry.contains("p50_us")) {
        standing.median.p50Microseconds = entry.at("p50_us").get<double>();
        standing.median.p99Microseconds = entry.at("p99_us").get<double>();
    }
    return standing;
}

}  // namespace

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

std::string ToJson(const Results& results) {
    Json comparisons = Json::array();
    for (const Comparison& comparison : results.comparisons) {
        Json standings = Json::array();
        for (const Standing& standing : comparison.standings) {
            standings.push_back(ToJson(standing));
        }
        comparisons.push_back({{"title", comparison.title}, {"unit", comparison.unit}, {"contenders", standings}});
    }
    return Json{{"hardware", results.hardware},
                {"rounds", results.rounds},
                {"notes", results.notes},
                {"comparisons", comparisons}}
        .dump(1);
}

Results ResultsFromJson(const std::string& text, const std::string& name) {
    try {
        const Json json = Json::parse(text);
        Results results{json.at("hardware"), json.at("rounds"), json.at("notes"), {}};
        for (const Json& entry : json.at("comparisons")) {
            Comparison& comparison =
                results.comparisons.emplace_back(Comparison{entry.at("title"), entry.at("unit"), {}});
            for (const Json& standing : entry.at("contenders")) {
                comparison.standings.push_back(StandingFromJson(standing));
            }
        }
        return results;
    } catch (const Json::exception& error) {
        throw UsageError(fmt::format("{} is not what `cubegroup-bench --json` prints: {}", name, error.what()));
    }
}

}  // namespace cubegroup::bench
