// What a host and its cores use, from /proc. It is all inline, since a checked program uses it too.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace cubegroup::bench {

/// Calls `visit` with the /proc folder of each of the process's threads; with none, if it has ended.
template <class Visitor>
void ForEachThread(pid_t process, Visitor visit) {
    std::error_code ended;
    for (std::filesystem::directory_iterator thread("/proc/" + std::to_string(process) + "/task", ended);
         thread != std::filesystem::directory_iterator(); thread.increment(ended)) {
        visit(thread->path());
    }
}

inline std::vector<pid_t> ChildrenOf(pid_t process) {
    std::vector<pid_t> found;
    ForEachThread(process, [&](const std::filesystem::path& thread) {
        std::ifstream children(thread / "children");
        for (pid_t child = 0; children >> child;) {
            found.push_back(child);
        }
    });
    return found;
}

/// A line of smaps_rollup, such as "Pss:", in bytes.
inline uint64_t MemoryOf(pid_t process, const std::string& kind) {
    std::ifstream summary("/proc/" + std::to_string(process) + "/smaps_rollup");
    for (std::string line; std::getline(summary, line);) {
        if (line.starts_with(kind)) {
            return 1024 * std::stoull(line.substr(kind.size()));
        }
    }
    return 0;
}

/// The proportional set size of a host and its cores, which counts a shared page once.
inline uint64_t MemoryWithCores(pid_t host) {
    uint64_t bytes = MemoryOf(host, "Pss:");
    for (const pid_t core : ChildrenOf(host)) {
        bytes += MemoryOf(core, "Pss:");
    }
    return bytes;
}

/// The time that the process's threads have spent on a CPU.
inline uint64_t CpuNanosecondsOf(pid_t process) {
    uint64_t total = 0;
    ForEachThread(process, [&](const std::filesystem::path& thread) {
        uint64_t nanoseconds = 0;
        std::ifstream(thread / "schedstat") >> nanoseconds;
        total += nanoseconds;
    });
    return total;
}

}  // namespace cubegroup::bench
