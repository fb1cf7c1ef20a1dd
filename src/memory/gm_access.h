// A core's view of GM: its bounds, and the true memory behind a checked build's data cache.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

#include "memory/atomic_locks.h"
#include "memory/cache_model.h"
#include "memory/gm_map.h"
#include "memory/region.h"

namespace cubegroup::detail {

/// A core's view of its Device's GM.
struct CoreGm {
    GmMap map;
    AtomicLocks* locks = nullptr;
    CacheModel* cache = nullptr;  ///< Null in a plain build.
    ptrdiff_t pastCache = 0;      ///< From the address that a kernel knows to the true GM; 0 in a plain build.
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

/// A report's last note, with its newline: the line that made the allocation at `address`. Empty if there is none.
std::string AllocationNote(const void* address);

/// Keeps a core's accesses to GM in order for the other cores, so that a kernel's own flags work on a weakly ordered
/// host. On x86-64 it is no instruction.
inline void OrderGmAccesses() {
    std::atomic_thread_fence(std::memory_order_acq_rel);
}

}  // namespace cubegroup::detail
