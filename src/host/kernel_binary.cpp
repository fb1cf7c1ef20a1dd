#include "host/kernel_binary.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

#include "base/names.h"
#include "cubegroup/base/error.h"

namespace cubegroup::detail {

void* LoadKernelBinary(const std::string& bytes) {
    static std::mutex mutex;
    static auto* const loaded = new std::map<std::string, void*>;
    const std::lock_guard lock(mutex);
    if (const auto found = loaded->find(bytes); found != loaded->end()) {
        return found->second;
    }

    // The descriptor stays open: the loader knows a library by its path, and reports read their lines from it.
    const int file = memfd_create("cubegroup-kernels", MFD_CLOEXEC);
    if (file < 0) {
        throw ResourceError("cannot make a file for the binary: " + ErrnoText(errno));
    }
    if (write(file, bytes.data(), bytes.size()) != static_cast<ssize_t>(bytes.size())) {
        close(file);
        throw ResourceError(fmt::format("there is no room for a binary of {} bytes", bytes.size()));
    }
    void* library = dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        const std::string cause = dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own
        close(file);
        throw UsageError(fmt::format("the binary is not a shared library from cubegroup-c++ ({})", cause));
    }
    loaded->emplace(bytes, library);
    return library;
}

std::string ContentsOfFile(const std::filesystem::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw UsageError(fmt::format("cannot read {}: {}", path.string(), ErrnoText(errno)));
    }
    std::ostringstream contents;
    contents << file.rdbuf();
    return contents.str();
}

}  // namespace cubegroup::detail
