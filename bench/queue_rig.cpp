#include "queue_rig.h"

#include <sched.h>

#include <memory>

#include "core/core.h"
#include "ipc/placement.h"

namespace cubegroup::bench {
namespace {

class QueueRig {
public:
    QueueRig(const Topology& topology, double seconds, bool tryBothPolicies,
             std::function<void(Device&, QueueRun*)> launch)
        : device_({.aic = topology.aics, .aiv = topology.aivs}),
          run_(device_.Allocate<QueueRun>(1)),
          launch_(std::move(launch)),
          seconds_(seconds),
          tryBothPolicies_(tryBothPolicies) {
        run_[0].topology = topology;
        run_[0].batchPolicy = true;
    }

    Sample Next() {
        if (run_[0].requests == 0) {
            Calibrate();
        }
        return Measure();
    }

private:
    static constexpr uint32_t kFewestRequests = 8;

    /// Starts the cores, and finds the length of a run and the better policy.
    void Calibrate() {
        QueueRun& run = run_[0];
        run.requests = kFewestRequests;
        launch_(device_, &run);
        do {
            Measure();
        } while (lastSeconds_ < seconds_ / 2);
        if (tryBothPolicies_) {
            std::array<double, 2> best{};
            for (size_t trial = 0; trial < 6; ++trial) {
                run.batchPolicy = trial % 2 == 1;
                best.at(trial % 2) = std::max(best.at(trial % 2), Measure().value);
            }
            run.batchPolicy = best[1] > best[0];
        }
    }

    /// Each run sets the length of the next, so that one slow moment does not leave them all short.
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
        const double rate = static_cast<double>(run.requests) * topology.aivs / lastSeconds_;
        run.requests = std::max(kFewestRequests,
                                static_cast<uint32_t>(run.requests * std::clamp(seconds_ / lastSeconds_, 0.8, 2.0)));
        return {rate * 1e-3, Quantile(latencies, 0.5), Quantile(latencies, 0.99)};
    }

    Device device_;
    Buffer<QueueRun> run_;
    std::function<void(Device&, QueueRun*)> launch_;  ///< Ends before the Device, which what it holds may use.
    double seconds_;
    bool tryBothPolicies_;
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

Contender QueueContender(const std::string& name, const Topology& topology, double seconds, bool isPeer,
                         std::function<void(Device&, QueueRun*)> launch) {
    auto rig = std::make_shared<QueueRig>(topology, seconds, isPeer, std::move(launch));
    return {name, [rig] { return rig->Next(); }, isPeer};
}

}  // namespace cubegroup::bench
