// Groups whose work lies unevenly over the CPUs, with pinning and without.
#include <fmt/core.h>

#include <memory>

#include "suites.h"

namespace cubegroup::bench {
namespace {

struct Load {
    const char* name;
    int aics;
    int aivs;
    int computingAics;  ///< The first so many compute for each message.
    int computingAivs;
};

/// Some tens of microseconds of work. Each step waits for the last, so its speed hardly depends on a hyperthread.
void Compute() {
    uint64_t value = 3;
    for (int step = 0; step < 30'000; ++step) {
        value *= value;
        asm volatile("" : "+r"(value));
    }
}

template <class Matmul, class Message>
struct Computing {
    static void Init(Computing& /*self*/, Matmul& /*mm*/, GM_ADDR /*tiling*/) {}

    static void Call(Matmul& /*mm*/, Message* message, AscendC::CubeResGroupHandle<Message>& handle) {
        if (AscendC::GetBlockIdx() < message->value) {
            Compute();
        }
        handle.FreeMessage(message);
    }
};

void LoadKernel(Load load, int messages, GM_ADDR workspace) {
    AscendC::KfcWorkspace area(workspace);
    auto handle = AscendC::CreateCubeResGroup<0, int, Computing, CubeMsgBody>(
        area, 0, static_cast<uint8_t>(2 * load.aics), static_cast<uint8_t>(load.aivs), nullptr);
    if ASCEND_IS_AIV {
        const auto queue = static_cast<uint8_t>(AscendC::GetBlockIdx());
        handle.AssignQueue(queue);
        CubeMsgBody body{};
        body.head = {AscendC::CubeMsgState::VALID, queue};
        body.value = static_cast<uint32_t>(load.computingAics);
        for (int message = 0; message < messages; ++message) {
            if (queue < load.computingAivs) {
                Compute();
            }
            handle.Wait(handle.PostMessage(handle.AllocMessage(), body));
        }
        handle.SetQuit(handle.AllocMessage());
    }
}

Contender Launches(const Session& session, const Load& load, int messages, bool pin) {
    const auto device = std::make_shared<Device>(DeviceOptions{.aic = load.aics, .aiv = load.aivs, .pin = pin});
    const auto workspace =
        std::make_shared<Buffer<uint8_t>>(device->Allocate<uint8_t>(GroupAreaBytes(load.aics, load.aivs)));
    const auto launch = [=] {
        workspace->Zero();
        device->Launch(LoadKernel, load, messages, workspace->gm());
    };
    launch();
    return {pin ? "by default" : "with pinning off",
            [&session, launch] { return Sample{1 / session.TimeCalls(launch)}; }};
}

}  // namespace

void RunPinningSuite(Session& session) {
    for (const Load& load : {Load{"no work", 2, 10, 0, 0},
                             {"heavy AIVs", 2, 10, 0, 10},
                             {"5 heavy AIVs", 2, 10, 0, 5},
                             {"a heavy AIC", 2, 10, 1, 0},
                             {"heavy AIVs", 2, 3, 0, 3},
                             {"heavy AICs", 3, 9, 3, 0}}) {
        for (const int messages : {8, 200}) {
            const std::string title =
                fmt::format("pinning {} + {}, {}, {} each", load.aics, load.aivs, load.name, messages);
            if (session.Wants(title)) {
                session.Compare(title, "launches/s",
                                {Launches(session, load, messages, true), Launches(session, load, messages, false)});
            }
        }
    }
}

}  // namespace cubegroup::bench
