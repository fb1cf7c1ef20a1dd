#include "check/byte_set.h"

namespace cubegroup::detail {
namespace {

/// The same bytes in as few and as long runs as can be, with the shortest stride innermost.
Footprint WithLongestRuns(Footprint footprint) {
    std::sort(footprint.axes.begin(), footprint.axes.end(),
              [](const Axis& one, const Axis& other) { return one.stride < other.stride; });
    for (Axis& axis : footprint.axes) {
        if (axis.stride <= footprint.runBytes) {
            footprint.runBytes += (axis.count - 1) * axis.stride;
            axis = {};
        }
    }
    return footprint;
}

}  // namespace

void PageBitmap::Add(ByteSet set) {
    if (set.bytes == kWholeLine) {
        whole_ |= set.lines;
        return;
    }
    ForEachBit(set.lines & ~partial_, [this](size_t line) { bytes_[line] = 0; });
    ForEachBit(set.lines, [&](size_t line) { bytes_[line] |= set.bytes; });
    partial_ |= set.lines;
}

void PageBitmap::AddRange(size_t first, size_t count) {
    const size_t end = first + count;
    const size_t bodyStart = std::min(RoundUp(first, kCacheLineBytes), end);
    const size_t bodyEnd = std::max(end / kCacheLineBytes * kCacheLineBytes, bodyStart);
    if (first < bodyStart) {
        Add({BitOfLine(first), BitRange(first % kCacheLineBytes, bodyStart - first)});
    }
    if (bodyStart < bodyEnd) {
        whole_ |= BitRange(bodyStart / kCacheLineBytes, (bodyEnd - bodyStart) / kCacheLineBytes);
    }
    if (bodyEnd < end) {
        Add({BitOfLine(bodyEnd), BitRange(0, end - bodyEnd)});
    }
}

bool PageBitmap::Contains(ByteSet set) const {
    const LineMask rest = set.lines & ~whole_;
    bool contains = (rest & ~partial_) == 0;
    ForEachBit(rest & partial_, [&](size_t line) { contains = contains && (set.bytes & ~bytes_[line]) == 0; });
    return contains;
}

void PageBitmap::MoveTo(size_t page, std::vector<PagePart>& parts) {
    if (whole_ != 0) {
        parts.push_back({page, {whole_, kWholeLine}});
    }
    for (LineMask left = partial_ & ~whole_; left != 0;) {
        ByteSet set{0, bytes_[static_cast<size_t>(std::countr_zero(left))]};
        ForEachBit(left, [&](size_t line) {
            if (bytes_[line] == set.bytes) {
                set.lines |= LineMask{1} << line;
            }
        });
        parts.push_back({page, set});
        left &= ~set.lines;
    }
    whole_ = partial_ = 0;
}

void ListPageParts(const Footprint& footprint, std::vector<PagePart>& parts) {
    parts.clear();
    PageBitmap bitmap;
    size_t openPage = 0;
    const auto addRange = [&](size_t page, size_t first, size_t count) {
        if (page != openPage) {
            bitmap.MoveTo(openPage, parts);
            openPage = page;
        }
        bitmap.AddRange(first, count);
    };
    WithLongestRuns(footprint).ForEachRegion([&](const Region& region) {
        for (size_t row = 0; row < region.rows; ++row) {
            ForEachUnit<kPageBytes>(gGm.map.OffsetOf(region.start) + row * region.pitch, region.rowBytes, addRange);
        }
    });
    bitmap.MoveTo(openPage, parts);
}

}  // namespace cubegroup::detail
