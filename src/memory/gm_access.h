// The one door through which library code on a core reaches GM in bulk: copies, matmul tiles and fills.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "ipc/shared_lock.h"
#include "memory/gm_map.h"

namespace cubegroup::detail {

/// `rows` runs of `rowBytes`, each `pitch` bytes after the one before.
struct Region {
    const void* start = nullptr;
    size_t rowBytes = 0;
    size_t rows = 1;
    size_t pitch = 0;

    bool Empty() const { return rows == 0 || rowBytes == 0; }

    /// From the first byte to past the last; SIZE_MAX if that overflows.
    size_t Span() const {
        size_t span = 0;
        if (Empty()) {
            return 0;
        }
        return __builtin_mul_overflow(rows - 1, pitch, &span) || __builtin_add_overflow(span, rowBytes, &span)
                   ? SIZE_MAX
                   : span;
    }
};

enum class Access : uint8_t { Read, Write, AtomicUpdate };

/// One round of a flag, a barrier or the like. `object` is any address that names it in every core.
struct SyncRound {
    const void* object;
    uint32_t number = 0;
};

/// In a checked build, told of each use of GM that the library makes for a kernel, and of what orders the cores. It is
/// called in the core's own process, with the addresses that the kernel knows.
class MemoryObserver {
public:
    virtual ~MemoryObserver() = default;

    virtual void BeginLaunch() = 0;
    virtual void EndBlock() = 0;

    /// Before a transfer, which bypasses the data cache. The region is in bounds.
    virtual void BeforeTransfer(const Region& region, Access access, const char* what) = 0;
    /// After one whose data the kernel may act on.
    virtual void AfterRead(const Region& region) = 0;

    /// A clean of the cache line that holds `address`, or of the whole cache if it is null.
    virtual void Clean(const void* address) = 0;
    virtual void DropCache() = 0;

    /// Before the library reads through a kernel's pointer, which may be in GM.
    virtual void Load(const void* address, size_t bytes) = 0;
    /// Stores through the cache what another core is waiting for.
    virtual void StoreAndSignal(void* address, const void* source, size_t bytes) = 0;

    /// What each core did before it released a round happens before what any does after acquiring it.
    virtual void Release(SyncRound round) = 0;
    virtual void Acquire(SyncRound round) = 0;
    /// Makes `to` stand for the releases of `from`.
    virtual void Forward(SyncRound from, SyncRound to) = 0;
};

/// The locks that make atomic updates of GM atomic, in shared memory. Each guards the granules that hash to it.
struct AtomicLocks {
    struct alignas(kCacheLineBytes) Stripe {
        SharedLock lock;
    };
    std::array<Stripe, 128> stripes;
};

/// A core's view of its Device's GM.
struct CoreGm {
    GmMap map;
    AtomicLocks* locks = nullptr;
    MemoryObserver* observer = nullptr;
    ptrdiff_t pastCache = 0;  ///< From the address that a kernel knows to the true GM; 0 in a plain build.
};

extern CoreGm gGm;

/// The true GM behind a kernel's address, and the reverse.
template <class T>
T* PastCache(T* address) {
    return reinterpret_cast<T*>(reinterpret_cast<intptr_t>(address) + gGm.pastCache);
}
template <class T>
T* KernelsAddress(T* address) {
    return reinterpret_cast<T*>(reinterpret_cast<intptr_t>(address) - gGm.pastCache);
}

/// Faults with `out-of-bounds` unless the region lies in one allocation, and returns its address in the true GM. `what`
/// names the data in the report: "matrix A".
std::byte* CheckGm(const Region& region, Access access, const char* what);

/// Keeps a core's accesses to GM in order for the other cores, so that a kernel's own flags work on a weakly ordered
/// host. On x86-64 it is no instruction.
inline void OrderGmAccesses() {
    std::atomic_thread_fence(std::memory_order_acq_rel);
}

/// CheckGm for a transfer, which it orders after the core's earlier accesses, and of which it tells the observer.
std::byte* AccessGm(const Region& region, Access access, const char* what);

/// Calls `tell(observer)` if there is one.
template <class Call>
[[gnu::always_inline]] inline void Observe(Call tell) {
    if (gGm.observer != nullptr) [[unlikely]] {
        tell(*gGm.observer);
    }
}

inline void NoteRelease(SyncRound round) {
    Observe([=](MemoryObserver& observer) { observer.Release(round); });
}
inline void NoteAcquire(SyncRound round) {
    Observe([=](MemoryObserver& observer) { observer.Acquire(round); });
}

}  // namespace cubegroup::detail
