#include "queue_rig.h"

#include <sched.h>

#include <memory>

#include "core/current_core.h"
#include "ipc/placement.h"

namespace cubegroup::bench {
namespace {

class QueueRig {
public:
    QueueRig(const Topology& topology, std::function<void(Device&, QueueRun*)> launch)
        : device_({.aic = topology.aics, .aiv = topology.aivs}),
          run_(device_.Allocate<QueueRun>(1)),
          launch_(std::move(launch)) {
        run_[0].topology = topology;
        run_[0].batchPolicy = true;
    }

    /// Finds the number of requests that takes about `seconds`, and the better policy.
    void Calibrate(double seconds, bool tryBothPolicies) {
        QueueRun& run = run_[0];
        run.requests = 8;
        launch_(device_, &run);  // Starts the cores.
        Measure();
        for (; lastSeconds_ < seconds / 4; Measure()) {
            run.requests *= 2;
        }
        run.requests = static_cast<uint32_t>(run.requests * seconds / lastSeconds_) + 8;
        if (tryBothPolicies) {
            std::array<double, 2> best{};
            for (size_t trial = 0; trial < 4; ++trial) {
                run.batchPolicy = trial % 2 == 1;
                best.at(trial % 2) = std::max(best.at(trial % 2), Measure().value);
            }
            run.batchPolicy = best[1] > best[0];
        }
    }

    Sample Measure() {
        QueueRun& run = run_[0];
        const Topology& topology = run.topology;
        run.servers = {};
        run.microseconds = {};
        const double start = Now();
        launch_(device_, &run);
        lastSeconds_ = Now() - start;

        const uint64_t eachClient = uint64_t{run.requests} * (run.requests - 1) / 2;
        for (int server = 0; server < topology.aics; ++server) {
            const auto senders = static_cast<uint64_t>(detail::CeilDiv(topology.ClientsOf(server), topology.merge));
            if (run.servers.at(static_cast<size_t>(server)).checksum != senders * eachClient) {
                throw Error("a queue lost or repeated a request");
            }
        }
        std::vector<double> latencies;
        for (const auto& client : run.microseconds) {
            std::copy_if(client.begin(), client.end(), std::back_inserter(latencies),
                         [](float value) { return value > 0; });
        }
        return {static_cast<double>(run.requests) * topology.aivs / lastSeconds_ * 1e-3, Quantile(latencies, 0.5),
                Quantile(latencies, 0.99)};
    }

private:
    Device device_;
    Buffer<QueueRun> run_;
    std::function<void(Device&, QueueRun*)> launch_;
    double lastSeconds_ = 0;
};

}  // namespace

void PinLikeCubegroup(const QueueRun& run) {
    const CoreId core = detail::gCore.id;
    const int server = core.kind == CoreKind::Aic ? core.index : core.index / run.topology.Width();
    detail::gPlacement->PinWithServer(detail::gCore.slot, server, run.topology.aics);
    const bool pinned = detail::gPlacement->pin.at(static_cast<size_t>(detail::gCore.slot)).load() != 0;
    const sched_param none{};
    sched_setscheduler(0, pinned && run.batchPolicy ? SCHED_BATCH : SCHED_OTHER, &none);
    // To the supervisor a peer's blocked core looks like a running one, so it never lifts these pins.
}

Contender QueueContender(const std::string& name, const Topology& topology, double seconds, bool tryBothPolicies,
                         std::function<void(Device&, QueueRun*)> launch) {
    auto rig = std::make_shared<QueueRig>(topology, std::move(launch));
    rig->Calibrate(seconds, tryBothPolicies);
    return {name, [rig] { return rig->Measure(); }};
}

}  // namespace cubegroup::bench
