// The local stores of all a Device's cores, and which of them each core may touch.
//
// They are one shared mapping with a room for each core. A core can reach only its own stores, and not the space
// between them, so a loop that runs off a store faults at once. An AIC also reaches the UB and L1 of its block's AIVs,
// since it reads and writes their tensors when it multiplies for them. Access goes by whole pages.
#pragma once

#include "core/core.h"
#include "ipc/shared_mapping.h"

namespace cubegroup::detail {

class LocalStores {
public:
    /// Throws ResourceError.
    LocalStores(const ChipDescription& chip, CoreCounts cores);

    LocalMemory MemoryOf(CoreId core) const;

    /// An access here that faults has run off a store.
    AddressRange WithGuards() const { return mapping_.WithGuards(); }

    /// A new core: makes all but its own stores inaccessible in its process.
    void RestrictTo(CoreId core) const;

    /// An AIC, before each launch: opens the stores of `count` AIVs from `first`, and closes those of the last launch.
    void ShareWithAivs(int first, int count);

private:
    void ProtectAivs(int protection) const;

    const ChipDescription& chip_;
    int aics_;
    SharedMapping mapping_;
    int firstSharedAiv_ = 0;
    int sharedAivs_ = 0;
};

}  // namespace cubegroup::detail
