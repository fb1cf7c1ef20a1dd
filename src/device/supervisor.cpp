#include "device/supervisor.h"

#include <algorithm>
#include <cstdio>
#include <thread>

#include "base/names.h"
#include "device/crash_handlers.h"
#include "device/fault_report.h"
#include "device/wait_chain.h"
#include "group/group_waits.h"
#include "report/symbols.h"

namespace cubegroup::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds kFirstLook = 1ms;
constexpr std::chrono::nanoseconds kLongestLook = 16ms;

/// How long a failed launch may run on, so that like faults and the waits that follow can join the report.
constexpr auto kSettleTime = 100ms;
constexpr auto kStackAnswerTime = 200ms;

double SecondsSince(std::chrono::steady_clock::time_point then) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - then).count();
}

}  // namespace

Supervisor::Supervisor(const Settings& settings, CorePool& pool, Waiter& waiter, const LaunchCommand& command,
                       const std::vector<int>& slots)
    : settings_(settings), pool_(pool), control_(pool.Control()), waiter_(waiter), command_(command), slots_(slots) {}

std::optional<Report> Supervisor::Watch() {
    const std::atomic<uint32_t>& bell = control_.records.bell;
    for (std::chrono::nanoseconds patience = kFirstLook;; patience = std::min(2 * patience, kLongestLook)) {
        const uint32_t rings = bell.load(std::memory_order_acquire);
        if (control_.coresRunning.load(std::memory_order_acquire) == 0) {
            return std::nullopt;
        }
        for (size_t index = 0; control_.records.faults.load(std::memory_order_acquire) != 0 && index < slots_.size();
             ++index) {
            if (control_.Record(slots_[index]).fault.order.load(std::memory_order_acquire) != 0) {
                Settle();
                return WithConsequences(ReportRecordedFaults(control_.records, slots_));
            }
        }
        if (!waiter_.Wait({&bell, Condition::Test::WordIsNot, rings}, {}, patience)) {
            if (std::optional<Report> report = Inspect()) {
                return report;
            }
        }
    }
}

std::optional<Report> Supervisor::Inspect() {
    if (std::optional<Report> death = FindDeath()) {
        Settle();
        return WithConsequences(*std::move(death));
    }
    const Snapshot snapshot = TakeSnapshot();
    if (control_.records.faults.load(std::memory_order_acquire) != 0) {
        return std::nullopt;  // The fault explains the waits.
    }
    // A seeded run's report must not depend on when the supervisor looked, unless a core polls for ever.
    const bool judges = !settings_.scheduleSeed || snapshot.frozen || SecondsSince(lastMoved_) > 1;
    if (std::optional<Report> broken = judges ? FindQueueFault(control_.groups, snapshot) : std::nullopt) {
        // With the other cores at rest, the same proof also finds those that made the same mistake.
        return WithConsequences(FindQueueFault(control_.groups, Settle()).value_or(*broken));
    }
    const auto isBlocked = [&](int slot) { return snapshot[slot].state == CoreState::Blocked; };
    if (snapshot.frozen && std::any_of(slots_.begin(), slots_.end(), isBlocked)) {
        // A core that died in its wait would look blocked.
        std::optional<Report> death = FindDeath();
        return death ? WithConsequences(*std::move(death)) : WaitChain(control_, command_.shape, snapshot).Deadlock();
    }
    const double limit = settings_.timeoutSeconds;
    if (limit > 0 && SecondsSince(start_) >= limit && control_.coresRunning.load(std::memory_order_acquire) != 0) {
        return Whereabouts(rule::kTimeout, fmt::format("the launch did not end within {} s", limit), snapshot);
    }
    WarnIfStalled(snapshot);
    Rebalance(snapshot);
    return std::nullopt;
}

