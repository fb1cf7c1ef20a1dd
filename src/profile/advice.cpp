// What would make a launch faster, and by how much at most.
//
// A cause is worth the time that it has on the critical path. But a launch cannot end before its other pipes have done
// their work, so that limits each saving.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/names.h"
#include "profile/launch_profile.h"

namespace cubegroup::detail {
namespace {

/// Advice that saves less of the estimate than this is left out.
constexpr Ticks kLeastSavingPercent = 2;

/// The time on the critical path that has one cause.
class AvoidableTime {
public:
    void Add(const Operation& operation, Ticks time) {
        if (time > 0) {
            total_ += time;
            byOperation_.try_emplace(&operation, byOperation_.size(), 0).first->second.second += time;
        }
    }

    Ticks Total() const { return total_; }

    /// Null if there is none.
    const Operation* Worst() const {
        const auto worst =
            std::max_element(byOperation_.begin(), byOperation_.end(), [](const auto& one, const auto& two) {
                return std::pair(one.second.second, one.second.first) < std::pair(two.second.second, two.second.first);
            });
        return worst == byOperation_.end() ? nullptr : worst->first;
    }

private:
    Ticks total_ = 0;
    /// Each has its order of arrival, which breaks ties as addresses could not, and its time.
    std::map<const Operation*, std::pair<size_t, Ticks>> byOperation_;
};

class Adviser {
public:
    Adviser(const LaunchProfile& profile, const Replayed& replayed)
        : profile_(profile),
          replayed_(replayed),
          coreTime_(profile.estimate - profile.launchTime),
          onPath_(profile.cores.size()) {
        for (const PathStep& step : replayed.criticalPath) {
            onPath_[step.core] += step.length;
        }
    }

    std::vector<ProfileAdvice> Advise() {
        AdviseOnCalls();
        AdviseOnOverlap();
        AdviseOnCores();
        AdviseOnL2();
        AdviseOnServers();
        AdviseOnSplit();
        std::stable_sort(advice_.begin(), advice_.end(),
                         [](const ProfileAdvice& one, const ProfileAdvice& two) { return one.saving > two.saving; });
        return std::move(advice_);
    }

private:
    void Add(const char* name, Ticks saving, std::string text, std::string place = "") {
        if (100 * saving >= kLeastSavingPercent * profile_.estimate) {
            advice_.push_back({name, saving, std::move(place), std::move(text)});
        }
    }

    /// The busiest pipe of any core, but for `ignored`.
    Ticks MostBusy(std::optional<Pipe> ignored = {}) const {
        Ticks most = 0;
        for (const CoreCountsAndTimes& core : profile_.cores) {
            for (const Pipe pipe : kPipes) {
                most = std::max(most, pipe == ignored ? 0 : core.pipes[pipe].busy);
            }
        }
        return most;
    }

    Ticks SharedMemoryBusy() const { return std::max(profile_.gm.hbmBusy, profile_.gm.l2Busy); }

    void AddAvoidable(const char* name, const AvoidableTime& time, Ticks floor, const char* text) {
        if (const Operation* worst = time.Worst()) {
            Add(name, std::min(time.Total(), coreTime_ - std::max(floor, MostBusy(worst->pipe))), text,
                worst->file != nullptr ? ToString(SourceLine{worst->file, worst->line}) : "");
        }
    }

