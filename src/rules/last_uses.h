// The latest reads or writes that one pipe has made, kept so that a later access finds those that it conflicts with.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "memory/gm_access.h"

namespace cubegroup::detail {

struct Use {
    uint32_t epoch = 0;  ///< Of its pipe; 0 for none.
    uint32_t site = 0;   ///< The caller's number for where it was made.

    friend bool operator==(const Use&, const Use&) = default;
};

/// Bytes that an earlier use shares with a new access.
struct Overlap {
    Use use;
    const std::byte* start;
    size_t bytes;
};

/// In a local store: the latest use of each byte. It works by blocks of 32 bytes, and splits one only if it must.
class LocalUses {
public:
    /// The first of the bytes that were used after epoch `known`. `store` is the address of offset 0.
    std::optional<Overlap> FindAfter(uint32_t known, const std::byte* store, size_t offset, size_t bytes) const;
    void Record(Use use, size_t offset, size_t bytes);
    void Clear();

    uint32_t LatestEpoch() const { return latest_; }

private:
    using ByteUses = std::array<Use, kBlockBytes>;

    Use UseOfByte(size_t offset) const;
    void RecordInBlock(Use use, size_t offset, size_t bytes);

    uint32_t latest_ = 0;
    // For each block. They are arrays of their own so that the compiler vectorises the loops over them.
    std::vector<uint32_t> epochs_;  ///< The latest of any of its bytes.
    std::vector<uint32_t> sites_;
    std::vector<uint8_t> isSplit_;
    std::vector<ByteUses> bytes_;  ///< Valid where the block is split.
};

/// In one allocation of GM: the latest transfers and scalar accesses.
class GmUses {
public:
    /// More than a pipe can have begun and not ended.
    static constexpr size_t kRemembered = 1024;

    /// The newest use after epoch `known` that shares bytes with the region. Two atomic updates never conflict.
    std::optional<Overlap> FindAfter(uint32_t known, const Region& region, bool isAtomic) const;
    void Record(Use use, const Region& region, bool isAtomic);

private:
    struct Entry {
        Use use;
        Region region;
        bool isAtomic;
    };

    std::deque<Entry> entries_;
    // Around all that was ever recorded.
    const std::byte* lowest_ = nullptr;
    const std::byte* highest_ = nullptr;
};

}  // namespace cubegroup::detail