std::optional<Report> Supervisor::FindDeath() {
    for (const int slot : slots_) {
        const std::optional<std::string> cause = pool_.CheckDeath(slot);
        if (!cause || control_.Record(slot).fault.order.load(std::memory_order_acquire) != 0) {
            continue;
        }
        // A core that died between launches took nothing with it. It gets one new process.
        if (control_.Channel(slot).begunLaunch.load(std::memory_order_acquire) != command_.launch &&
            std::find(restarted_.begin(), restarted_.end(), slot) == restarted_.end()) {
            restarted_.push_back(slot);
            pool_.Start(slot);
            pool_.Send(slot, command_);
            continue;
        }
        return ReportSilentDeath(control_.records, slot, *cause);
    }
    return std::nullopt;
}

// The proof is a double collect. A core in a published wait writes nothing, so if every core was in the same wait
// before and after its condition tested false, then no condition can ever become true.
Snapshot Supervisor::TakeSnapshot() {
    Snapshot snapshot;
    snapshot.launched = slots_;
    for (const int slot : slots_) {
        CoreStatus& status = snapshot.cores.at(static_cast<size_t>(slot));
        const CoreChannel& channel = control_.Channel(slot);
        const bool begun = channel.begunLaunch.load(std::memory_order_acquire) == command_.launch;
        const std::optional<PublishedWait> wait = begun ? control_.waits.Read(slot) : std::nullopt;
        if (pool_.Pid(slot) == 0 || control_.Record(slot).fault.order.load(std::memory_order_acquire) != 0) {
            status.state = CoreState::Dead;
        } else if (channel.endedLaunch.load(std::memory_order_acquire) == command_.launch) {
            status.state = CoreState::Ended;
        } else {
            status = {wait ? CoreState::Blocked : CoreState::Running, wait.value_or(PublishedWait{})};
        }
    }
    for (const int slot : slots_) {
        CoreStatus& status = snapshot.cores.at(static_cast<size_t>(slot));
        if (status.state == CoreState::Blocked && status.wait.condition.Holds()) {
            status.state = CoreState::Running;
            // A kernel that changes the word with a store of its own wakes no one.
            control_.waits.Wake(slot, status.wait.condition.word);
        }
    }
    snapshot.frozen = true;
    for (const int slot : slots_) {
        CoreStatus& status = snapshot.cores.at(static_cast<size_t>(slot));
        if (status.state == CoreState::Blocked) {
            const std::optional<PublishedWait> again = control_.waits.Read(slot);
            status.state = again && again->sequence == status.wait.sequence ? CoreState::Blocked : CoreState::Running;
        }
        snapshot.frozen = snapshot.frozen && status.state != CoreState::Running;
    }
    return snapshot;
}

Snapshot Supervisor::Settle() {
    const Clock::time_point deadline = Clock::now() + kSettleTime;
    Snapshot snapshot = TakeSnapshot();
    for (; !snapshot.frozen && Clock::now() < deadline; snapshot = TakeSnapshot()) {
        std::this_thread::sleep_for(200us);
    }
    return snapshot;
}

Report Supervisor::WithConsequences(Report report) {
    if (report.cores.size() > 1) {
        const auto later = std::find_if(report.notes.begin(), report.notes.end(),
                                        [](const std::string& note) { return note.starts_with("later, "); });
        report.notes.insert(later, "the same on " + ListCores({report.cores.begin() + 1, report.cores.end()}));
    }
    const Snapshot snapshot = TakeSnapshot();
    for (const std::string& line : WaitChain(control_, command_.shape, snapshot).Describe(report.cores)) {
        report.notes.push_back(line);
    }
    return report;
}

void Supervisor::Rebalance(const Snapshot& snapshot) {
    std::vector<PlacementData::Occupant> occupants;
    for (const int slot : slots_) {
        if (pool_.Pid(slot) != 0) {
            occupants.push_back({slot, pool_.Pid(slot), snapshot[slot].state == CoreState::Running});
        }
    }
    const Clock::time_point now = Clock::now();
    if (control_.placement.LiftIfUnbalanced(occupants)) {
        liftedAfter_ = now - start_;
    }
}

