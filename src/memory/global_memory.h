#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "ipc/shared_mapping.h"
#include "memory/gm_map.h"

namespace cubegroup::detail {

/// A Device's global memory and its allocator. The host's side; any thread may call it.
///
/// Boost's allocator keeps a header before each block, where a kernel's overrun would reach it. So it manages a small
/// separate scale model of GM, in which 16 bytes stand for a granule, and its headers become gaps between allocations.
class GlobalMemory {
public:
    /// `bytes` of 0 means as much as the host has, or as its limits allow. Throws ResourceError.
    explicit GlobalMemory(size_t bytes, bool checked = false);
    ~GlobalMemory();

    /// Zeroed memory. Throws ResourceError.
    std::byte* Allocate(size_t bytes, bool fromAcl = false);

    /// Returns false if `start` is not the start of a live allocation.
    bool Free(void* start);

    /// The live ones, by address.
    std::vector<Allocation> Allocations();

    const GmMap& Map() const { return map_; }
    int Descriptor() const { return data_.Descriptor(); }

    /// A new core: puts the bookkeeping out of a stray store's reach.
    void ProtectInCore() const;

private:
    struct Model;

    void Discard(size_t firstGranule, size_t granules) const;

    SharedMapping data_;
    SharedMapping table_;
    std::optional<SharedMapping> shadow_;
    GmMap map_;
    std::unique_ptr<Model> model_;
    std::mutex mutex_;
    size_t allocatedBytes_ = 0;
    size_t granulesReached_ = 0;
};

}  // namespace cubegroup::detail
