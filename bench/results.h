// A run's results, as tables and as JSON.
#pragma once

#include "comparison.h"

namespace cubegroup::bench {

struct Results {
    std::string hardware;
    int rounds = 0;
    std::vector<std::string> notes;
    std::vector<Comparison> comparisons;
};

void PrintTable(const Comparison& comparison);

std::string ToJson(const Results& results);

/// Reads what ToJson wrote. Throws UsageError, which calls the text `name`.
Results ResultsFromJson(const std::string& text, const std::string& name);

/// An SVG picture of cubegroup's speed over each peer's.
std::string DrawChart(const Results& results);

}  // namespace cubegroup::bench
