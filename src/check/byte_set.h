// Sets of bytes of GM, as the shadow stores them.
//
// GM is cut into pages of 64 lines of 64 bytes. A ByteSet is the same bytes of some lines of one page. So a range is at
// most three sets in a page, and so are rows whose pitch is a multiple of 64. Two sets meet in two ANDs.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/footprint.h"

namespace cubegroup::detail {

inline constexpr size_t kPageBytes = kGranuleBytes;
inline constexpr size_t kLinesPerPage = kPageBytes / kCacheLineBytes;

using ByteMask = uint64_t;  ///< A bit for each byte of a line.
using LineMask = uint64_t;  ///< A bit for each line of a page.

inline constexpr ByteMask kWholeLine = ~ByteMask{0};

/// `count` bits of a mask, from bit `first` on.
constexpr uint64_t BitRange(size_t first, size_t count) {
    return (count == 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1) << first;
}

/// Calls `visit(index)` for each bit that is set.
template <class Visitor>
void ForEachBit(uint64_t bits, Visitor visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(static_cast<size_t>(std::countr_zero(bits)));
    }
}

// A page or a line is named by its offset in GM.

constexpr size_t PageOf(size_t offset) {
    return offset / kPageBytes * kPageBytes;
}

constexpr LineMask BitOfLine(size_t line) {
    return LineMask{1} << (line / kCacheLineBytes % kLinesPerPage);
}

/// Calls `visit(unit, first, count)` for the bytes of a range in each line, or in each page.
template <size_t kUnitBytes, class Visitor>
void ForEachUnit(size_t offset, size_t bytes, Visitor visit) {
    for (const size_t end = offset + bytes; offset < end;) {
        const size_t first = offset % kUnitBytes;
        const size_t count = std::min(kUnitBytes - first, end - offset);
        visit(offset - first, first, count);
        offset += count;
    }
}

/// Calls `visit(line, mask)` for each line that the bytes from `offset` touch.
template <class Visitor>
void ForEachLine(size_t offset, size_t bytes, Visitor visit) {
    ForEachUnit<kCacheLineBytes>(offset, bytes,
                                 [&](size_t line, size_t first, size_t count) { visit(line, BitRange(first, count)); });
}

struct ByteSet {
    LineMask lines;
    ByteMask bytes;

    bool Empty() const { return lines == 0 || bytes == 0; }
    bool Meets(ByteSet other) const { return !(*this & other).Empty(); }
    friend ByteSet operator&(ByteSet one, ByteSet other) { return {one.lines & other.lines, one.bytes & other.bytes}; }
};

/// A set, and the page that it is in.
struct PagePart {
    size_t page;
    ByteSet set;

    size_t Line(size_t index) const { return page + index * kCacheLineBytes; }
    size_t FirstLine() const { return Line(static_cast<size_t>(std::countr_zero(set.lines))); }
};

inline PagePart PartOfLine(size_t line, ByteMask bytes) {
    return {PageOf(line), {BitOfLine(line), bytes}};
}

/// Any bytes of one page.
class PageBitmap {
public:
    void Add(ByteSet set);
    void AddRange(size_t first, size_t count);
    bool Contains(ByteSet set) const;
    /// Appends its bytes as few sets that do not meet, and becomes empty.
    void MoveTo(size_t page, std::vector<PagePart>& parts);

private:
    LineMask whole_ = 0;
    LineMask partial_ = 0;
    std::array<ByteMask, kLinesPerPage> bytes_;  ///< Valid for the lines in `partial_`.
};

/// Replaces `parts` with the bytes of a footprint in GM. The parts of a page are usually next to one another.
void ListPageParts(const Footprint& footprint, std::vector<PagePart>& parts);

}  // namespace cubegroup::detail
