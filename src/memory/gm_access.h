// The one door through which library code on a core reaches GM in bulk: copies, matmul tiles and fills.
#pragma once

#include <array>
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

/// Told of each use of GM that the library makes for a kernel. Called in the core's own process.
class MemoryObserver {
public:
    virtual ~MemoryObserver() = default;

    /// Before a transfer that bypasses the data cache. The region is in bounds.
    virtual void OnTransfer(const Region& region, Access access) = 0;

    /// A clean of the cache line that holds `address`, or of the whole cache if it is null.
    virtual void OnClean(const void* address) = 0;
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
};

extern CoreGm gGm;

/// Faults with `out-of-bounds` unless the region lies in one allocation, and returns the address to use. `what` names
/// the data in the report: "matrix A".
std::byte* CheckGm(const Region& region, Access access, const char* what);

/// The same for a transfer, of which it tells the observer.
std::byte* AccessGm(const Region& region, Access access, const char* what);

/// What a cache clean does on a coherent host: it tells the observer. The caller supplies the memory ordering.
inline void NoteClean(const void* address) {
    if (gGm.observer != nullptr) [[unlikely]] {
        gGm.observer->OnClean(address);
    }
}

}  // namespace cubegroup::detail
