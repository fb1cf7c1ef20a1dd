#include "device/supervisor.h"

#include <algorithm>

#include "base/names.h"
#include "device/core_positions.h"
#include "device/fault_report.h"
#include "device/lost_output.h"
#include "device/wait_chain.h"
#include "group/group_waits.h"
#include "report/corrupted_state.h"

namespace cubegroup::detail {
namespace {

constexpr std::chrono::nanoseconds kFirstInterval = std::chrono::milliseconds(1);
constexpr std::chrono::nanoseconds kLongestInterval = std::chrono::milliseconds(16);
/// Enough for a lock that the host holds nine tenths of the time.
constexpr int kMostRestarts = 128;

}  // namespace

Supervisor::Supervisor(const Settings& settings, const RunningLaunch& launch, Waiter& waiter)
    : settings_(settings),
      launch_(launch),
      control_(launch.Control()),
      waiter_(waiter),
      stallWatch_(settings, launch) {}

std::optional<Report> Supervisor::Watch() {
    const std::atomic<uint32_t>& bell = control_.records.bell;
    auto lastLook = start_;
    for (std::chrono::nanoseconds interval = kFirstInterval;; interval = std::min(2 * interval, kLongestInterval)) {
        const uint32_t rings = bell.load(std::memory_order_acquire);
        if (launch_.HasEnded()) {
            ForwardBrokenPipeOnce();
            return std::nullopt;
        }
        if (launch_.HasFault()) {
            return ReportFaults();
        }
        const bool rang = waiter_.Wait({&bell, Condition::Test::WordIsNot, rings}, {}, interval);
        const auto now = std::chrono::steady_clock::now();
        // A kernel that keeps writing over the bell must not put off every look.
        if (rang && now - lastLook < kLongestInterval) {
            continue;
        }
        lastLook = now;
        if (std::optional<Report> report = Inspect()) {
            return report;
        }
        if (interval == kLongestInterval) {
            RefreshWaits();
        }
    }
}

std::optional<Report> Supervisor::Inspect() {
    if (std::optional<Report> death = FindDeath()) {
        launch_.Settle();
        return WithConsequences(*std::move(death));
    }
    const Snapshot snapshot = launch_.TakeSnapshot();
    if (launch_.HasFault()) {
        return ReportFaults();  // The fault explains the waits.
    }
    if (std::optional<Report> report = FindEndlessWait(snapshot)) {
        return report;
    }
    if (std::all_of(launch_.slots.begin(), launch_.slots.end(), [this](int slot) { return launch_.IsIdle(slot); })) {
        RequireIntact(launch_.HasEnded(), "the count of running cores");
    }
    const double limit = settings_.timeoutSeconds;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    if (limit > 0 && elapsed.count() >= limit && !launch_.HasEnded()) {
        return ReportCorePositions(launch_, snapshot, rule::kTimeout,
                                   fmt::format("the launch did not end within {} s", limit));
    }
    ForwardBrokenPipeOnce();
    stallWatch_.Update(snapshot);
    Rebalance(snapshot);
    return std::nullopt;
}

std::optional<Report> Supervisor::FindDeath() {
    for (const int slot : launch_.slots) {
        const std::optional<std::string> cause = launch_.pool.CheckDeath(slot);
        if (control_.Record(slot).HasFault()) {
            continue;
        }
        if (!cause) {
            // A core with no process has left a fault, or it would have been reported or replaced below.
            RequireIntact(launch_.pool.Pid(slot) != 0, "a core's record of its fault");
            continue;
        }
        // A core that died between launches, or as it started, took nothing with it.
        if (control_.Progress(slot).begunLaunch.load(std::memory_order_acquire) != launch_.command.launch &&
            Restart(slot, *cause)) {
            continue;
        }
        return ReportSilentDeath(control_.records, slot, *cause);
    }
    return std::nullopt;
}

bool Supervisor::Restart(int slot, const std::string& cause) {
    int& restarts = restarts_.at(static_cast<size_t>(slot));
    if (restarts < kMostRestarts) {
        launch_.pool.Start(slot, ++restarts);
        launch_.pool.Send(slot);
        return true;
    }
    if (MeansInheritedLock(cause)) {
        throw ResourceError(
            fmt::format("cannot start {}: at each of {} forks, another thread held a lock of the allocator or the C "
                        "library",
                        ToString(CoreAt(slot)), kMostRestarts));
    }
    return false;
}

std::optional<Report> Supervisor::FindEndlessWait(const Snapshot& snapshot) {
    // A seeded run's report must not depend on when the supervisor looked, unless a core polls for ever.
    if (!settings_.scheduleSeed || snapshot.frozen || stallWatch_.SecondsWithoutProgress() > 1) {
        if (const std::optional<Report> broken = FindQueueFault(control_.groups, snapshot)) {
            // With the other cores at rest, the same proof also finds those that made the same mistake.
            return WithConsequences(FindQueueFault(control_.groups, launch_.Settle()).value_or(*broken));
        }
    }
    const auto isBlocked = [&](int slot) { return snapshot[slot].state == CoreState::Blocked; };
    if (!snapshot.frozen || std::none_of(launch_.slots.begin(), launch_.slots.end(), isBlocked)) {
        return std::nullopt;
    }
    // A core that died in its wait would look blocked.
    if (std::optional<Report> death = FindDeath()) {
        return WithConsequences(*std::move(death));
    }
    return WaitChain(control_, launch_.command.shape, snapshot).Deadlock();
}

Report Supervisor::ReportFaults() const {
    launch_.Settle();
    return WithConsequences(ReportRecordedFaults(control_.records, launch_.slots));
}

Report Supervisor::WithConsequences(Report report) const {
    if (report.cores.size() > 1) {
        const auto later = std::find_if(report.notes.begin(), report.notes.end(),
                                        [](const std::string& note) { return note.starts_with("later, "); });
        report.notes.insert(later, "the same on " + ListCores({report.cores.begin() + 1, report.cores.end()}));
    }
    const Snapshot snapshot = launch_.TakeSnapshot();
    for (const std::string& line : WaitChain(control_, launch_.command.shape, snapshot).Describe(report.cores)) {
        report.notes.push_back(line);
    }
    return report;
}

void Supervisor::Rebalance(const Snapshot& snapshot) const {
    std::vector<PlacementData::Occupant> occupants;
    for (const int slot : launch_.slots) {
        if (const pid_t pid = launch_.pool.Pid(slot); pid != 0) {
            occupants.push_back({slot, pid, snapshot[slot].state == CoreState::Running});
        }
    }
    control_.placement.LiftIfUnbalanced(launch_.pool.Cpus(), occupants);
}

// A sleeping core whose published wait was overwritten would seem to run for ever. This has it publish the wait again,
// and does nothing to a core that does run.
void Supervisor::RefreshWaits() const {
    for (const int slot : launch_.slots) {
        const std::optional<PublishedWait> wait = control_.waits.Read(slot);
        const std::atomic<const void*>& sleepsOn = control_.waits.sleepsOn.at(static_cast<size_t>(slot));
        if (!wait || sleepsOn.load(std::memory_order_relaxed) != wait->condition.word) {
            control_.waits.Interrupt(slot);
        }
    }
}

void Supervisor::ForwardBrokenPipeOnce() {
    forwardedBrokenPipe_ = forwardedBrokenPipe_ || ForwardBrokenPipe(launch_);
}

}  // namespace cubegroup::detail
