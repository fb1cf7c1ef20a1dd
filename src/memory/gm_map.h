// Which allocation an address of global memory (GM) belongs to.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace cubegroup::detail {

/// Allocations begin on multiples of this, and never touch one another.
inline constexpr size_t kGranuleBytes = 4096;

/// The vendor's aclrtMalloc adds this much to each allocation, and kernels rely on it when they round a copy up.
inline constexpr size_t kAclSlackBytes = 32;

/// What a checked build keeps for each granule: the head of its records, and a bit for each byte.
inline constexpr size_t kShadowBytesPerGranule = 128;
inline constexpr size_t kWrittenBitsBytesPerGranule = kGranuleBytes / 8;

/// The return addresses of the program's calls that led to an allocation, innermost first. The rest are 0.
using AllocationCallers = std::array<uintptr_t, 4>;

struct Allocation {
    std::byte* start = nullptr;
    size_t bytes = 0;
    bool fromAcl = false;  ///< It has slack, the chip would not zero it, and the host uses it only through calls.

    size_t UsableBytes() const { return bytes + (fromAcl ? kAclSlackBytes : 0); }
};

/// A view of GM and its table of allocations, valid in the host and in every core. Only the host writes the table.
struct GmMap {
    std::byte* base = nullptr;
    size_t bytes = 0;
    uint32_t* firstGranule = nullptr;        ///< For each granule, its allocation's first; 0 if it has none.
    uint64_t* sizeAt = nullptr;              ///< For an allocation's first granule, its size in bytes, with kFromAcl.
    AllocationCallers* callersAt = nullptr;  ///< Likewise.

    // In a checked build only.
    std::byte* secondView = nullptr;   ///< The same memory, since a core hides the first view behind its cache.
    std::byte* shadow = nullptr;       ///< Zero for a new allocation.
    std::byte* writtenBits = nullptr;  ///< Likewise.

    static constexpr uint64_t kFromAcl = uint64_t{1} << 63;

    bool Contains(const void* address) const { return OffsetOf(address) < bytes; }

    size_t OffsetOf(const void* address) const {
        return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(base);
    }

    /// The allocation that holds `address`, or that ends less than a granule before it.
    std::optional<Allocation> Find(const void* address) const {
        const uint32_t first = Contains(address) ? firstGranule[OffsetOf(address) / kGranuleBytes] : 0;
        if (first == 0) {
            return std::nullopt;
        }
        return Allocation{base + size_t{first} * kGranuleBytes, sizeAt[first] & ~kFromAcl,
                          (sizeAt[first] & kFromAcl) != 0};
    }
};

}  // namespace cubegroup::detail
