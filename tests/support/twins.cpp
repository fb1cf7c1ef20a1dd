#include "support/twins.h"

#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <random>

#include "support/catch.h"

namespace cubegroup::test {
namespace {

enum class Hardship : uint8_t { None, SlowCallbacks, StoppedCore, OneCpu };

int gDawdlesLeft = 0;

/// Stops this process now, and lets it go on after several of the supervisor's looks.
void StopForAWhile() {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGCONT;
    timer_t timer{};
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    const itimerspec every{{0, 30'000'000}, {0, 30'000'000}};
    timer_settime(timer, 0, &every, nullptr);
    std::raise(SIGSTOP);
    timer_delete(timer);
}

void UnderHardship(TwinKernel kernel, GM_ADDR gm, bool faulty, Hardship hardship, int seed) {
    gDawdlesLeft = hardship == Hardship::SlowCallbacks ? 2 : 0;
    if (hardship == Hardship::StoppedCore && CoreOrdinal() == seed % (LaunchedAics() + LaunchedAivs())) {
        StopForAWhile();
    }
    std::mt19937 engine(static_cast<uint32_t>(seed * 1000 + CoreOrdinal()));
    usleep(seed == 0 ? 0 : static_cast<useconds_t>(engine() % 1500));
    kernel(gm, faulty);
}

DeviceOptions OptionsFor(const Verdict& verdict) {
    return verdict.strict ? DeviceOptions{.fatalWarnings = true} : DeviceOptions{};
}

/// Cores inherit the affinity of the thread that makes their Device.
Device MakeDeviceOnOneCpu(const Verdict& verdict) {
    cpu_set_t before;
    cpu_set_t one;
    sched_getaffinity(0, sizeof(before), &before);
    CPU_ZERO(&one);
    CPU_SET(static_cast<size_t>(sched_getcpu()), &one);
    sched_setaffinity(0, sizeof(one), &one);
    Device device = MakeDevice(verdict.aic, verdict.aiv, OptionsFor(verdict));
    sched_setaffinity(0, sizeof(before), &before);
    return device;
}

}  // namespace

void Dawdle() {
    if (gDawdlesLeft-- > 0) {
        usleep(15'000);
    }
}

void CheckTwins(TwinKernel kernel, const Verdict& verdict) {
    const auto run = [kernel](Device& device, bool faulty, Hardship hardship, int seed) {
        const auto gm = device.Allocate<uint8_t>(kTwinBytes);
        device.Launch(UnderHardship, kernel, gm.gm(), faulty, hardship, seed);
    };
    Device device = MakeDevice(verdict.aic, verdict.aiv, OptionsFor(verdict));
    for (int seed = 0; seed < Runs(kEmulated ? 1 : 3, 100); ++seed) {
        const Report report = FaultOf([&] { run(device, true, Hardship::None, seed); });
        const std::string text = ToString(report);
        INFO("seed " << seed << ": " << text);
        REQUIRE(report.rule == verdict.rule);
        REQUIRE_FALSE(report.cores.empty());
        REQUIRE_THAT(SourceAt(report.location), Says("// reported"));
        for (const std::string& phrase : verdict.phrases) {
            REQUIRE_THAT(text, Says(phrase));
        }
        REQUIRE_NOTHROW(run(device, false, Hardship::None, seed));
    }
    if (kEmulated) {
        return;
    }
    REQUIRE_NOTHROW(run(device, false, Hardship::SlowCallbacks, 0));
    REQUIRE_NOTHROW(run(device, false, Hardship::StoppedCore, static_cast<int>(verdict.rule.size())));
    Device cramped = MakeDeviceOnOneCpu(verdict);
    REQUIRE_NOTHROW(run(cramped, false, Hardship::OneCpu, 0));
}

}  // namespace cubegroup::test
