#include "cubegroup/host/stack_arguments.h"

#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "host/acl_call.h"
#include "host/default_device.h"
#include "host/host_errors.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kMostCopiedBytes = size_t{64} << 10;

/// From `address` to the top of the calling thread's stack. 0 if it is not on that stack.
size_t StackBytesFrom(const void* address) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return 0;
    }
    void* bottom = nullptr;
    size_t bytes = 0;
    pthread_attr_getstack(&attributes, &bottom, &bytes);
    pthread_attr_destroy(&attributes);
    const uintptr_t top = reinterpret_cast<uintptr_t>(bottom) + bytes;
    const auto start = reinterpret_cast<uintptr_t>(address);
    return start >= reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) && start < top ? top - start : 0;
}

/// A variable's size is not known, so this reads its neighbours too, and what a sanitizer has put between them.
[[gnu::no_sanitize_address]] void ReadStack(const volatile unsigned char* from, unsigned char* to, size_t bytes) {
    for (size_t index = 0; index < bytes; ++index) {
        to[index] = from[index];
    }
}

}  // namespace

struct StackArguments::Copy {
    void* gm = nullptr;
    std::vector<unsigned char> bytes;
    std::unique_ptr<Copy> next;
};

void* StackArguments::CopyIfOnStack(const void* pointer) {
    const bool mayBeOnStack = pointer != nullptr && !gGm.map.Contains(pointer);
    const size_t bytes = mayBeOnStack ? std::min(StackBytesFrom(pointer), kMostCopiedBytes) : 0;
    if (bytes == 0) {
        return const_cast<void*>(pointer);
    }
    auto copy = std::make_unique<Copy>();
    if (AclCall(
            "ICPU_RUN_KF", [&] { copy->gm = AllocateDefaultGm(bytes); }, at_) != ACL_SUCCESS) {
        return const_cast<void*>(pointer);
    }
    copy->bytes.resize(bytes);
    ReadStack(static_cast<const unsigned char*>(pointer), copy->bytes.data(), bytes);
    std::memcpy(copy->gm, copy->bytes.data(), bytes);
    copy->next.reset(copies_);
    copies_ = copy.release();
    return copies_->gm;
}

StackArguments::~StackArguments() {
    bool wasWritten = false;
    for (std::unique_ptr<Copy> copy(copies_); copy != nullptr; copy = std::move(copy->next)) {
        wasWritten = wasWritten || std::memcmp(copy->gm, copy->bytes.data(), copy->bytes.size()) != 0;
        DefaultDevice().Memory()->Free(copy->gm);
    }
    if (wasWritten) {
        FailProgram(
            "ICPU_RUN_KF: the kernel wrote through an argument that points to the host's stack, which is not in this "
            "Device's GM: cores cannot change the host's own memory; take it from GmAlloc",
            at_);
        ExitUnlessGuest();
    }
}

}  // namespace cubegroup::detail
