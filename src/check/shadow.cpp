#include "check/shadow.h"

#include <fmt/core.h>

#include <cstring>

namespace cubegroup::detail {

void Shadow::Add(PageShadow& page, const AccessRecord& record) {
    if (page.first.TryToAdd(record)) {
        return;
    }
    for (uint32_t* link = &page.first.next;; link = &data_.spare[*link].next) {
        if (*link == 0) {
            *link = history_.Take(blocksUsed_, 1, data_.spare.size());
            data_.spare[*link].Clear();
        }
        if (*link == 0 || data_.spare[*link].TryToAdd(record)) {
            return;
        }
    }
}

void Shadow::Subtract(PageShadow& page, AccessRecord& record, ByteSet taken) {
    if (!record.set.Meets(taken)) {
        return;
    }
    AccessRecord sameLines = record;
    sameLines.set = {record.set.lines & taken.lines, record.set.bytes & ~taken.bytes};
    record.set.lines &= ~taken.lines;
    if (record.set.Empty()) {
        record = sameLines;
    } else if (!sameLines.set.Empty()) {
        Add(page, sameLines);
    }
}

ByteMask Differences(const std::byte* one, const std::byte* other) {
    if (std::memcmp(one, other, kCacheLineBytes) == 0) {
        return 0;
    }
    ByteMask mask = 0;
    for (size_t index = 0; index < kCacheLineBytes; ++index) {
        mask |= ByteMask{one[index] != other[index] ? 1U : 0U} << index;
    }
    return mask;
}

std::string DescribeBytes(size_t line, ByteMask bytes) {
    const Allocation allocation = gGm.map.Find(gGm.map.base + line).value_or(Allocation{gGm.map.base});
    const int skipped = std::countr_zero(bytes);
    const size_t first = line + static_cast<size_t>(skipped) - gGm.map.OffsetOf(allocation.start);
    const auto count = static_cast<size_t>(std::countr_one(bytes >> skipped));
    return fmt::format(
        "{} of a GM allocation of {}",
        count == 1 ? fmt::format("byte {}", first) : fmt::format("bytes {} to {}", first, first + count - 1),
        allocation.bytes);
}

std::string OriginNote(size_t line) {
    return AllocationNote(gGm.map.base + line);
}

}  // namespace cubegroup::detail
