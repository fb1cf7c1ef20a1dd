#pragma once

#include <cstddef>

namespace cubegroup::detail {

/// The data cache of a checked build, as the library's calls use it. It acts, and so is not an observer. It takes the
/// addresses that the kernel knows.
class CacheModel {
public:
    virtual ~CacheModel() = default;

    /// Cleans the line that holds `address`, or the whole cache if it is null.
    virtual void Clean(const void* address) = 0;
    virtual void DropCache() = 0;

    /// Before the library reads through a kernel's pointer, which may be in GM.
    virtual void Load(const void* address, size_t bytes) = 0;
    /// Stores through the cache what another core is waiting for.
    virtual void StoreAndSignal(void* address, const void* source, size_t bytes) = 0;
};

}  // namespace cubegroup::detail
