// cubegroup's queues, and the same protocol with no rules checked, which shows what the rules cost.
#include "queue_rig.h"
#include "ruleless/calls.h"

namespace cubegroup::bench {
namespace {

using AscendC::CubeMsgState;

template <class Matmul, class Message>
struct Summing {
    static void Init(Summing& self, Matmul& /*mm*/, GM_ADDR run) {
        self.checksum =
            &reinterpret_cast<QueueRun*>(run)->servers.at(static_cast<size_t>(AscendC::GetBlockIdx())).checksum;
    }

    void Call(Matmul& /*mm*/, Message* message, AscendC::CubeResGroupHandle<Message>& handle) {
        *checksum += message->value;
        const uint8_t merged = message->skipCnt;
        handle.FreeMessage(message);
        if (merged > 0) {
            for (int next = 1; next <= merged; ++next) {
                handle.FreeMessage(message + next, CubeMsgState::FAKE);
            }
            handle.SetSkipMsg(merged);
        }
    }

    uint64_t* checksum;
};

void GroupKernel(QueueRun* run, GM_ADDR workspace) {
    const Topology topology = run->topology;
    AscendC::KfcWorkspace messages(workspace);
    auto handle = AscendC::CreateCubeResGroup<0, int, Summing, CubeMsgBody>(
        messages, 0, static_cast<uint8_t>(2 * topology.aics), static_cast<uint8_t>(topology.aivs),
        reinterpret_cast<uint8_t*>(run));
    if ASCEND_IS_AIC {
        return;
    }
    const auto queue = static_cast<int>(AscendC::GetBlockIdx());
    const int column = queue % topology.Width();
    const bool leads = column % topology.merge == 0;
    CubeMsgBody body{};
    body.head = {CubeMsgState::VALID, static_cast<uint8_t>(queue)};
    body.skipCnt =
        static_cast<uint8_t>(std::min(topology.merge, topology.ClientsOf(queue / topology.Width()) - column) - 1);
    std::array<uint16_t, 4> offsets{};
    handle.AssignQueue(static_cast<uint8_t>(queue));
    DriveClient(
        *run,
        [&](uint32_t request) {
            body.value = request;
            CubeMsgBody* entry = handle.AllocMessage();
            offsets[request % 4] = leads ? handle.PostMessage(entry, body) : handle.PostFakeMsg(entry);
        },
        [&](uint32_t request) { handle.Wait(offsets[request % 4]); });
    handle.SetQuit(handle.AllocMessage());
}

/// The same layout, order and wait function, with no bookkeeping at all.
template <class Steps>
void RulelessKernel(QueueRun* run, GM_ADDR workspace) {
    const Topology topology = run->topology;
    const int width = topology.Width();
    const auto self = static_cast<int>(AscendC::GetBlockIdx());
    const int server = ASCEND_IS_AIC ? self : self / width;
    const auto entryAt = [&](uint32_t request, int column) {
        return workspace +
               static_cast<size_t>((server * 4 + static_cast<int>(request % 4)) * width + column) * sizeof(CubeMsgBody);
    };
    PinLikeCubegroup(*run);
    if ASCEND_IS_AIC {
        for (uint32_t request = 0; request < run->requests; ++request) {
            for (int column = 0; column < topology.ClientsOf(server); ++column) {
                uint8_t* entry = entryAt(request, column);
                Steps::AwaitPost(entry);
                run->servers[static_cast<size_t>(server)].checksum +=
                    reinterpret_cast<const CubeMsgBody*>(entry)->value;
                Steps::Free(entry, detail::AivSlot(server * width + column));
            }
        }
        return;
    }
    const int column = self % width;
    CubeMsgBody body{};
    DriveClient(
        *run,
        [&](uint32_t request) {
            uint8_t* entry = entryAt(request, column);
            Steps::AwaitFree(entry);
            body.value = request;
            Steps::Post(entry, body, detail::AicSlot(server));
        },
        [&](uint32_t request) { Steps::AwaitFree(entryAt(request, column)); });
}

std::function<void(Device&, QueueRun*)> WithWorkspace(void (*kernel)(QueueRun*, GM_ADDR)) {
    return [kernel](Device& device, QueueRun* run) {
        const auto workspace = device.Allocate<uint8_t>(GroupAreaBytes(run->topology.aics, run->topology.aivs));
        device.Launch(kernel, run, workspace.gm());
    };
}

}  // namespace

Contender CubegroupQueues(const Topology& topology, double seconds) {
    return QueueContender(topology.merge > 1 ? "cubegroup, merged" : "cubegroup", topology, seconds, false,
                          WithWorkspace(GroupKernel));
}

Contender RulelessQueues(const Topology& topology, double seconds, bool inlined) {
    return QueueContender(inlined ? "no rules, inlined" : "no rules, in a shared library", topology, seconds, false,
                          WithWorkspace(inlined ? RulelessKernel<InlinedSteps> : RulelessKernel<CalledSteps>));
}

}  // namespace cubegroup::bench
