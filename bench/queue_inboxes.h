// The traffic of the peers in which each core has an inbox.
#pragma once

#include "queue_rig.h"

namespace cubegroup::bench {

struct Request {
    uint32_t number;
    uint32_t client;
    std::array<uint8_t, 56> payload;
};

inline int Self() {
    return static_cast<int>(AscendC::GetBlockIdx());
}

/// A server has one inbox for all its clients, and each client has one for completions. `Inboxes` has Send and Receive,
/// which returns how many of the items it took.
template <class Inboxes>
void RunOverInboxes(QueueRun& run, Inboxes& inboxes) {
    const Topology& topology = run.topology;
    PinLikeCubegroup(run);
    if ASCEND_IS_AIC {
        std::array<Request, 64> batch{};
        for (uint64_t left = uint64_t{run.requests} * static_cast<uint64_t>(topology.ClientsOf(Self())); left > 0;) {
            const size_t count = inboxes.Receive(Self(), batch.data(), batch.size());
            for (size_t index = 0; index < count; ++index, --left) {
                run.servers.at(static_cast<size_t>(Self())).checksum += batch[index].number;
                inboxes.Send(topology.aics + static_cast<int>(batch[index].client), batch[index].number);
            }
        }
        return;
    }
    const int self = Self();
    size_t completed = 0;
    DriveClient(
        run,
        [&](uint32_t number) {
            inboxes.Send(self / topology.Width(), Request{number, static_cast<uint32_t>(self), {}});
        },
        [&](uint32_t number) {
            std::array<uint32_t, 4> done{};
            completed += completed > number ? 0 : inboxes.Receive(topology.aics + self, done.data(), done.size());
        });
}

/// An object of the host's that was made before the cores were forked, so that each has a copy at the same address.
template <class T>
struct Inherited {
    T* object;
};

template <class Inboxes>
void LaunchOverInboxes(Device& device, QueueRun* run, Inboxes& inboxes) {
    device.Launch([](QueueRun* shared, Inherited<Inboxes> own) { RunOverInboxes(*shared, *own.object); }, run,
                  Inherited<Inboxes>{&inboxes});
}

}  // namespace cubegroup::bench
