#include "ipc/host_limits.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

#include "base/names.h"

namespace cubegroup::detail {
namespace {

size_t NumberInFile(const std::string& path, size_t otherwise) {
    size_t number = 0;
    return std::ifstream(path) >> number ? number : otherwise;
}

/// The least memory limit of this process's cgroup and its ancestors, in either version of cgroups.
size_t CgroupMemoryLimit() {
    size_t limit = SIZE_MAX;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool unified = line.starts_with("0::");
        if (!unified && line.find(":memory:") == std::string::npos) {
            continue;
        }
        std::string path = line.substr(line.find(':', line.find(':') + 1) + 1) + "/";
        for (size_t slash = path.rfind('/'); slash != std::string::npos; slash = path.rfind('/')) {
            path.resize(slash);
            const std::string file = unified ? "/sys/fs/cgroup" + path + "/memory.max"
                                             : "/sys/fs/cgroup/memory" + path + "/memory.limit_in_bytes";
            limit = std::min(limit, NumberInFile(file, SIZE_MAX));
        }
    }
    return limit;
}

}  // namespace

size_t SoftLimit(int resource) {
    rlimit limit{};
    if (getrlimit(static_cast<decltype(RLIMIT_AS)>(resource), &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return SIZE_MAX;
    }
    return limit.rlim_cur;
}

size_t TotalMemory() {
    struct sysinfo info {};
    sysinfo(&info);
    return std::min((info.totalram + info.totalswap) * info.mem_unit, CgroupMemoryLimit());
}

size_t AvailableMemory() {
    size_t kibibytes = 0;
    std::ifstream meminfo("/proc/meminfo");
    for (std::string line; std::getline(meminfo, line);) {
        if (line.starts_with("MemAvailable:") || line.starts_with("SwapFree:")) {
            kibibytes += std::stoull(line.substr(line.find(':') + 1));
        }
    }
    return kibibytes == 0 ? TotalMemory() : std::min(kibibytes * 1024, TotalMemory());
}

size_t FreeAddressSpace() {
    const size_t limit = SoftLimit(RLIMIT_AS);
    if (limit == SIZE_MAX) {
        return limit;
    }
    const size_t used = NumberInFile("/proc/self/statm", 0) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
    return limit - std::min(limit, used);
}

std::string AddressSpaceAdvice() {
    const size_t limit = SoftLimit(RLIMIT_AS);
    return limit == SIZE_MAX ? ""
                             : fmt::format("; the address space is limited to {}, so raise `ulimit -v`",
                                           HumanBytes(static_cast<double>(limit)));
}

}  // namespace cubegroup::detail
