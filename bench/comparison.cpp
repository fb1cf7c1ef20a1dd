#include "comparison.h"

#include <algorithm>
#include <cmath>

namespace cubegroup::bench {
namespace {

/// JSON has no infinity, so a share of nothing is 0.
double Share(double part, double whole) {
    return whole != 0 ? part / whole : 0;
}

}  // namespace

double Quantile(std::vector<double> values, double fraction) {
    std::sort(values.begin(), values.end());
    return values.at(static_cast<size_t>(std::lround(fraction * static_cast<double>(values.size() - 1))));
}

Session::Session(SessionOptions options, std::function<void(const Comparison&)> report)
    : options_(std::move(options)), report_(std::move(report)) {}

void Session::Note(const std::string& text) {
    if (std::find(notes_.begin(), notes_.end(), text) == notes_.end()) {
        notes_.push_back(text);
    }
}

void Session::Compare(const std::string& title, const std::string& unit, std::vector<Contender> contenders,
                      int mostRounds) const {
    const std::vector<std::string>& filters = options_.contenderFilters;
    std::erase_if(contenders, [&](const Contender& one) {
        return !filters.empty() && std::none_of(filters.begin(), filters.end(), [&](const std::string& text) {
            return one.name.find(text) != std::string::npos;
        });
    });
    if (!Wants(title) || contenders.empty()) {
        return;
    }
    std::vector<std::vector<Sample>> samples(contenders.size());
    for (size_t round = 0; round < static_cast<size_t>(std::min(options_.rounds, mostRounds)); ++round) {
        for (size_t turn = 0; turn < contenders.size(); ++turn) {
            const size_t who = (round + turn) % contenders.size();  // No one always follows the same contender.
            samples[who].push_back(contenders[who].measure());
        }
    }
    Comparison comparison{title, unit, {}};
    for (size_t who = 0; who < contenders.size(); ++who) {
        std::vector<double> values;
        std::vector<double> ratios;
        std::vector<double> p50;
        std::vector<double> p99;
        for (size_t round = 0; round < samples[who].size(); ++round) {
            const Sample& sample = samples[who][round];
            values.push_back(sample.value);
            ratios.push_back(Share(samples[0][round].value, sample.value));
            p50.push_back(sample.p50Microseconds.value_or(0));
            p99.push_back(sample.p99Microseconds.value_or(0));
        }
        Sample median{Quantile(values, 0.5)};
        if (samples[who][0].p50Microseconds) {
            median.p50Microseconds = Quantile(p50, 0.5);
            median.p99Microseconds = Quantile(p99, 0.5);
        }
        comparison.standings.push_back({contenders[who].name, contenders[who].isPeer, median,
                                        Share(Quantile(values, 0.75) - Quantile(values, 0.25), median.value),
                                        Quantile(ratios, 0.5)});
    }
    report_(comparison);
}

double Session::TimeCalls(const std::function<void()>& work) const {
    constexpr double kShortestBatchSeconds = 50e-6;  // Long enough for the clock's own cost not to count.
    std::vector<double> times;
    const double end = Now() + SecondsPerSample();
    for (int batch = 1; times.empty() || Now() < end;) {
        const double start = Now();
        for (int call = 0; call < batch; ++call) {
            work();
        }
        const double seconds = Now() - start;
        if (seconds < kShortestBatchSeconds) {
            batch *= 2;
        } else {
            times.push_back(seconds / batch);
        }
    }
    return Quantile(times, 0.5);
}

}  // namespace cubegroup::bench
