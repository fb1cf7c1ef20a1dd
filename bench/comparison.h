// Interleaved measurement. A machine's speed drifts, so contenders take turns, and a ratio is the median of the ratios
// within each round.
#pragma once

#include <chrono>
#include <climits>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cubegroup::bench {

struct Sample {
    double value = 0;
    std::optional<double> p50Microseconds{};
    std::optional<double> p99Microseconds{};
};

struct Contender {
    std::string name;
    std::function<Sample()> measure;
    bool isPeer = false;  ///< Another project's way to do the same job.
};

struct Standing {
    std::string name;
    bool isPeer = false;
    Sample median;
    double spread = 0;  ///< The interquartile range, as a share of the median.
    double ratio = 1;   ///< The first contender's value over this one's.
};

struct Comparison {
    std::string title;
    std::string unit;
    std::vector<Standing> standings;
};

struct SessionOptions {
    int rounds = 21;
    double secondsPerSample = 0.03;
    std::string titleFilter;
    std::vector<std::string> contenderFilters;  ///< If there are any, a contender's name must contain one.
};

/// What a suite of benchmarks is run with, and reports to.
class Session {
public:
    Session(SessionOptions options, std::function<void(const Comparison&)> report);

    const SessionOptions& Options() const { return options_; }
    double SecondsPerSample() const { return options_.secondsPerSample; }

    /// Whether --only leaves this title in. Ask before any costly set-up.
    bool Wants(const std::string& title) const { return title.find(options_.titleFilter) != std::string::npos; }

    /// `mostRounds` is for a figure that takes long to measure and hardly varies.
    void Compare(const std::string& title, const std::string& unit, std::vector<Contender> contenders,
                 int mostRounds = INT_MAX) const;

    /// Adds a comparison that another process made.
    void Report(const Comparison& comparison) const { report_(comparison); }

    /// Calls `work` again and again for one sample's time, and returns the median seconds that a call took.
    double TimeCalls(const std::function<void()>& work) const;

    /// A fact about the run, such as a peer's version or its absence.
    void Note(const std::string& text);
    const std::vector<std::string>& Notes() const { return notes_; }

private:
    SessionOptions options_;
    std::function<void(const Comparison&)> report_;
    std::vector<std::string> notes_;
};

double Quantile(std::vector<double> values, double fraction);

inline double Now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace cubegroup::bench
