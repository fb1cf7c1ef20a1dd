// iceoryx as a peer: an inbox is a topic, which its owner polls, yielding in between. On a busy machine, where that
// collapses, it blocks.
#include "queue_inboxes.h"

#ifdef CUBEGROUP_HAVE_ICEORYX
#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <cstring>
#include <iceoryx_hoofs/log/logmanager.hpp>
#include <iceoryx_posh/internal/runtime/posh_runtime_impl.hpp>
#include <iceoryx_posh/popo/untyped_publisher.hpp>
#include <iceoryx_posh/popo/untyped_subscriber.hpp>
#include <iceoryx_posh/popo/wait_set.hpp>
#include <memory>
#include <thread>

#include "child_program.h"

namespace cubegroup::bench {
namespace {

/// iceoryx's own runtime signs off when its process exits, which a core never does. This one does so when destroyed.
class Registration : public iox::runtime::PoshRuntimeImpl {
public:
    explicit Registration(const iox::RuntimeName_t& name) : PoshRuntimeImpl(&name) {
        static Registration* current = nullptr;
        current = this;
        // NOLINTNEXTLINE(performance-unnecessary-value-param): iceoryx's signature
        setRuntimeFactory([](iox::cxx::optional<const iox::RuntimeName_t*>) -> PoshRuntime& { return *current; });
    }
};

/// One core's connections, each made at its first use.
class IceoryxInboxes {
public:
    explicit IceoryxInboxes(bool blocks) : blocks_(blocks) {}

    template <class Item>
    void Send(int inbox, const Item& item) {
        iox::popo::UntypedPublisher& publisher = PublisherTo(inbox);
        const auto chunk = publisher.loan(sizeof(item));
        if (chunk.has_error()) {
            throw Error("iceoryx has no free chunk");
        }
        std::memcpy(chunk.value(), &item, sizeof(item));
        publisher.publish(chunk.value());
    }

    template <class Item>
    size_t Receive(int inbox, Item* items, size_t /*most*/) {
        if (!subscriber_) [[unlikely]] {
            Register();
            subscriber_ = std::make_unique<iox::popo::UntypedSubscriber>(Topic(inbox));
            waitSet_ = blocks_ ? std::make_unique<iox::popo::WaitSet<1>>() : nullptr;
            if (waitSet_ && waitSet_->attachState(*subscriber_, iox::popo::SubscriberState::HAS_DATA).has_error()) {
                throw Error("iceoryx cannot wait for an inbox");
            }
        }
        for (;; blocks_ ? static_cast<void>(waitSet_->wait()) : static_cast<void>(sched_yield())) {
            if (const auto chunk = subscriber_->take(); !chunk.has_error()) {
                std::memcpy(items, chunk.value(), sizeof(Item));
                subscriber_->release(chunk.value());
                return 1;
            }
        }
    }

    void SignOff() {
        publishers_ = {};
        waitSet_.reset();
        subscriber_.reset();
        registration_.reset();
    }

private:
    static iox::capro::ServiceDescription Topic(int inbox) {
        return {"cubegroup-bench", "inbox", {iox::cxx::TruncateToCapacity, std::to_string(inbox)}};
    }

    void Register() {
        if (!registration_) {
            iox::log::LogManager::GetLogManager().SetDefaultLogLevel(iox::log::LogLevel::kError,
                                                                     iox::log::LogLevelOutput::kHideLogLevel);
            registration_ = std::make_unique<Registration>(
                iox::RuntimeName_t(iox::cxx::TruncateToCapacity, fmt::format("cubegroup-bench-{}", getpid())));
        }
    }

    iox::popo::UntypedPublisher& PublisherTo(int inbox) {
        auto& publisher = publishers_.at(static_cast<size_t>(inbox));
        if (!publisher) [[unlikely]] {
            Register();
            publisher = std::make_unique<iox::popo::UntypedPublisher>(Topic(inbox));
            while (!publisher->hasSubscribers()) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
        }
        return *publisher;
    }

    bool blocks_;
    std::unique_ptr<Registration> registration_;
    std::unique_ptr<iox::popo::UntypedSubscriber> subscriber_;
    std::unique_ptr<iox::popo::WaitSet<1>> waitSet_;
    std::array<std::unique_ptr<iox::popo::UntypedPublisher>, kMaxAic + kMaxAiv> publishers_;
};

/// The daemon, and the cores that use it. A host can have only one daemon, so if another runs, this one ends at once
/// and no core connects.
class IceoryxNetwork {
public:
    explicit IceoryxNetwork(bool blocks)
        : daemon_(
              {"iox-roudi", "--monitoring-mode", "off", "--kill-delay", "1", "--config-file", WriteConfiguration()}),
          inboxes_(blocks) {}

    ~IceoryxNetwork() {
        try {
            if (device_ != nullptr) {
                device_->Launch([](Inherited<IceoryxInboxes> own) { own.object->SignOff(); },
                                Inherited<IceoryxInboxes>{&inboxes_});
            }
        } catch (const Error& error) {
            std::fprintf(stderr, "cubegroup-bench: the cores did not sign off from iceoryx: %s\n", error.what());
        }
    }

    IceoryxNetwork(const IceoryxNetwork&) = delete;
    IceoryxNetwork& operator=(const IceoryxNetwork&) = delete;

    /// Returns what went wrong, if the daemon does not start.
    std::optional<std::string> AwaitDaemon() {
        constexpr double kPatienceSeconds = 20;
        for (const double end = Now() + kPatienceSeconds;
             daemon_.Output().find("RouDi is ready") == std::string::npos;) {
            if (daemon_.HasEnded() || Now() > end) {
                return daemon_.Output();
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        folder_.reset();  // Now, so that an interrupted run leaves nothing.
        return std::nullopt;
    }

    /// `device` must outlive this object.
    void Launch(Device& device, QueueRun* run) {
        device_ = &device;
        LaunchOverInboxes(device, run, inboxes_);
    }

private:
    /// One pool of small chunks, in place of the default's 150 MB.
    std::string WriteConfiguration() {
        std::string path = folder_->NewPath("roudi.toml");
        apps::WriteWholeFile(path,
                             "[general]\nversion = 1\n[[segment]]\n[[segment.mempool]]\nsize = 64\ncount = 1024\n");
        return path;
    }

    std::optional<apps::ScratchFolder> folder_{std::in_place};
    ChildProgram daemon_;
    IceoryxInboxes inboxes_;
    Device* device_ = nullptr;
};

}  // namespace

std::optional<Contender> Iceoryx(Session& session, const Topology& topology) {
    if (topology.Width() * topology.depth > int{iox::MAX_SUBSCRIBER_QUEUE_CAPACITY}) {
        session.Note("iceoryx is left out, because its queues cannot hold so many requests");
        return std::nullopt;
    }
    auto network = std::make_shared<IceoryxNetwork>(topology.busy);
    if (const std::optional<std::string> output = network->AwaitDaemon()) {
        session.Note("iceoryx is left out, because iox-roudi did not start: " + output->substr(0, output->find('\n')));
        return std::nullopt;
    }
    return QueueContender("iceoryx", topology, session.SecondsPerSample(), true,
                          [network](Device& device, QueueRun* run) { network->Launch(device, run); });
}

}  // namespace cubegroup::bench

#else

std::optional<cubegroup::bench::Contender> cubegroup::bench::Iceoryx(Session& session, const Topology& /*topology*/) {
    session.Note("iceoryx is missing (iceoryx and libiceoryx-posh-dev)");
    return std::nullopt;
}

#endif
