#include "check/shadow.h"

#include <bit>

#include "report/findings.h"

namespace cubegroup::detail {

bool Shadow::Extend(LineShadow& last) {
    last.next = history_.Take(blocksUsed_, 1, data_.spare.size());
    data_.spare[last.next].next = 0;
    data_.spare[last.next].traces = {};
    return last.next != 0;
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

void FlagUninitialised(const CodeSite& here, const char* verb, size_t line, ByteMask bytes) {
    if (!CountAgain(CheckedRule::UninitializedRead, here)) {
        FlagBetween(
            CheckedRule::UninitializedRead, here, {},
            "{} {}, which no one has written\nthe kernel relies on zeroes that aclrtMalloc does not give on the "
            "chip; clear the memory with aclrtMemset",
            verb, DescribeBytes(line, bytes));
    }
}

void NoteInitialised(const GmMap& map, const void* start, size_t bytes) {
    if (map.shadow != nullptr && map.Contains(start)) {
        ForEachLine(map.OffsetOf(start), bytes, [&map](size_t line, ByteMask mask) {
            reinterpret_cast<LineShadow*>(map.shadow + line)->initialised |= mask;
        });
    }
}

}  // namespace cubegroup::detail
