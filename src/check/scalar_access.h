// Between the hooks, which are linked into a checked program, and the library.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cubegroup::detail {

struct AddressRange {
    uintptr_t start;
    size_t bytes;

    bool Contains(const void* address) const { return reinterpret_cast<uintptr_t>(address) - start < bytes; }
};

/// GM and the core's local room. Empty in the host, whose code shares its files with the kernels.
extern AddressRange gWatchedGm;
extern AddressRange gWatchedLocal;

/// A new core: sets those ranges. `stackEnd` is beyond each frame of a kernel.
void WatchScalarAccesses(const void* stackEnd);

/// Tells the core's observers. The address is in one of those ranges.
void BeforeScalarAccess(const void* address, size_t bytes, bool stores);

}  // namespace cubegroup::detail
