// Host programs whose whole process is under test: its output, its status, its limits and its death.
// The first argument names the scenario. Compiled without debug information.
#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <iostream>
#include <map>
#include <string>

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

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): what an uncaught fault does is under test
int main(int argc, char** argv) {
    const std::map<std::string, void (*)(const char*)> scenarios{
        {"counts", PrintCounts},     {"poll", PollForEver},           {"print", PrintInPieces},
        {"assert", FailAnAssertion}, {"no-forks", RunOutOfProcesses}, {"dlopen", LoadKernelLater},
        {"lines", PrintManyLines}};
    try {
        scenarios.at(argv[1])(argv[argc - 1]);
    } catch (const cubegroup::ResourceError& error) {
        std::cerr << error.what() << "\n";
        return 2;
    }
}
