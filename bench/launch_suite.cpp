#include <sched.h>
#include <unistd.h>

#include <thread>

#include "process_usage.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

/// Two processes on one CPU hand it back and forth. Returns the seconds for one switch.
double TimeYieldSwitch(Device& pair) {
    constexpr int kYieldsEach = 10000;
    const double start = Now();
    pair.Launch(
        [](int cpu) {
            cpu_set_t one;
            CPU_ZERO(&one);
            CPU_SET(static_cast<size_t>(cpu), &one);
            sched_setaffinity(0, sizeof(one), &one);
            for (int turn = 0; turn < kYieldsEach; ++turn) {
                sched_yield();
            }
        },
        sched_getcpu());
    return (Now() - start) / (2 * kYieldsEach);
}

/// The CPU time of all this process's cores, in microseconds a second, from shortly after a launch.
double IdleCpuUse(Device& device, double seconds) {
    const auto used = [] {
        uint64_t nanoseconds = 0;
        for (const pid_t core : ChildrenOf(getpid())) {
            nanoseconds += CpuNanosecondsOf(core);
        }
        return static_cast<double>(nanoseconds);
    };
    device.Launch([] {});
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const double before = used();
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    return (used() - before) * 1e-3 / seconds;
}

}  // namespace

void RunLaunchSuite(Session& session) {
    Device device({.aic = 2, .aiv = 10});
    session.Compare("idle 2 + 10", "CPU us/s",
                    {{"all its cores", [&] { return Sample{IdleCpuUse(device, session.SecondsPerSample())}; }}});
    Device pair({.aic = 1, .aiv = 1});
    session.Compare("empty launch 2 + 10", "us",
                    {{"a warm Device", [&] { return Sample{1e6 * session.TimeCalls([&] { device.Launch([] {}); })}; }},
                     {"one switch by yield", [&] { return Sample{1e6 * TimeYieldSwitch(pair)}; }},
                     {"a new Device", [&] {
                          return Sample{1e6 * session.TimeCalls([] { Device({.aic = 2, .aiv = 10}).Launch([] {}); })};
                      }}});
}

}  // namespace cubegroup::bench
