#include <cstdlib>
#include <cstring>

#include "check/shadow.h"
#include "host/acl_call.h"
#include "host/stream_capture.h"
#include "trace/output_digest.h"

namespace cubegroup::detail {
namespace {

/// What aclrtMallocHost has handed out: each block's size, by its address.
struct HostBlocks {
    static HostBlocks& Get() {
        static auto* const blocks = new HostBlocks;
        return *blocks;
    }

    std::mutex mutex;
    std::map<const std::byte*, size_t, std::greater<>> sizes;
};

std::optional<Allocation> KnownAllocation(const void* address, const char* role) {
    const GmMap& map = DefaultDevice().Memory()->Map();
    if (map.Contains(address)) {
        if (const std::optional<Allocation> allocation = map.Find(address)) {
            return allocation;
        }
        throw UsageError(fmt::format("the {} is GM that was freed or never allocated", role));
    }
    const auto* byte = static_cast<const std::byte*>(address);
    HostBlocks& blocks = HostBlocks::Get();
    const std::lock_guard lock(blocks.mutex);
    const auto found = blocks.sizes.lower_bound(byte);
    if (found == blocks.sizes.end() || byte >= found->first + found->second) {
        return std::nullopt;
    }
    return Allocation{const_cast<std::byte*>(found->first), found->second};
}

void CheckRange(const void* address, size_t bytes, size_t stated, const char* role) {
    if (bytes > stated) {
        throw UsageError(fmt::format("the count, {}, is more than the {}'s stated size, {}", bytes, role, stated));
    }
    if (address == nullptr) {
        throw UsageError(fmt::format("the {} is null", role));
    }
    if (const std::optional<Allocation> allocation = KnownAllocation(address, role)) {
        const auto offset = static_cast<size_t>(static_cast<const std::byte*>(address) - allocation->start);
        if (offset > allocation->bytes || bytes > allocation->bytes - offset) {
            throw UsageError(fmt::format("{} bytes from byte {} leave the {}'s allocation of {}", bytes, offset, role,
                                         allocation->bytes));
        }
    }
}

/// The chip refuses these too, and programs that ignore that come to no harm.
aclError RefuseHarmlessly(const char* message) {
    WarnOfHostCall(message);
    return ACL_ERROR_INVALID_PARAM;
}

}  // namespace
}  // namespace cubegroup::detail

using namespace cubegroup::detail;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
    return AclCall("aclrtMalloc", [&] {
        ResultAt(devPtr) = nullptr;
        if (size == 0) {
            return RefuseHarmlessly("aclrtMalloc was asked for 0 bytes");
        }
        *devPtr = AllocateDefaultGm(size, true);
        return ACL_SUCCESS;
    });
}

aclError aclrtFree(void* devPtr) {
    return devPtr == nullptr ? RefuseHarmlessly("aclrtFree was given null") : AclCall("aclrtFree", [&] {
        if (!DefaultDevice().Memory()->Free(devPtr)) {
            throw cubegroup::UsageError("the address was freed already, or is not from aclrtMalloc");
        }
    });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
    return AclCall("aclrtMallocHost", [&] {
        ResultAt(hostPtr) = nullptr;
        if (size == 0) {
            return RefuseHarmlessly("aclrtMallocHost was asked for 0 bytes");
        }
        if (posix_memalign(hostPtr, kCacheLineBytes, size) != 0) {
            throw cubegroup::ResourceError(fmt::format("there is no memory for {} bytes", size));
        }
        std::memset(*hostPtr, 0, size);
        const std::lock_guard lock(HostBlocks::Get().mutex);
        HostBlocks::Get().sizes[static_cast<std::byte*>(*hostPtr)] = size;
        return ACL_SUCCESS;
    });
}

aclError aclrtFreeHost(void* hostPtr) {
    return hostPtr == nullptr ? RefuseHarmlessly("aclrtFreeHost was given null") : AclCall("aclrtFreeHost", [&] {
        const std::lock_guard lock(HostBlocks::Get().mutex);
        if (HostBlocks::Get().sizes.erase(static_cast<std::byte*>(hostPtr)) == 0) {
            return RefuseHarmlessly(
                "aclrtFreeHost was given an address that was freed already, or is not from aclrtMallocHost");
        }
        std::free(hostPtr);
        return ACL_SUCCESS;
    });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
    return aclrtMemcpyAsync(dst, destMax, src, count, kind, nullptr);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    return AclCall("aclrtMemcpy", [&] {
        RequireStream(stream);
        if (IsCaptured(stream)) {
            CaptureTask(stream, "copy",
                        [=](aclrtStream runner) { return aclrtMemcpyAsync(dst, destMax, src, count, kind, runner); });
        } else if (count > 0) {
            CheckRange(dst, count, destMax, "destination");
            CheckRange(src, count, count, "source");
            std::memmove(dst, src, count);
            if (static std::atomic<int> copies = 0;
                DigestsOutputs() && !DefaultDevice().Memory()->Map().Contains(dst)) {
                DigestOutput(fmt::format("copy {} to the host", ++copies), dst, count);
            }
            NoteInitialised(DefaultDevice().Memory()->Map(), dst, count);
        }
    });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
    return aclrtMemsetAsync(devPtr, maxCount, value, count, nullptr);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
    return AclCall("aclrtMemset", [&] {
        RequireStream(stream);
        if (IsCaptured(stream)) {
            CaptureTask(stream, "fill",
                        [=](aclrtStream runner) { return aclrtMemsetAsync(devPtr, maxCount, value, count, runner); });
        } else if (count > 0) {
            CheckRange(devPtr, count, maxCount, "destination");
            std::memset(devPtr, value, count);
            NoteInitialised(DefaultDevice().Memory()->Map(), devPtr, count);
        }
    });
}
