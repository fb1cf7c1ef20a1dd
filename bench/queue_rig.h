// What every queue contender shares: the processes, the traffic, and the check that nothing was lost.
//
// Each contender runs as a kernel, so all have the same warm processes. A client keeps `depth` 64-byte requests in
// flight, and a request counts once its completion is seen.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "comparison.h"
#include "cubegroup/device/device.h"
#include "cubegroup/kernel.h"

namespace cubegroup::bench {

struct Topology {
    int aics = 2;
    int aivs = 10;
    int depth = 1;
    int merge = 1;
    bool busy = false;  ///< A process spins on every CPU.

    int Width() const { return detail::CeilDiv(aivs, aics); }
    int FirstClientOf(int server) const { return server * Width(); }
    int ClientsOf(int server) const { return std::min(Width(), aivs - FirstClientOf(server)); }
};

/// One run's parameters and results, in GM.
struct QueueRun {
    static constexpr size_t kLatencySamples = 128;

    struct alignas(64) Server {
        uint64_t checksum;
    };

    Topology topology;
    uint32_t requests;  ///< For each client.
    bool batchPolicy;   ///< For a peer: whether it runs under SCHED_BATCH once pinned.
    std::array<Server, kMaxAic> servers;
    std::array<std::array<float, kLatencySamples>, kMaxAiv> microseconds;
};

/// A client's loop. `post(n)` sends request n, and `await(n)` waits for its completion.
template <class Post, class Await>
void DriveClient(QueueRun& run, Post post, Await await) {
    const auto depth = static_cast<uint32_t>(run.topology.depth);
    const uint32_t requests = run.requests;
    const uint32_t stride = std::max<uint32_t>(requests / QueueRun::kLatencySamples, 2 * depth) | 1;
    auto& microseconds = run.microseconds.at(static_cast<size_t>(AscendC::GetBlockIdx()));
    uint32_t timed = 0;
    double sentAt = 0;
    for (uint32_t step = 0; step < requests + depth; ++step) {
        if (step >= depth) {
            await(step - depth);
            if (step - depth == timed) {
                microseconds[timed / stride % microseconds.size()] = static_cast<float>((Now() - sentAt) * 1e6);
                timed += stride;
            }
        }
        if (step < requests) {
            sentAt = step == timed ? Now() : sentAt;
            post(step);
        }
    }
}

/// In a peer's kernel: pins the core as cubegroup pins its own.
void PinLikeCubegroup(const QueueRun& run);

/// A contender named `name`. `launch(device, run)` makes one run, in which the servers add each request's number to
/// their checksum. A peer is given whichever scheduling policy serves it better.
Contender QueueContender(const std::string& name, const Topology& topology, double seconds, bool isPeer,
                         std::function<void(Device&, QueueRun*)> launch);

/// The contenders.
Contender CubegroupQueues(const Topology& topology, double seconds);
Contender RulelessQueues(const Topology& topology, double seconds, bool inlined);
Contender SpscPairs(const Topology& topology, double seconds);
Contender Pipes(const Topology& topology, double seconds);
Contender BoostMessageQueues(const Topology& topology, double seconds);
/// Null, with a note that says why, if iceoryx is missing or its daemon does not start.
std::optional<Contender> Iceoryx(Session& session, const Topology& topology);

}  // namespace cubegroup::bench
