// Other ways to send a 64-byte request between processes and learn that it is done.
#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <boost/interprocess/ipc/message_queue.hpp>
#include <boost/lockfree/spsc_queue.hpp>
#include <memory>

#include "queue_inboxes.h"

namespace cubegroup::bench {
namespace {

struct SpscPair {
    alignas(64) boost::lockfree::spsc_queue<Request, boost::lockfree::capacity<4>> requests;
    alignas(64) boost::lockfree::spsc_queue<uint32_t, boost::lockfree::capacity<4>> completions;
};

void ServeSpsc(QueueRun& run, SpscPair* pairs) {
    const int clients = run.topology.ClientsOf(Self());
    SpscPair* mine = pairs + run.topology.FirstClientOf(Self());
    uint64_t& checksum = run.servers.at(static_cast<size_t>(Self())).checksum;
    for (uint64_t left = uint64_t{run.requests} * static_cast<uint64_t>(clients); left > 0;) {
        const uint64_t before = left;
        for (int client = 0; client < clients; ++client) {
            for (Request request{}; mine[client].requests.pop(request); --left) {
                checksum += request.number;
                mine[client].completions.push(request.number);
            }
        }
        if (left == before) {
            sched_yield();
        }
    }
}

void SpscKernel(QueueRun* run, GM_ADDR memory) {
    auto* pairs = reinterpret_cast<SpscPair*>(memory);
    PinLikeCubegroup(*run);
    if ASCEND_IS_AIC {
        ServeSpsc(*run, pairs);
        return;
    }
    SpscPair& pair = pairs[Self()];
    DriveClient(
        *run,
        [&](uint32_t number) {
            pair.requests.push({number, 0, {}});
        },
        [&](uint32_t) {
            for (uint32_t done = 0; !pair.completions.pop(done);) {
                sched_yield();
            }
        });
}

class PipeInboxes {
public:
    explicit PipeInboxes(const Topology& topology) : host_(getpid()), count_(topology.aics + topology.aivs) {
        for (size_t inbox = 0; inbox < static_cast<size_t>(count_); ++inbox) {
            std::array<int, 2> ends{};
            if (pipe2(ends.data(), O_CLOEXEC) != 0) {
                throw ResourceError("cannot make a pipe");
            }
            close(ends[1]);
            hostFds_.at(inbox) = ends[0];
        }
    }
    ~PipeInboxes() { std::for_each_n(hostFds_.begin(), count_, close); }
    PipeInboxes(const PipeInboxes&) = delete;
    PipeInboxes& operator=(const PipeInboxes&) = delete;

    template <class Item>
    void Send(int inbox, const Item& item) {
        Check(write(Fd(inbox), &item, sizeof(item)));
    }

    template <class Item>
    size_t Receive(int inbox, Item* items, size_t most) {
        return Check(read(Fd(inbox), items, most * sizeof(Item))) / sizeof(Item);
    }

private:
    static size_t Check(ssize_t bytes) {
        if (bytes <= 0) {
            throw Error("a pipe failed");
        }
        return static_cast<size_t>(bytes);
    }

    /// A core closes the pipes that it inherits, so it opens the host's again.
    int Fd(int inbox) {
        int& fd = coreFds_.at(static_cast<size_t>(inbox));
        if (fd == 0) {
            fd = open(fmt::format("/proc/{}/fd/{}", host_, hostFds_.at(static_cast<size_t>(inbox))).c_str(),
                      O_RDWR | O_CLOEXEC);
        }
        return fd;
    }

    pid_t host_;
    int count_;
    std::array<int, kMaxAic + kMaxAiv> hostFds_{};
    std::array<int, kMaxAic + kMaxAiv> coreFds_{};
};

class MessageQueueInboxes {
public:
    explicit MessageQueueInboxes(const Topology& topology) {
        namespace ipc = boost::interprocess;
        const std::string name = fmt::format("cubegroup-bench-{}", getpid());
        for (int inbox = 0; inbox < topology.aics + topology.aivs; ++inbox) {
            const auto capacity = static_cast<size_t>(inbox < topology.aics ? 4 * topology.Width() : 4);
            queues_.push_back(std::make_unique<ipc::message_queue>(
                ipc::create_only, name.c_str(), capacity, inbox < topology.aics ? sizeof(Request) : sizeof(uint32_t)));
            ipc::message_queue::remove(name.c_str());  // The cores inherit the mapping.
        }
    }

    template <class Item>
    void Send(int inbox, const Item& item) {
        queues_[static_cast<size_t>(inbox)]->send(&item, sizeof(item), 0);
    }

    template <class Item>
    size_t Receive(int inbox, Item* items, size_t /*most*/) {
        size_t bytes = 0;
        unsigned priority = 0;
        queues_[static_cast<size_t>(inbox)]->receive(items, sizeof(Item), bytes, priority);
        return 1;
    }

private:
    std::vector<std::unique_ptr<boost::interprocess::message_queue>> queues_;
};

template <class Inboxes>
Contender InboxContender(const char* name, const Topology& topology, double seconds) {
    auto inboxes = std::make_shared<Inboxes>(topology);
    return QueueContender(name, topology, seconds, true,
                          [inboxes](Device& device, QueueRun* run) { LaunchOverInboxes(device, run, *inboxes); });
}

}  // namespace

Contender SpscPairs(const Topology& topology, double seconds) {
    return QueueContender("Boost.Lockfree spsc pairs", topology, seconds, true, [](Device& device, QueueRun* run) {
        const auto clients = static_cast<size_t>(run->topology.aivs);
        const auto memory = device.Allocate<uint8_t>(clients * sizeof(SpscPair));
        std::uninitialized_default_construct_n(reinterpret_cast<SpscPair*>(memory.gm()), clients);
        device.Launch(SpscKernel, run, memory.gm());
    });
}

Contender Pipes(const Topology& topology, double seconds) {
    return InboxContender<PipeInboxes>("pipes", topology, seconds);
}

Contender BoostMessageQueues(const Topology& topology, double seconds) {
    return InboxContender<MessageQueueInboxes>("Boost.Interprocess message_queue", topology, seconds);
}

}  // namespace cubegroup::bench
