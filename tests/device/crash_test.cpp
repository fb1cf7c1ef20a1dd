// This file is compiled with -O2 -g.
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <random>
#include <thread>

#include "support/catch.h"
#include "support/groups.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

__attribute__((noinline, no_sanitize("address", "undefined"))) void StoreThrough(volatile int* pointer) {
    *pointer = 1;  // reported
}

/// AIC 1's callback calls `mistake` just before it would free its client's entry.
template <void (*kMistake)(bool)>
void BeforeSignalling(GM_ADDR gm, bool faulty) {
    const Serve serve = [](CubeMsgBody* message, Handle& handle, bool isFaulty) {
        kMistake(isFaulty && Self() == 1);
        handle.FreeMessage(message);
    };
    Handle handle = MakeGroup(gm, {.serve = serve, .faulty = faulty});
    handle.AssignQueue(Self());
    handle.Wait(Post(handle));
    Quit(handle);
}

void WildStore(bool faulty) {
    int own = 0;
    StoreThrough(faulty ? reinterpret_cast<int*>(64) : &own);
}
void Throw(bool faulty) {
    if (faulty) {
        throw std::out_of_range("no such expert");  // reported
    }
}
void Abort(bool faulty) {
    if (faulty) {
        std::abort();  // reported
    }
}
void Exit(bool faulty) {
    if (faulty) {
        std::exit(0);  // reported, NOLINT(concurrency-mt-unsafe)
    }
}

TEST_CASE("a crash comes first, with its line, and the waits that follow are notes", "[device]") {
    CheckTwins(BeforeSignalling<WildStore>,
               {"core-crashed",
                {"AIC 1 crashed with SIGSEGV", "at address 0x40", "StoreThrough", "note: AIV 2 waits for AIC 1"}});
    CheckTwins(BeforeSignalling<Throw>, {"core-crashed", {"AIC 1 threw std::out_of_range: no such expert"}});
    CheckTwins(BeforeSignalling<Abort>, {"core-crashed", {"AIC 1 died of SIGABRT"}});
    CheckTwins(BeforeSignalling<Exit>, {"core-crashed", {"AIC 1 called exit(0)"}});
}

// NOLINTNEXTLINE(misc-no-recursion): that is the fault
[[gnu::noinline]] int Descend(volatile int* above, int levels) {
    volatile int frame[256] = {*above};
    return levels == 0 ? 0 : Descend(frame, levels - 1) + frame[0];
}

TEST_CASE("a stack overflow is reported like any crash", "[device]") {
    Device device = MakeDevice(1, 1);
    const auto kernel = [](int levels) { Descend(&levels, ASCEND_IS_AIV ? levels : 0); };
    const std::string text = ToString(FaultOf([&] { device.Launch(kernel, 1 << 30); }));
    CHECK_THAT(text, Says("AIV 0 crashed with SIGSEGV"));
    CHECK_THAT(text, Says("Descend"));
    CHECK_THAT(text, Says("8 MiB"));
    CHECK_NOTHROW(device.Launch(kernel, 1000));
}

TEST_CASE("like crashes on many cores are one report", "[device]") {
    Device device = MakeDevice(1, 8);
    const Report report = FaultOf([&] { device.Launch([] { WildStore(ASCEND_IS_AIV); }); });
    CHECK(report.cores.size() == 8);
    CHECK_THAT(ToString(report), Says("the same on AIV 1-7"));
}

TEST_CASE("after a fault no core is left, and the buffers keep their contents", "[device]") {
    Device device = MakeDevice(2, 2);
    const auto results = device.Allocate<CoreResult>(4);
    results[0].values[7] = 42;
    const auto kernel = [](CoreResult* out, bool faulty) {
        if (faulty && CoreOrdinal() == 3) {
            std::raise(SIGKILL);
        }
        out[CoreOrdinal()].values[0] = faulty ? 0 : 1;
    };
    const Report report = FaultOf([&] { device.Launch(kernel, results.data(), true); });
    CHECK(report.rule == "core-crashed");
    CHECK(report.cores == std::vector{CoreId{CoreKind::Aiv, 1}});
    CHECK_THAT(report.message, Says("SIGKILL"));
    CHECK(ChildrenOf(getpid()).empty());
    device.Launch(kernel, results.data(), false);
    CHECK(std::all_of(results.begin(), results.end(), [](const CoreResult& result) { return result.values[0] == 1; }));
    CHECK(results[0].values[7] == 42);
}

template <class Matmul, class Message>
struct Adding {
    static void Init(Adding& self, Matmul& /*mm*/, GM_ADDR results) {
        self.sum = reinterpret_cast<CoreResult*>(results)[Self()].values;
    }
    void Call(Matmul& /*mm*/, Message* message, Handle& handle) {
        *sum += message->head.aivID;
        handle.FreeMessage(message);
    }
    int64_t* sum;
};

void BusyGroup(GM_ADDR gm, GM_ADDR results) {
    AscendC::KfcWorkspace workspace(gm);
    Handle handle = AscendC::CreateCubeResGroup<0, int, Adding, CubeMsgBody>(workspace, 0, 4, 4, results);
    AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE> barrier(gm + 4096, 4, 4);
    handle.AssignQueue(Self());
    for (int round = 0; round < 200; ++round) {
        Post(handle);
        barrier.Arrive(Self());
        barrier.Wait(Self());
    }
    Quit(handle);
}

size_t CountOpenFiles() {
    return static_cast<size_t>(std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
}

TEST_CASE("killing a random core at a random moment leaves no hang, leak or wrong result", "[device][long]") {
    const size_t filesBefore = CountOpenFiles();
    {
        Device device = MakeDevice(2, 4);
        const auto gm = device.Allocate<uint8_t>(kTwinBytes);
        const auto sums = device.Allocate<CoreResult>(2);
        const auto launchIsRight = [&] {
            gm.Zero();
            sums.Zero();
            device.Launch(BusyGroup, gm.gm(), sums.gm());
            return sums[0].values[0] == 200 && sums[1].values[0] == 1000;
        };
        REQUIRE(launchIsRight());
        std::mt19937 engine(7);
        int faults = 0;
        for (int kills = 0; kills < Runs(100, 1000); ++kills) {
            const std::vector<ProcessInfo> cores = ChildrenOf(getpid());
            REQUIRE(cores.size() == 6);
            const pid_t victim = cores[engine() % cores.size()].pid;
            std::thread killer([victim, delay = static_cast<useconds_t>(engine() % 3000)] {
                usleep(delay);
                kill(victim, SIGKILL);
            });
            try {
                const bool right = launchIsRight();
                CHECK(right);
            } catch (const KernelFault& fault) {
                CHECK(fault.GetReport().rule == "core-crashed");
                ++faults;
            }
            killer.join();
            REQUIRE(Eventually([victim] { return !IsAlive(victim); }));
            REQUIRE(launchIsRight());
        }
        CHECK(faults > 0);
    }
    CHECK(ChildrenOf(getpid()).empty());
    CHECK(CountOpenFiles() == filesBefore);
}

}  // namespace
}  // namespace cubegroup::test
