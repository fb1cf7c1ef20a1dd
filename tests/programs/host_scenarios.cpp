// Host programs whose whole process is under test: its output, its status, its limits and its death.
// The first argument names the scenario. Compiled without debug information.
#include <cxxabi.h>
#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <cstdio>
#include <future>
#include <iostream>
#include <map>
#include <string>
#include <thread>

#include "cubegroup/device/device.h"
#include "cubegroup/kernel.h"

namespace {

using cubegroup::Device;

void PrintCounts(const char* /*argument*/) {
    Device device;
    device.Launch([] {});
    std::printf("%d + %d\n", device.AicCount(), device.AivCount());
}

void PollForEver(const char* /*argument*/) {
    Device device;
    const auto flag = device.Allocate<int>(1);
    device.Launch(
        [](int* never) {
            std::puts("polling");
            while (AscendC::ReadGmByPassDCache(never) == 0) {
            }
        },
        flag.data());
}

void PrintInPieces(const char* /*argument*/) {
    std::printf("before\n");
    Device device({.aic = 2, .aiv = 6});
    for (int launch = 0; launch < 2; ++launch) {
        device.Launch([] {
            for (int line = 0; line < 50; ++line) {
                std::printf("%s ", ASCEND_IS_AIC ? "aic" : "aiv");
                std::fflush(stdout);
                sched_yield();
                std::cout << AscendC::GetBlockIdx() << " line " << line << (line < 49 ? "\n" : "");
            }
        });
        std::cout << "after\n";
    }
}

void PrintManyLines(const char* count) {
    Device({.aic = 1, .aiv = 1})
        .Launch(
            [](long lines) {
                for (long line = 0; line < lines && ASCEND_IS_AIV; ++line) {
                    std::printf("line %ld\n", line);
                }
            },
            std::stol(count));
}

void FailAnAssertion(const char* /*argument*/) {
    Device({.aic = 1, .aiv = 1}).Launch([] { assert(ASCEND_IS_AIC); });
}

void BecomeOrdinaryUser() {
    constexpr uid_t kUnusedId = 61'234;
    if (geteuid() == 0 &&
        (setresgid(kUnusedId, kUnusedId, kUnusedId) != 0 || setresuid(kUnusedId, kUnusedId, kUnusedId) != 0)) {
        throw cubegroup::Error("cannot stop being root");
    }
}

/// Forks fail at first, and then the same Device must work.
void RunOutOfProcesses(const char* /*argument*/) {
    BecomeOrdinaryUser();
    Device device({.aic = 4, .aiv = 60});
    rlimit limit{};
    getrlimit(RLIMIT_NPROC, &limit);
    const rlimit few{8, limit.rlim_max};
    setrlimit(RLIMIT_NPROC, &few);
    try {
        device.Launch([] {});
    } catch (const cubegroup::ResourceError& error) {
        std::puts(error.what());
    }
    setrlimit(RLIMIT_NPROC, &limit);
    device.Launch([] {});
    std::puts("recovered");
}

void LoadKernelLater(const char* library) {
    Device device({.aic = 1, .aiv = 1});
    device.Launch([] {});
    void* plugin = dlopen(library, RTLD_NOW);
    device.Launch(reinterpret_cast<void (*)()>(dlsym(plugin, "PluginKernel")));
}

template <class Kernel>
std::string RuleBrokenBy(Device& device, Kernel kernel) {
    try {
        device.Launch(kernel);
    } catch (const cubegroup::KernelFault& fault) {
        return fault.GetReport().rule;
    }
    return "none";
}

/// Another thread keeps the standard streams locked, and a fork handler never returns.
void LaunchPastHeldLocks(const char* /*argument*/) {
    pthread_atfork([] { pause(); }, nullptr, nullptr);
    std::promise<void> locked;
    std::promise<void> launched;
    std::thread holder([&] {
        flockfile(stdout);
        flockfile(stderr);
        locked.set_value();
        launched.get_future().wait();
        funlockfile(stderr);
        funlockfile(stdout);
    });
    locked.get_future().wait();
    Device device({.aic = 1, .aiv = 1, .timeoutSeconds = 0.3, .stallWarningSeconds = 0.01});
    const std::string rule = RuleBrokenBy(device, [] {
        while (true) {
            pause();
        }
    });
    launched.set_value();
    holder.join();
    std::puts(rule.c_str());
}

/// Another thread is nearly always inside the dynamic linker, the list of streams or the list of exit handlers.
void LaunchPastBusyLocks(const char* library) {
    std::atomic<bool> launched = false;
    std::thread loader([&] {
        for (int unknownModule = 0; !launched.load(std::memory_order_relaxed);) {
            dlclose(dlopen(library, RTLD_NOW));
            for (int repeat = 0; repeat < 1000; ++repeat) {
                std::fflush(nullptr);
                abi::__cxa_finalize(&unknownModule);
            }
        }
    });
    Device device({.aic = 8, .aiv = 16, .timeoutSeconds = 60});
    for (int launch = 0; launch < 5; ++launch) {
        std::puts(RuleBrokenBy(device, [] {}).c_str());
    }
    launched.store(true, std::memory_order_relaxed);
    loader.join();
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): what an uncaught fault does is under test
int main(int argc, char** argv) {
    const std::map<std::string, void (*)(const char*)> scenarios{{"counts", PrintCounts},
                                                                 {"poll", PollForEver},
                                                                 {"print", PrintInPieces},
                                                                 {"assert", FailAnAssertion},
                                                                 {"no-forks", RunOutOfProcesses},
                                                                 {"dlopen", LoadKernelLater},
                                                                 {"lines", PrintManyLines},
                                                                 {"held-locks", LaunchPastHeldLocks},
                                                                 {"busy-locks", LaunchPastBusyLocks}};
    try {
        scenarios.at(argv[1])(argv[argc - 1]);
    } catch (const cubegroup::ResourceError& error) {
        std::cerr << error.what() << "\n";
        return 2;
    }
}
