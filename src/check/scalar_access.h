// Between the hooks, which are linked into a checked program, and the library.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cubegroup::detail {

/// The addresses that go through the cache. Empty in the host, whose code shares its files with the kernels.
struct CachedRange {
    uintptr_t start;
    size_t bytes;
};

extern CachedRange gCachedRange;

/// The address is in that range.
void BeforeScalarAccess(const void* address, size_t bytes, bool stores);

}  // namespace cubegroup::detail