    void AdviseOnCalls() {
        AvoidableTime conflicts;
        AvoidableTime idleLanes;
        AvoidableTime shortCalls;
        AvoidableTime padding;
        AvoidableTime misalignment;
        AvoidableTime shortRows;
        AvoidableTime elements;
        AvoidableTime control;
        for (const PathStep& step : replayed_.criticalPath) {
            if (step.isIssue) {
                continue;
            }
            const Operation& operation = replayed_.cores[step.core].operations[step.operation];
            const Cost& cost = replayed_.cores[step.core].costs[step.operation];
            conflicts.Add(operation, cost.bankConflicts);
            misalignment.Add(operation, step.copy.misalignment);
            shortRows.Add(operation, step.copy.shortRows);
            if (operation.kind == Operation::Kind::Vector) {
                idleLanes.Add(operation, cost.padding);
                shortCalls.Add(operation, step.length - cost.occupancy + profile_.timing.vectorStart);
            } else if (operation.kind == Operation::Kind::Mmad) {
                padding.Add(operation, cost.padding);
            } else if (operation.kind == Operation::Kind::LocalElements) {
                elements.Add(operation, step.length);
            } else if (operation.kind == Operation::Kind::MatmulControl) {
                control.Add(operation, step.length);
            }
        }
        const Ticks shared = SharedMemoryBusy();
        AddAvoidable("bank-conflict", conflicts, shared,
                     "Operands meet in UB's banks. Shift one by 256 bytes, and keep block strides odd.");
        AddAvoidable("idle-lanes", idleLanes, shared, "Many lanes take no part. Put more elements in each repeat.");
        AddAvoidable("short-vector-calls", shortCalls, shared, "Vector calls are short. Give each more repeats.");
        AddAvoidable("cube-padding", padding, shared,
                     "The cube multiplies padding. Merge small products, or make M, N and K whole fractals.");
        AddAvoidable("gm-alignment", misalignment, 0,
                     "Rows in GM are not aligned. Make pitches and tiles multiples of 512 bytes.");
        AddAvoidable("small-transfer", shortRows, shared,
                     "Copies are small, or have short rows. Copy more at a time, in longer rows.");
        AddAvoidable("scalar-loop", elements, shared, "S works element by element. Use vector calls.");
        AddAvoidable("matmul-control", control, shared,
                     "S steers many small steps. Use larger base blocks, the MDL template or a constant tiling.");
    }

    /// Looks at the core with the most time on the critical path. Its pipes' times there follow one another.
    void AdviseOnOverlap() {
        const auto most = std::max_element(onPath_.begin(), onPath_.end());
        const CoreCountsAndTimes& core = profile_.cores[static_cast<size_t>(most - onPath_.begin())];
        const Pipe busiest = *std::max_element(kPipes.begin(), kPipes.end(), [&](Pipe one, Pipe two) {
            return core.pipes[one].busy < core.pipes[two].busy;
        });
        const Ticks busy = core.pipes[busiest].busy;
        Add("overlap", std::min(*most - busy, coreTime_ - SharedMemoryBusy()),
            fmt::format("The pipes of {} wait for each other: the busiest, {}, works {}% of the time. Use two buffers "
                        "and several tiles, and wait later.",
                        ToString(core.id), ProfileNameOf(busiest), 100 * busy / std::max<Ticks>(coreTime_, 1)));
    }

    /// Compares the busiest core with an even share among all the chip's cores of its kind.
    void AdviseOnCores() {
        if (!profile_.servers.empty()) {
            return;
        }
        const auto busyOf = [this](const CoreCountsAndTimes& core) { return core.pipes[profile_.bound].busy; };
        const CoreCountsAndTimes& busiest =
            *std::max_element(profile_.cores.begin(), profile_.cores.end(),
                              [&](const auto& one, const auto& two) { return busyOf(one) < busyOf(two); });
        Ticks total = 0;
        int used = 0;
        for (const CoreCountsAndTimes& core : profile_.cores) {
            total += core.id.kind == busiest.id.kind ? busyOf(core) : 0;
            used += core.id.kind == busiest.id.kind ? 1 : 0;
        }
        const bool isAic = busiest.id.kind == CoreKind::Aic;
        const int onChip = isAic ? profile_.chip->cores.aics : profile_.chip->cores.aivs;
        const Ticks most = coreTime_ - SharedMemoryBusy();
        const Ticks mean = total / used;
        Add("balance", std::min(busyOf(busiest) - mean, most),
            fmt::format("{} has more work than the others. Share it evenly.", ToString(busiest.id)));
        if (used < onChip) {
            Add("more-cores", std::min(mean - total / onChip, most) - (onChip - used) * profile_.timing.launchPerCore,
                fmt::format("The launch uses {} of the chip's {} {}. Use more blocks.", used, onChip,
                            isAic ? "AICs" : "AIVs"));
        }
    }

