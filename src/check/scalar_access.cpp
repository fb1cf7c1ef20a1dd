#include "check/scalar_access.h"

#include <algorithm>

#include "core/core.h"
#include "cubegroup/core/checked_calls.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

const void* gStackEnd = nullptr;

/// The elements that tensor calls have handed out and the kernel has yet to use. One expression may hold several.
class TensorElements {
public:
    void Note(const volatile void* address) { recent_[next_++ % recent_.size()] = address; }

    /// A loaded element stays known until something else is loaded, since `tensor(i) += 1` also stores it.
    bool Take(const void* address, bool stores) {
        if (stores && address == loaded_) {
            loaded_ = nullptr;
            std::replace(recent_.begin(), recent_.end(), static_cast<const volatile void*>(address), kNone);
            return true;
        }
        auto* found = std::find(recent_.begin(), recent_.end(), address);
        if (found == recent_.end()) {
            return false;
        }
        *found = nullptr;
        loaded_ = stores ? nullptr : address;
        return true;
    }

private:
    static constexpr const volatile void* kNone = nullptr;

    std::array<const volatile void*, 8> recent_{};
    size_t next_ = 0;
    const void* loaded_ = nullptr;
};

TensorElements gTensorElements;

}  // namespace

AddressRange gWatchedGm{};
AddressRange gWatchedLocal{};

void WatchScalarAccesses(const void* stackEnd) {
    gStackEnd = stackEnd;
    gWatchedGm = {reinterpret_cast<uintptr_t>(gGm.map.base), gGm.map.bytes};
    gWatchedLocal = {reinterpret_cast<uintptr_t>(gCore.memory.Room()), LocalMemory::kBytesPerCore};
}

void BeforeScalarAccess(const void* address, size_t bytes, bool stores) {
    const CodeSite site = CodeSite::FromFrame(__builtin_frame_address(0), gStackEnd);
    const ScalarAccess access{static_cast<const std::byte*>(address), bytes, stores,
                              gTensorElements.Take(address, stores), site};
    gCore.Tell([&access](Observer& observer) { observer.BeforeScalar(access); });
}

void NoteAutoSyncedElement(const volatile void* address) {
    if (gCore.checked) {
        gTensorElements.Note(address);
    }
}

void CheckLocalElement(int64_t offset, size_t bytes, uint32_t bufferBytes) {
    if (gCore.checked && (offset < 0 || static_cast<size_t>(offset) + bytes > bufferBytes)) {
        FlagBetween(CheckedRule::OutOfBounds, CodeSite::FromFrame(__builtin_frame_address(0), gStackEnd), {},
                    "uses the element at byte {} of a local buffer of {}", offset, bufferBytes);
    }
}

}  // namespace cubegroup::detail
