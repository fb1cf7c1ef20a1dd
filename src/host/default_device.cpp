#include "host/default_device.h"

#include <atomic>
#include <cstdlib>

#include "cubegroup/base/arch.h"

namespace cubegroup::detail {
namespace {

DeviceOptions& DefaultDeviceOptions() {
    static auto* const options = new DeviceOptions;
    return *options;
}

}  // namespace

void SetDefaultDeviceOptions(const DeviceOptions& options) {
    DefaultDeviceOptions() = options;
}

DeviceCore& DefaultDevice() {
    // Never destroyed, since the program's own destructors may still free memory.
    static DeviceCore* const device = [] {
        DefaultDeviceOptions().arch = gProgramArch;
        auto* made = new DeviceCore(DefaultDeviceOptions());
        std::atexit([] {
            DefaultDevice().EndIdleCores();
            DefaultDevice().PrintStatistics();
        });
        return made;
    }();
    return *device;
}

void* AllocateDefaultGm(size_t bytes, bool fromAcl) {
    return DefaultDevice().Memory()->Allocate(std::max(bytes, RoundUp(bytes, kBlockBytes)), fromAcl);
}

void* NewHandle() {
    static std::atomic<uintptr_t> next = 0x1000;
    return reinterpret_cast<void*>(next.fetch_add(16, std::memory_order_relaxed));
}

Streams& Streams::Get() {
    static auto* const streams = new Streams;
    return *streams;
}

aclrtStream Streams::Create() {
    const std::lock_guard lock(mutex_);
    return errors_.emplace(NewHandle(), ACL_SUCCESS).first->first;
}

bool Streams::Destroy(aclrtStream stream) {
    const std::lock_guard lock(mutex_);
    return stream != nullptr && errors_.erase(stream) > 0;
}

bool Streams::Exists(aclrtStream stream) {
    const std::lock_guard lock(mutex_);
    return errors_.contains(stream);
}

void Streams::NoteError(aclrtStream stream, aclError error) {
    const std::lock_guard lock(mutex_);
    if (const auto found = errors_.find(stream); found != errors_.end() && found->second == ACL_SUCCESS) {
        found->second = error;
    }
}

aclError Streams::TakeError(aclrtStream stream) {
    const std::lock_guard lock(mutex_);
    const auto found = errors_.find(stream);
    return found != errors_.end() ? std::exchange(found->second, ACL_SUCCESS) : ACL_SUCCESS;
}

aclError Streams::TakeEveryError() {
    const std::lock_guard lock(mutex_);
    aclError first = ACL_SUCCESS;
    for (auto& [stream, error] : errors_) {
        first = first != ACL_SUCCESS ? first : error;
        error = ACL_SUCCESS;
    }
    return first;
}

}  // namespace cubegroup::detail
