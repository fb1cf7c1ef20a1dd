// A probe is a program that times one job, so that the benchmark can compare builds and settings that cannot share a
// process.
//
// usage: PROGRAM SECONDS JOB SIZE
// It prints the median seconds of a launch, and the bytes of memory that all its processes use. It exits 1 if a result
// is wrong or a launch has a warning.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

#include "../process_usage.h"
#include "cubegroup/cubegroup.h"

namespace cubegroup::bench {

inline constexpr int kChipAivs = 48;

template <class T>
using Matrix = AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, T>;

template <class T>
AscendC::GlobalTensor<T> TensorAt(uint64_t address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(address));
    return tensor;
}

template <class T>
AscendC::GlobalTensor<T> TensorAt(T* address) {
    return TensorAt<T>(reinterpret_cast<uint64_t>(address));
}

/// Repeats a launch for at least `seconds`, and prints the figures. The first launch forks the cores, and is not timed.
inline void Measure(
    double seconds, const std::function<LaunchSummary()>& launch, const std::function<void()>& prepare = [] {}) {
    if (!launch().warnings.empty()) {
        throw std::runtime_error("the kernel has a warning");
    }
    std::vector<double> times;
    while (times.empty() || std::accumulate(times.begin(), times.end(), 0.0) < seconds) {
        prepare();
        const auto start = std::chrono::steady_clock::now();
        launch();
        times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    std::printf("%g %g\n", times[times.size() / 2], static_cast<double>(MemoryWithCores(getpid())));
}

template <class T>
Buffer<T> Ones(Device& device, int64_t count) {
    auto buffer = device.Allocate<T>(static_cast<size_t>(count));
    std::fill(buffer.begin(), buffer.end(), T(1));
    return buffer;
}

/// Each job is given the seconds and the size, and returns whether its result is right.
using ProbeJobs = std::map<std::string, bool (*)(double, int64_t)>;

inline int RunProbeJob(int argc, char** argv, const ProbeJobs& jobs) try {
    if (argc != 4 || !jobs.contains(argv[2])) {
        return 2;
    }
    return jobs.at(argv[2])(std::stod(argv[1]), std::stoll(argv[3])) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

}  // namespace cubegroup::bench