    void AdviseOnL2() {
        const GmTraffic& gm = profile_.gm;
        const ChipTiming& timing = profile_.timing;
        const Ticks most = coreTime_ - std::max(MostBusy(profile_.bound), gm.l2Busy);
        // Work that HBM is spared shortens the launch only as far as HBM sets its length.
        const auto saving = [&](Ticks ofHbm) { return std::min(ofHbm - (coreTime_ - gm.hbmBusy) / 2, most); };
        Add("l2-reuse", saving(TicksFor(gm.hbmRereadBytes, timing.hbmRate)),
            fmt::format("HBM gives {} again that L2 has dropped. Work on a part that fits in L2 at a time.",
                        HumanBytes(static_cast<double>(gm.hbmRereadBytes))));
        Add("l2-hint", saving(TicksFor(gm.writtenBackBytes, timing.hbmRate) * timing.writeBackPercent / 100),
            "Reads push results out of L2. Give inputs that are read once SetL2CacheHint(CACHE_MODE_DISABLE).");
    }

    /// The one with the most time on the critical path, or else the one that is held up most. Null if there is none.
    const ServerProfile* CriticalServer() const {
        const auto weightOf = [this](const ServerProfile& server) {
            return std::pair(onPath_.at(static_cast<size_t>(server.aic)), server.heldUp);
        };
        const auto most =
            std::max_element(profile_.servers.begin(), profile_.servers.end(),
                             [&](const auto& one, const auto& two) { return weightOf(one) < weightOf(two); });
        return most == profile_.servers.end() ? nullptr : &*most;
    }

    void AdviseOnServers() {
        const ServerProfile* critical = CriticalServer();
        if (critical == nullptr) {
            return;
        }
        Add("service-order", critical->heldUp,
            fmt::format("AIC {} waits for queue {} while other queues have messages. Post at an even pace, or let "
                        "that queue quit or post FAKE.",
                        critical->aic, critical->mostAwaitedQueue));
        Ticks total = 0;
        int servers = 0;
        for (const ServerProfile& server : profile_.servers) {
            total += server.group == critical->group ? server.working : 0;
            servers += server.group == critical->group ? 1 : 0;
        }
        Add("uneven-queues", critical->working - total / servers,
            fmt::format("AIC {} has more work than the other AICs of group {}. Spread the messages over the queues.",
                        critical->aic, critical->group));
    }

    /// Tries an AIC of each other group in the critical server's group, with the work shared evenly.
    void AdviseOnSplit() {
        struct Load {
            Ticks working = 0;
            int servers = 0;
        };
        std::map<int, Load> loads;
        for (const ServerProfile& server : profile_.servers) {
            loads[server.group].working += server.working;
            ++loads[server.group].servers;
        }
        const ServerProfile* critical = CriticalServer();
        for (const auto& [group, donor] : loads) {
            const Load& needy = loads.at(critical->group);
            if (group != critical->group && donor.servers > 1) {
                const Ticks after = std::max(needy.working / (needy.servers + 1), donor.working / (donor.servers - 1));
                Add("split", needy.working / needy.servers - after,
                    fmt::format("Group {} sets the time, and group {} has time to spare. Move an AIC to group {}.",
                                critical->group, group, critical->group));
            }
        }
    }

    const LaunchProfile& profile_;
    const Replayed& replayed_;
    Ticks coreTime_;
    std::vector<Ticks> onPath_;  ///< Each core's time on the critical path. The AICs come first.
    std::vector<ProfileAdvice> advice_;
};

}  // namespace

std::vector<ProfileAdvice> Advise(const LaunchProfile& profile, const Replayed& replayed) {
    return Adviser(profile, replayed).Advise();
}

}  // namespace cubegroup::detail
