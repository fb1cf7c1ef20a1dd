#include <sched.h>

#include "support/catch.h"
#include "support/groups.h"

namespace cubegroup::test {
namespace {

cpu_set_t OwnCpus() {
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof(cpus), &cpus);
    return cpus;
}

int OwnCpuCount() {
    const cpu_set_t cpus = OwnCpus();
    return CPU_COUNT(&cpus);
}

/// Confines this thread, and so the cores of a new Device, to its last two CPUs.
class TwoCpus {
public:
    TwoCpus() {
        cpu_set_t fewer = before_;
        for (size_t cpu = 0; CPU_COUNT(&fewer) > 2; ++cpu) {
            CPU_CLR(cpu, &fewer);
        }
        sched_setaffinity(0, sizeof(fewer), &fewer);
    }
    ~TwoCpus() { sched_setaffinity(0, sizeof(before_), &before_); }
    TwoCpus(const TwoCpus&) = delete;
    TwoCpus& operator=(const TwoCpus&) = delete;

private:
    cpu_set_t before_ = OwnCpus();
};

/// Each AIV notes how many CPUs it may use once it has a queue, and which it is on. The first `spinners` then compute
/// until they may use `allCpus`.
void NotePlacement(GM_ADDR workspace, CoreResult* results, int spinners, int allCpus) {
    Handle handle = MakeGroup(AscendC::KfcWorkspace(workspace));
    if ASCEND_IS_AIV {
        handle.AssignQueue(Self());
        results[Self()] = {{OwnCpuCount(), sched_getcpu()}};
        CleanLine(&results[Self()]);
        while (Self() < spinners && OwnCpuCount() < allCpus) {
        }
        results[Self()].values[2] = OwnCpuCount();
        CleanLine(&results[Self()]);
        Quit(handle);
    }
}

Buffer<CoreResult> Placements(Device& device, int spinners = 0) {
    auto results = device.Allocate<CoreResult>(4);
    const auto workspace = device.Allocate<uint8_t>(GroupAreaBytes(2, 4));
    device.Launch(NotePlacement, workspace.gm(), results.data(), spinners, OwnCpuCount());
    return results;
}

TEST_CASE("a server's clients share one of the inherited CPUs, unless pinning is off", "[group]") {
    const TwoCpus confined;
    const cpu_set_t allowed = OwnCpus();
    Device device = MakeDevice(2, 4, {.pin = true});
    // A launch in which one CPU's cores are late loses its pins, so this takes the first that keeps them.
    bool pinned = false;
    for (int launch = 0; launch < 1000 && !pinned; ++launch) {
        const Buffer<CoreResult> aivs = Placements(device);
        const auto cpu = [&](size_t aiv) { return aivs[aiv].values[1]; };
        pinned = cpu(0) == cpu(1) && cpu(2) == cpu(3) && (cpu(0) != cpu(2) || OwnCpuCount() == 1);
        for (const CoreResult& aiv : aivs) {
            pinned = pinned && aiv.values[0] == 1;
            REQUIRE(CPU_ISSET(static_cast<size_t>(aiv.values[1]), &allowed));
        }
    }
    CHECK(pinned);

    Device free = MakeDevice(2, 4, {.pin = false});
    for (const CoreResult& aiv : Placements(free)) {
        CHECK(aiv.values[0] == OwnCpuCount());
    }
}

TEST_CASE("pins are lifted when cores queue for one CPU and another is idle", "[group]") {
    const TwoCpus confined;
    Device device = MakeDevice(2, 4, {.pin = true});
    const Buffer<CoreResult> aivs = Placements(device, 2);
    CHECK(aivs[0].values[2] == OwnCpuCount());
    CHECK(aivs[1].values[2] == OwnCpuCount());
}

}  // namespace
}  // namespace cubegroup::test
