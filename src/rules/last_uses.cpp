#include "rules/last_uses.h"

#include <algorithm>

namespace cubegroup::detail {
namespace {

using ByteSpan = std::pair<const std::byte*, const std::byte*>;

const std::byte* StartOf(const Region& region) {
    return static_cast<const std::byte*>(region.start);
}

/// Rows that touch or overlap are one row.
Region Merged(const Region& region) {
    return region.rows == 1 || region.pitch <= region.rowBytes ? Region{region.start, region.Span()} : region;
}

/// The first bytes that a run shares with a merged region.
std::optional<ByteSpan> SharedWithRun(const Region& region, const std::byte* first, const std::byte* end) {
    size_t row = 0;
    if (const std::byte* firstEnd = StartOf(region) + region.rowBytes; first >= firstEnd) {
        row = region.rows == 1 ? 1 : static_cast<size_t>(first - firstEnd) / region.pitch + 1;
    }
    const std::byte* rowStart = StartOf(region) + row * region.pitch;
    if (row >= region.rows || rowStart >= end) {
        return std::nullopt;
    }
    return ByteSpan{std::max(first, rowStart), std::min(end, rowStart + region.rowBytes)};
}

std::optional<ByteSpan> SharedBytes(Region one, Region other) {
    if (StartOf(one) + one.Span() <= StartOf(other) || StartOf(other) + other.Span() <= StartOf(one)) {
        return std::nullopt;
    }
    // At one pitch, each row of the region that starts later meets the other as its first row does.
    const bool samePitch = one.pitch == other.pitch;
    if (samePitch ? StartOf(one) < StartOf(other) : one.rows > other.rows) {
        std::swap(one, other);
    }
    for (size_t row = 0; row < (samePitch ? 1 : one.rows); ++row) {
        const std::byte* first = StartOf(one) + row * one.pitch;
        if (const std::optional<ByteSpan> shared = SharedWithRun(other, first, first + one.rowBytes)) {
            return shared;
        }
    }
    return std::nullopt;
}

}  // namespace

Use LocalUses::UseOfByte(size_t offset) const {
    const size_t block = offset / kBlockBytes;
    if (block >= epochs_.size()) {
        return {};
    }
    return isSplit_[block] != 0 ? bytes_[block][offset % kBlockBytes] : Use{epochs_[block], sites_[block]};
}

std::optional<Overlap> LocalUses::FindAfter(uint32_t known, const std::byte* store, size_t offset, size_t bytes) const {
    const size_t end = offset + bytes;
    const size_t endBlock = std::min(CeilDiv(end, kBlockBytes), epochs_.size());
    uint32_t anyLater = 0;
    for (size_t block = offset / kBlockBytes; block < endBlock; ++block) {
        anyLater |= static_cast<uint32_t>(epochs_[block] > known);
    }
    for (size_t first = offset; anyLater != 0 && first < end; ++first) {
        const size_t block = first / kBlockBytes;
        if (block >= endBlock || epochs_[block] <= known) {
            first = (block + 1) * kBlockBytes - 1;
        } else if (const Use use = UseOfByte(first); use.epoch > known) {
            return Overlap{use, store + first, end - first};
        }
    }
    return std::nullopt;
}

void LocalUses::RecordInBlock(Use use, size_t offset, size_t bytes) {
    const size_t block = offset / kBlockBytes;
    if (bytes_.size() <= block) {
        bytes_.resize(block + 1);
    }
    if (isSplit_[block] == 0) {
        bytes_[block].fill({epochs_[block], sites_[block]});
        isSplit_[block] = 1;
    }
    std::fill_n(bytes_[block].begin() + offset % kBlockBytes, bytes, use);
    epochs_[block] = use.epoch;
}

void LocalUses::Record(Use use, size_t offset, size_t bytes) {
    const size_t end = offset + bytes;
    if (const size_t blocks = CeilDiv(end, kBlockBytes); blocks > epochs_.size()) {
        epochs_.resize(blocks);
        sites_.resize(blocks);
        isSplit_.resize(blocks);
    }
    latest_ = use.epoch;
    const size_t headEnd = std::min(RoundUp(offset, kBlockBytes), end);
    const size_t tailStart = std::max(end / kBlockBytes * kBlockBytes, headEnd);
    if (offset < headEnd) {
        RecordInBlock(use, offset, headEnd - offset);
    }
    if (tailStart < end) {
        RecordInBlock(use, tailStart, end - tailStart);
    }
    const size_t first = headEnd / kBlockBytes;
    const size_t whole = (tailStart - headEnd) / kBlockBytes;
    std::fill_n(epochs_.data() + first, whole, use.epoch);
    std::fill_n(sites_.data() + first, whole, use.site);
    std::fill_n(isSplit_.data() + first, whole, 0);
}

void LocalUses::Clear() {
    latest_ = 0;
    epochs_.clear();
    sites_.clear();
    isSplit_.clear();
}

std::optional<Overlap> GmUses::FindAfter(uint32_t known, const Region& region, bool isAtomic) const {
    if (entries_.empty() || StartOf(region) >= highest_ || StartOf(region) + region.Span() <= lowest_) {
        return std::nullopt;
    }
    const Region merged = Merged(region);
    for (auto entry = entries_.rbegin(); entry != entries_.rend() && entry->use.epoch > known; ++entry) {
        if (isAtomic && entry->isAtomic) {
            continue;
        }
        if (const std::optional<ByteSpan> shared = SharedBytes(entry->region, merged)) {
            return Overlap{entry->use, shared->first, static_cast<size_t>(shared->second - shared->first)};
        }
    }
    return std::nullopt;
}

void GmUses::Record(Use use, const Region& region, bool isAtomic) {
    const Region merged = Merged(region);
    const std::byte* start = StartOf(merged);
    lowest_ = entries_.empty() ? start : std::min(lowest_, start);
    highest_ = std::max(highest_, start + merged.Span());
    // A loop that goes through an array is one entry.
    if (!entries_.empty() && merged.rows == 1) {
        Entry& last = entries_.back();
        const std::byte* lastStart = StartOf(last.region);
        if (last.use == use && last.isAtomic == isAtomic && last.region.rows == 1 && start >= lastStart &&
            start <= lastStart + last.region.rowBytes) {
            last.region.rowBytes =
                std::max(last.region.rowBytes, static_cast<size_t>(start - lastStart) + merged.rowBytes);
            return;
        }
    }
    if (entries_.size() == kRemembered) {
        entries_.pop_front();
    }
    entries_.push_back({use, merged, isAtomic});
}

}  // namespace cubegroup::detail
