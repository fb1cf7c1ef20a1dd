#include <unistd.h>

#include <atomic>
#include <thread>

#include "support/catch.h"
#include "support/groups.h"

namespace cubegroup::test {
namespace {

using GroupBarrier = AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE>;

/// AIV 0 will not post until AIV 1 arrives, which is after its own message is served.
void BarrierAgainstTheOrderOfService(GM_ADDR gm, bool faulty) {
    Handle handle = MakeGroup(gm);
    GroupBarrier barrier(gm + 4096, 1, 1);
    handle.AssignQueue(Self());
    if (Self() == (faulty ? 0 : 1)) {
        barrier.Wait(0);  // reported
        handle.Wait(Post(handle));
    } else {
        handle.Wait(Post(handle));
        barrier.Arrive(0);
    }
    Quit(handle);
}

/// Two groups put the same two AIVs in opposite orders, and each AIV waits before it posts to the other group.
void TwoGroupsInOppositeOrders(GM_ADDR gm, bool faulty) {
    Handle first = MakeGroup<1>(gm, {.firstAic = 0, .aics = 1});
    Handle second = MakeGroup<2>(gm + 4096, {.firstAic = 1, .aics = 1});
    if ASCEND_IS_AIC {
        return;
    }
    first.AssignQueue(Self());
    second.AssignQueue(1 - Self());
    const bool swaps = faulty && Self() == 0;
    for (Handle* handle : {swaps ? &second : &first, swaps ? &first : &second}) {
        handle->Wait(Post(*handle));  // reported
    }
    Quit(first);
    Quit(second);
}

void BarrierForFourWithTwoCores(GM_ADDR gm, bool faulty) {
    GroupBarrier barrier(gm, faulty ? 4 : 2, 2);
    barrier.Arrive(Self());
    barrier.Wait(Self());  // reported
}

void ArriverLeavesARoundEarly(GM_ADDR gm, bool faulty) {
    GroupBarrier barrier(gm, 4, 4);
    for (int round = 0; round < (faulty && Self() == 2 ? 2 : 3); ++round) {
        barrier.Arrive(Self());
        barrier.Wait(Self());  // reported
    }
}

TEST_CASE("a deadlock is proved, with its chain", "[device]") {
    CheckTwins(
        BarrierAgainstTheOrderOfService,
        {"deadlock",
         {"AIC 0 waits for entry 0 of queue 0 in group 1", "which AIV 0 must post", "AIV 0 waits at a GroupBarrier",
          "AIV 1 waits for AIC 0 to finish", "cannot reach queue 1 before queue 0"},
         1,
         2});
    CheckTwins(TwoGroupsInOppositeOrders,
               {"deadlock",
                {"AIC 0 waits for entry 0 of queue 0 in group 1", "AIV 0 waits for AIC 1 to finish",
                 "AIC 1 waits for entry 0 of queue 0 in group 2", "AIV 1 waits for AIC 0 to finish"},
                2,
                2});
    CheckTwins(BarrierForFourWithTwoCores,
               {"deadlock", {"2 of 4 arrivers arrived (AIV 0-1)", "arriver 2-3 never can"}, 1, 2});
    CheckTwins(ArriverLeavesARoundEarly, {"deadlock", {"round 3", "AIV 2 has returned from the kernel"}});
}

TEST_CASE("a loaded machine causes no report", "[device]") {
    std::atomic<bool> done = false;
    std::vector<std::thread> strangers;
    for (unsigned index = 0; index < std::min(8U, 2 * std::thread::hardware_concurrency()); ++index) {
        strangers.emplace_back([&done] {
            while (!done) {
            }
        });
    }
    Device device = MakeDevice(2, 10);
    const auto gm = device.Allocate<uint8_t>(kTwinBytes);
    LaunchSummary summary;
    CHECK_NOTHROW(summary = device.Launch(
                      [](GM_ADDR workspace) {
                          Handle handle = MakeGroup(workspace);
                          GroupBarrier barrier(workspace + 8192, 10, 10);
                          handle.AssignQueue(Self());
                          for (int round = 0; round < 300; ++round) {
                              handle.Wait(Post(handle));
                              barrier.Arrive(Self());
                              barrier.Wait(Self());
                          }
                          Quit(handle);
                      },
                      gm.gm()));
    done = true;
    for (std::thread& stranger : strangers) {
        stranger.join();
    }
    CHECK(summary.validMessages == 3000);
}

TEST_CASE("timeout says where each core is", "[device]") {
    Device device = MakeDevice(1, 3, {.timeoutSeconds = 0.3});
    const auto gm = device.Allocate<int32_t>(1024);
    const auto kernel = [](int32_t* flags) {
        Handle handle = MakeGroup(reinterpret_cast<uint8_t*>(flags + 256), {.queues = 2});
        if (ASCEND_IS_AIV && Self() < 2) {
            handle.AssignQueue(Self());
            // clang-format off
            while (Self() == 0 && TensorAt<int32_t>(flags).GetValue(0) == 0) { CleanLine(flags); }
            // clang-format on
            handle.Wait(Post(handle));
            Quit(handle);
        }
    };
    const Report report = FaultOf([&] { device.Launch(kernel, gm.data()); });
    CHECK(report.rule == "timeout");
    for (const char* phrase : {"within 0.3 s", "AIV 0 is running at", "AIV 1 waits for AIC 0", "AIV 2 has returned"}) {
        CHECK_THAT(ToString(report), Says(phrase));
    }
    Device patient = MakeDevice(1, 3);
    const auto set = patient.Allocate<int32_t>(1024);
    set[0] = 1;
    CHECK_NOTHROW(patient.Launch(kernel, set.data()));
}

}  // namespace
}  // namespace cubegroup::test
