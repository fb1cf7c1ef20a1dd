// A launch's profile as tables for a terminal.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/names.h"
#include "profile/launch_profile.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kPathLinesInSummary = 6;

double PercentOf(double part, double whole) {
    return whole > 0 ? 100 * part / whole : 0;
}

class SummaryWriter {
public:
    explicit SummaryWriter(const LaunchProfile& profile) : profile_(profile) {}

    std::string Write() {
        WriteEstimate();
        WritePipes();
        WriteUse();
        WriteCriticalPath();
        WriteServers();
        WriteAdvice();
        return std::move(text_);
    }

private:
    template <class... Args>
    void Line(fmt::format_string<Args...> format, Args&&... args) {
        const std::string line = fmt::format(format, std::forward<Args>(args)...);
        text_ += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }

    double Us(Ticks ticks) const { return profile_.timing.Microseconds(ticks); }
    double Share(Ticks ticks) const { return PercentOf(Us(ticks), Us(profile_.estimate)); }
    static std::string Bytes(uint64_t bytes) { return HumanBytes(static_cast<double>(bytes)); }

    double Sum(uint64_t CoreCountsAndTimes::*count) const {
        uint64_t sum = 0;
        for (const CoreCountsAndTimes& core : profile_.cores) {
            sum += core.*count;
        }
        return static_cast<double>(sum);
    }

    void WriteEstimate() {
        std::vector<CoreId> cores;
        for (const CoreCountsAndTimes& core : profile_.cores) {
            cores.push_back(core.id);
        }
        Line("cubegroup: profile of launch {}: {}, on {}", profile_.number, profile_.kernel, ListCores(cores));
        Line("  Estimated time on {}: {:.2f} us, bound by {}", profile_.chip->socName, Us(profile_.estimate),
             ProfileNameOf(profile_.bound));
        for (const std::string& note : profile_.notes) {
            Line("  Note: {}", note);
        }
    }

    void WritePipes() {
        Line("\n  {:<12} {:>13} {:>11} {:>14} {:>14}", "Pipe", "Instructions", "Bytes", "Mean busy us", "Most busy us");
        for (const CoreKind kind : {CoreKind::Aic, CoreKind::Aiv}) {
            for (const Pipe pipe : kPipes) {
                WritePipe(kind, pipe);
            }
        }
    }

    void WritePipe(CoreKind kind, Pipe pipe) {
        PipeCounts total;
        Ticks most = 0;
        int cores = 0;
        for (const CoreCountsAndTimes& core : profile_.cores) {
            if (core.id.kind == kind) {
                total.instructions += core.pipes[pipe].instructions;
                total.bytes += core.pipes[pipe].bytes;
                total.busy += core.pipes[pipe].busy;
                most = std::max(most, core.pipes[pipe].busy);
                ++cores;
            }
        }
        if (total.instructions > 0) {
            Line("  {} {:<8} {:>13} {:>11} {:>14.2f} {:>14.2f}", kind == CoreKind::Aic ? "AIC" : "AIV",
                 ProfileNameOf(pipe), total.instructions, total.bytes > 0 ? Bytes(total.bytes) : "-",
                 Us(total.busy) / cores, Us(most));
        }
    }

    void WriteUse() {
        Line("");
        if (const double repeats = Sum(&CoreCountsAndTimes::repeats); repeats > 0) {
            Line("  Vector  {:.0f} repeats, {:.0f}% of lanes in use, {:.0f} repeats with a bank conflict", repeats,
                 PercentOf(Sum(&CoreCountsAndTimes::lanesUsed), Sum(&CoreCountsAndTimes::lanes)),
                 Sum(&CoreCountsAndTimes::conflictingRepeats));
        }
        if (const double padded = Sum(&CoreCountsAndTimes::paddedMultiplyAdds); padded > 0) {
            Line("  Cube    {:.0f} multiply-adds, of which {:.0f}% are padding", padded,
                 100 - PercentOf(Sum(&CoreCountsAndTimes::multiplyAdds), padded));
        }
        if (const GmTraffic& gm = profile_.gm; gm.readBytes + gm.writtenBytes > 0) {
            Line("  GM      {} read ({} from HBM), {} written; HBM is busy {:.0f}% of the time, and L2 {:.0f}%",
                 Bytes(gm.readBytes), Bytes(gm.hbmReadBytes), Bytes(gm.writtenBytes), Share(gm.hbmBusy),
                 Share(gm.l2Busy));
        }
        std::string peaks;
        for (const Store store : {Store::Ub, Store::L1, Store::L0a, Store::L0b, Store::L0c}) {
            uint32_t peak = 0;
            for (const CoreCountsAndTimes& core : profile_.cores) {
                peak = std::max(peak, core.peakBytes[store]);
            }
            if (peak > 0) {
                peaks += fmt::format("{}{} {} ({:.0f}%)", peaks.empty() ? "" : ", ", NameOf(store), Bytes(peak),
                                     PercentOf(peak, profile_.chip->capacities[store]));
            }
        }
        Line("  Peak    {}", peaks.empty() ? "no local memory in use" : peaks);
    }

    void WriteCriticalPath() {
        Line("\n  Critical path\n  {:>10} {:>6}  {:<8} {}", "us", "Share", "Pipe", "Call");
        const auto row = [this](Ticks time, const char* pipe, const std::string& call) {
            Line("  {:>10.2f} {:>5.0f}%  {:<8} {}", Us(time), Share(time), pipe, call);
        };
        const std::span<const PathLine> lines = profile_.criticalPath;
        Ticks rest = profile_.estimate - profile_.launchTime;
        for (const PathLine& line : lines.first(std::min(lines.size(), kPathLinesInSummary))) {
            row(line.time, ProfileNameOf(line.pipe), line.call + " " + line.Place());
            rest -= line.time;
        }
        if (lines.size() > kPathLinesInSummary) {
            row(rest, "", fmt::format("{} more", lines.size() - kPathLinesInSummary));
        }
        row(profile_.launchTime, "", "the launch itself");
    }

    void WriteServers() {
        if (profile_.servers.empty()) {
            return;
        }
        Line("\n  {:>5} {:>4} {:>9} {:>11} {:>11} {:>8}  {}", "Group", "AIC", "Messages", "Working us", "Starved us",
             "Ends at", "Starves most on");
        for (const ServerProfile& server : profile_.servers) {
            Line("  {:>5} {:>4} {:>9} {:>11.2f} {:>11.2f} {:>8.2f}  {}", server.group, server.aic, server.messages,
                 Us(server.working), Us(server.starved), Us(server.end),
                 server.starved > 0 ? fmt::format("queue {}", server.mostAwaitedQueue) : "");
        }
    }

    void WriteAdvice() {
        if (profile_.advice.empty()) {
            return;
        }
        Line("\n  Advice, with the most us that it would save");
        for (const ProfileAdvice& advice : profile_.advice) {
            Line("  {:>10.2f}  {}{}{} [{}]", Us(advice.saving), advice.place, advice.place.empty() ? "" : ": ",
                 advice.text, advice.name);
        }
    }

    const LaunchProfile& profile_;
    std::string text_;
};

}  // namespace

std::string Summarise(const LaunchProfile& profile) {
    return SummaryWriter(profile).Write();
}

}  // namespace cubegroup::detail
