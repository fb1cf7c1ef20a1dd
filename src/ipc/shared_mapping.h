#pragma once

#include <cstddef>
#include <memory>

#include "base/address_range.h"

namespace cubegroup::detail {

/// Sparse zeroed memory that every process forked later shares, at the same address.
///
/// It is a memfd: it has no name to leave behind, and the size of /dev/shm does not limit it. Inaccessible guards
/// lie on both sides, so a loop that runs off one mapping stops before it reaches another.
class SharedMapping {
public:
    /// `name` shows in /proc/PID/maps. Throws ResourceError.
    SharedMapping(const char* name, size_t bytes);
    ~SharedMapping();
    SharedMapping(const SharedMapping&) = delete;
    SharedMapping& operator=(const SharedMapping&) = delete;

    std::byte* Data() const { return data_; }
    size_t Size() const { return size_; }
    AddressRange Range() const { return {data_, size_}; }
    AddressRange WithGuards() const;

    /// By which a process that was not forked from this one can map it.
    int Descriptor() const;

    /// The same memory at a second address. Throws ResourceError.
    std::byte* MapAgain();

    /// Zeroes a range in every process, and gives its pages back.
    void Discard(size_t offset, size_t bytes) const;

    /// Makes the mapping read-only in the calling process.
    void ForbidWrites() const;

    /// False in a forked copy of the process that made the mapping.
    bool MadeByThisProcess() const;

private:
    class GuardedView;
    struct Region;
    std::unique_ptr<Region> region_;
    std::byte* data_ = nullptr;
    size_t size_;
};

}  // namespace cubegroup::detail
