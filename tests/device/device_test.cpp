#include <unistd.h>

#include <algorithm>
#include <set>
#include <thread>

#include "support/catch.h"
#include "support/devices.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

void RecordIdentity(CoreResult* results) {
    results[CoreOrdinal()] = {{getpid(), g_coreType, AscendC::GetBlockIdx(), AscendC::GetBlockNum(),
                               AscendC::GetSubBlockIdx(), AscendC::GetTaskRatio()}};
}

TEST_CASE("each core is a process of its own, named for it and kept across launches", "[device]") {
    Device device = MakeDevice(2, 10);
    const auto first = device.Allocate<CoreResult>(12);
    const auto second = device.Allocate<CoreResult>(12);
    device.Launch(RecordIdentity, first.data());
    device.Launch(RecordIdentity, second.data());
    std::set<int64_t> pids{getpid()};
    for (int core = 0; core < 12; ++core) {
        const int64_t* seen = first[static_cast<size_t>(core)].values;
        const bool isAic = core < 2;
        const int index = isAic ? core : core - 2;
        pids.insert(seen[0]);
        CHECK(second[static_cast<size_t>(core)].values[0] == seen[0]);
        CHECK(ReadFile("/proc/" + std::to_string(seen[0]) + "/comm") ==
              (isAic ? "aic" : "aiv") + std::to_string(index) + "\n");
        CHECK(std::vector(seen + 1, seen + 6) == std::vector<int64_t>{isAic ? AscendC::AIC : AscendC::AIV, index, 2,
                                                                      isAic ? 0 : index % 5, isAic ? 1 : 5});
    }
    CHECK(pids.size() == 13);
}

TEST_CASE("bad options are refused by name", "[device]") {
    CHECK_THROWS_WITH(Device({.aic = 0}), Says("1 to 64 AICs, not 0"));
    CHECK_THROWS_WITH(Device({.aiv = 129}), Says("1 to 128 AIVs, not 129"));
    CHECK_THROWS_WITH(Device({.timeoutSeconds = -1}), Says("time-out"));
    CHECK_THROWS_WITH(Device({.isa = "mmx"}), Says("portable"));
    CHECK_THROWS_WITH(Device({.aic = 1, .stopCore = CoreId{CoreKind::Aic, 1}}), Says("cannot stop AIC 1"));
}

TEST_CASE("a pointer outside GM is refused, and so is a kernel's call on the host", "[device]") {
    Device device = MakeDevice(1, 1);
    CoreResult onTheHost[2];
    CHECK_THROWS_WITH(device.Launch(RecordIdentity, onTheHost), Says("argument 1") && Says("not in this Device's GM"));
    CoreResult* freed = device.Allocate<CoreResult>(2).data();
    CHECK_THROWS_WITH(device.Launch(RecordIdentity, freed), Says("freed"));
    CHECK_THROWS_AS(AscendC::GetBlockIdx(), UsageError);
}

TEST_CASE("arguments arrive by value", "[device]") {
    struct Large {
        std::array<int32_t, 4000> numbers;
    } large{};
    large.numbers.back() = 17;
    Device device = MakeDevice(1, 1);
    const auto results = device.Allocate<CoreResult>(2);
    device.Launch(
        [](CoreResult* out, Large given, double scale) {
            out[CoreOrdinal()].values[0] = static_cast<int64_t>(++given.numbers.back() * scale);
        },
        results.data(), large, 0.5);
    CHECK(results[0].values[0] == 9);
    CHECK(results[1].values[0] == 9);
}

// A sanitizer has locks of its own, and a new core cannot try them all.
TEST_CASE("threads share a Device and have their own, and a Device outlives the thread that made it",
          "[device][unsanitized]") {
    std::optional<Device> shared;
    std::thread([&] {
        shared.emplace(MakeDevice(1, 2));
        shared->Launch([] {});
    }).join();
    std::array<int64_t, 4> totals{};
    std::vector<std::thread> threads;
    for (int64_t& total : totals) {
        threads.emplace_back([&] {
            Device own = MakeDevice(1, 2);
            for (int launch = 0; launch < 40; ++launch) {
                Device& device = launch % 2 == 0 ? own : *shared;
                const auto results = device.Allocate<CoreResult>(3);
                device.Launch([](CoreResult* out, int value) { out[CoreOrdinal()].values[0] = value; }, results.data(),
                              launch);
                total += results[0].values[0] + results[1].values[0] + results[2].values[0];
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    CHECK(std::count(totals.begin(), totals.end(), 3 * 39 * 40 / 2) == 4);
}

TEST_CASE("a fault on one Device leaves another's cores alone", "[device]") {
    Device healthy = MakeDevice(1, 1);
    const auto before = healthy.Allocate<CoreResult>(2);
    const auto after = healthy.Allocate<CoreResult>(2);
    healthy.Launch(RecordIdentity, before.data());
    {
        Device faulty = MakeDevice(1, 1);
        CHECK(FaultOf([&] { faulty.Launch([] { _exit(3); }); }).rule == "core-crashed");
    }
    healthy.Launch(RecordIdentity, after.data());
    CHECK(after[1].values[0] == before[1].values[0]);
}

TEST_CASE("idle cores sleep, and nothing is mapped from /dev/shm", "[device]") {
    Device device = MakeDevice(2, 4);
    device.Launch([] {});
    CHECK(Eventually([] {
        const std::vector<ProcessInfo> cores = ChildrenOf(getpid());
        return std::count_if(cores.begin(), cores.end(), [](const ProcessInfo& core) { return core.state == 'S'; }) ==
               6;
    }));
    const std::string maps = ReadFile("/proc/self/maps");
    CHECK_THAT(maps, Says("memfd:cubegroup-gm") && !Says("/dev/shm"));
}

}  // namespace
}  // namespace cubegroup::test
