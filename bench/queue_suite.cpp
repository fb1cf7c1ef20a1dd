#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include "ipc/process.h"
#include "job/job.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

/// Strangers that spin, one on each CPU.
class BusyProcesses {
public:
    BusyProcesses() {
        cpu_set_t allowed;
        sched_getaffinity(0, sizeof(allowed), &allowed);
        for (size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
            if (CPU_ISSET(cpu, &allowed)) {
                spinners_.push_back(forker_.Fork([cpu] { SpinOn(cpu); }));
            }
        }
    }

    ~BusyProcesses() {
        for (const pid_t spinner : spinners_) {
            if (detail::Kill(spinner)) {
                detail::Reap(spinner);
            }
        }
    }

    BusyProcesses(const BusyProcesses&) = delete;
    BusyProcesses& operator=(const BusyProcesses&) = delete;

private:
    [[noreturn]] static void SpinOn(size_t cpu) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        sched_setaffinity(0, sizeof(one), &one);
        while (true) {
            asm volatile("");
        }
    }

    detail::Forker forker_;
    std::vector<pid_t> spinners_;
};

}  // namespace

void CompareQueues(Session& session, const Topology& topology) {
    apps::CheckCoreCounts(topology.aics, topology.aivs);
    const std::string title = fmt::format(
        "queue {} + {}, {} in flight{}{}", topology.aics, topology.aivs, topology.depth,
        topology.merge > 1 ? fmt::format(", merging {}", topology.merge) : "", topology.busy ? ", busy" : "");
    if (!session.Wants(title)) {
        return;
    }
    const std::optional<BusyProcesses> strangers = topology.busy ? std::make_optional<BusyProcesses>() : std::nullopt;
    const double seconds = session.SecondsPerSample();
    Topology plain = topology;
    plain.merge = 1;
    std::vector<Contender> contenders{CubegroupQueues(topology, seconds)};
    if (topology.merge > 1) {
        contenders.push_back(CubegroupQueues(plain, seconds));
        contenders.push_back(SpscPairs(plain, seconds));
    } else {
        if (!topology.busy) {
            contenders.push_back(RulelessQueues(plain, seconds, false));
            contenders.push_back(RulelessQueues(plain, seconds, true));
        }
        for (const auto make : {SpscPairs, Pipes, BoostMessageQueues}) {
            contenders.push_back(make(plain, seconds));
        }
        if (std::optional<Contender> iceoryx = Iceoryx(session, plain)) {
            contenders.push_back(*std::move(iceoryx));
        }
    }
    session.Compare(title, "k requests/s", contenders);
}

void RunQueueSuite(Session& session) {
    for (const bool busy : {false, true}) {
        for (const auto& [aics, aivs] : {std::pair{1, 1}, {2, 10}, {24, 48}}) {
            for (const int depth : {1, 4}) {
                CompareQueues(session, {.aics = aics, .aivs = aivs, .depth = depth, .busy = busy});
                if (aivs > aics && !busy) {
                    CompareQueues(session, {.aics = aics, .aivs = aivs, .depth = depth, .merge = aivs / aics});
                }
            }
        }
    }
}

}  // namespace cubegroup::bench