void Supervisor::WarnIfStalled(const Snapshot& snapshot) {
    uint64_t progress = 0;
    bool working = false;
    for (const int slot : slots_) {
        const uint64_t count = control_.Record(slot).progress.load(std::memory_order_relaxed);
        progress += count;
        working = working || count % 2 != 0;
    }
    const double limit = settings_.stallWarningSeconds;
    if (stopped_ != 0 && !IsStopped(stopped_)) {
        stopped_ = 0;
        working = true;
    }
    if (progress != lastProgress_ || working || stopped_ != 0) {
        lastProgress_ = progress;
        lastMoved_ = Clock::now();
    } else if (!warned_ && limit > 0 && settings_.printReports && SecondsSince(lastMoved_) >= limit) {
        for (const int slot : slots_) {
            if (IsStopped(pool_.Pid(slot))) {
                stopped_ = pool_.Pid(slot);
                return;
            }
        }
        warned_ = true;
        Report report = Whereabouts(rule::kStalled, fmt::format("no core has made progress for {} s", limit), snapshot);
        report.severity = Severity::Warning;
        report.notes.emplace_back(
            "a loop of the kernel's own cannot be proved stuck; --timeout (CUBEGROUP_TIMEOUT) ends such a launch");
        std::fputs((ToString(report) + "\n").c_str(), stderr);
    }
}

Report Supervisor::Whereabouts(Rule rule, std::string message, const Snapshot& snapshot) {
    std::vector<std::pair<int, uint32_t>> asked;
    std::vector<CoreId> ended;
    for (const int slot : slots_) {
        if (snapshot[slot].state == CoreState::Running) {
            asked.emplace_back(slot, control_.Record(slot).stacksTaken.load(std::memory_order_acquire));
            kill(pool_.Pid(slot), kWhereSignal);
        } else if (snapshot[slot].state == CoreState::Ended) {
            ended.push_back(CoreAt(slot));
        }
    }
    Report report;
    report.rule = rule.name;
    report.message = std::move(message);
    std::vector<std::pair<std::string, std::vector<CoreId>>> places;
    const Clock::time_point deadline = Clock::now() + kStackAnswerTime;
    for (const auto& [slot, before] : asked) {
        const CoreRecord& record = control_.Record(slot);
        const Condition answered{&record.stacksTaken, Condition::Test::WordIsNot, before};
        while (!answered.Holds() && Clock::now() < deadline) {
            std::this_thread::sleep_for(200us);
        }
        Location at = answered.Holds() ? Resolve(record.stack).userLine : Location{};
        std::string place = IsStopped(pool_.Pid(slot)) ? "stopped" : "running";
        if (!at.file.empty()) {
            place += fmt::format(" at {}:{}", at.file, at.line);
        } else if (at = ToLocation(record.at); !at.file.empty()) {
            place += fmt::format(" at or after {}:{} (compile with -g for the exact line)", at.file, at.line);
        } else {
            place += " before any Ascend C call (compile with -g for the line)";
        }
        report.location = report.location.file.empty() ? at : report.location;
        report.cores.push_back(CoreAt(slot));
        const auto same =
            std::find_if(places.begin(), places.end(), [&](const auto& known) { return known.first == place; });
        (same != places.end() ? *same : places.emplace_back(place, std::vector<CoreId>{}))
            .second.push_back(CoreAt(slot));
    }
    for (const auto& [place, cores] : places) {
        report.details.push_back(fmt::format("{} {} {}", ListCores(cores), cores.size() == 1 ? "is" : "are", place));
    }
    for (const std::string& line : WaitChain(control_, command_.shape, snapshot).Describe()) {
        report.details.push_back(line);
    }
    if (!ended.empty()) {
        report.details.push_back(ListCores(ended) + (ended.size() == 1 ? " has" : " have") +
                                 " returned from the kernel");
    }
    return report;
}

}  // namespace cubegroup::detail
