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

constexpr size_t kLeastGuardBytes = size_t{64} << 10;

size_t NumberInFile(const std::string& path, size_t otherwise) {
    size_t number = 0;
    return std::ifstream(path) >> number ? number : otherwise;
}

/// The number after `key` in a file whose lines are "key number"; 0 if there is none.
size_t NumberAfter(const std::string& path, std::string_view key) {
    std::ifstream file(path);
    size_t number = 0;
    for (std::string word; file >> word;) {
        if (word == key && file >> number) {
            return number;
        }
    }
    return 0;
}

/// What one version of cgroups calls its files.
struct CgroupFiles {
    const char* folder;
    const char* limit;
    const char* usage;
    const char* statPrefix;  ///< Of the keys in memory.stat that count the descendants too.
};

constexpr CgroupFiles kCgroupV1{"/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr CgroupFiles kCgroupV2{"/sys/fs/cgroup", "memory.max", "memory.current", ""};

/// Linux gives cached files up before it kills a process, so they do not count.
size_t BytesInUse(const std::string& folder, const CgroupFiles& files) {
    const size_t usage = NumberInFile(folder + files.usage, 0);
    const std::string prefix = files.statPrefix;
    const size_t cached = NumberAfter(folder + "memory.stat", prefix + "inactive_file") +
                          NumberAfter(folder + "memory.stat", prefix + "active_file");
    return usage - std::min(usage, cached);
}

size_t RamAndSwap() {
    struct sysinfo info {};
    sysinfo(&info);
    return (info.totalram + info.totalswap) * info.mem_unit;
}

/// Calls `visit(folder, files, limit)` for this process's cgroup and each ancestor, if it has a memory limit.
template <class Visit>
void ForEachLimitedCgroup(const std::string& root, Visit visit) {
    std::ifstream groups(root + "/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool unified = line.starts_with("0::");
        if (!unified && line.find(":memory:") == std::string::npos) {
            continue;
        }
        const CgroupFiles& files = unified ? kCgroupV2 : kCgroupV1;
        std::string path = line.substr(line.find(':', line.find(':') + 1) + 1) + "/";
        for (size_t slash = path.rfind('/'); slash != std::string::npos; slash = path.rfind('/')) {
            path.resize(slash);
            const std::string folder = fmt::format("{}{}{}/", root, files.folder, path);
            if (const size_t limit = NumberInFile(folder + files.limit, SIZE_MAX); limit != SIZE_MAX) {
                visit(folder, files, limit);
            }
        }
    }
}

}  // namespace

size_t PageBytes() {
    return static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

size_t SoftLimit(int resource) {
    rlimit limit{};
    if (getrlimit(static_cast<decltype(RLIMIT_AS)>(resource), &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return SIZE_MAX;
    }
    return limit.rlim_cur;
}

size_t TotalMemory() {
    size_t total = RamAndSwap();
    ForEachLimitedCgroup("",
                         [&](const std::string&, const CgroupFiles&, size_t limit) { total = std::min(total, limit); });
    return total;
}

size_t AvailableMemory(const std::string& root) {
    const std::string meminfo = root + "/proc/meminfo";
    const size_t kibibytes = NumberAfter(meminfo, "MemAvailable:") + NumberAfter(meminfo, "SwapFree:");
    size_t available = kibibytes == 0 ? RamAndSwap() : kibibytes * 1024;
    ForEachLimitedCgroup(root, [&](const std::string& folder, const CgroupFiles& files, size_t limit) {
        available = std::min(available, limit - std::min(limit, BytesInUse(folder, files)));
    });
    return available;
}

size_t FreeAddressSpace() {
    const size_t limit = SoftLimit(RLIMIT_AS);
    if (limit == SIZE_MAX) {
        return limit;
    }
    const size_t used = NumberInFile("/proc/self/statm", 0) * PageBytes();
    return limit - std::min(limit, used);
}

size_t GuardBytes(size_t wanted) {
    constexpr size_t kShareOfFreeSpace = 256;
#ifdef CUBEGROUP_LARGEST_GUARD_BYTES
    wanted = std::min<size_t>(wanted, CUBEGROUP_LARGEST_GUARD_BYTES);
#endif
    const size_t unit = std::max(kLeastGuardBytes, PageBytes());
    return std::max(std::min(wanted, FreeAddressSpace() / kShareOfFreeSpace) / unit * unit, unit);
}

std::string AddressSpaceAdvice() {
    const size_t limit = SoftLimit(RLIMIT_AS);
    return limit == SIZE_MAX ? ""
                             : fmt::format("; the address space is limited to {}, so raise `ulimit -v`",
                                           HumanBytes(static_cast<double>(limit)));
}

}  // namespace cubegroup::detail
