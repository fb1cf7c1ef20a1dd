#include "core/footprint.h"

#include <algorithm>

namespace cubegroup::detail {
namespace {

/// One past the last lane that is set.
size_t LanesReached(const LaneMask& mask) {
    for (size_t word = kRepeatBytes / 64; word-- > 0;) {
        if (const uint64_t bits = (mask >> (64 * word)).to_ullong(); bits != 0) {
            return 64 * word + static_cast<size_t>(std::bit_width(bits));
        }
    }
    return 0;
}

const LaneMask& MaskOfRepeat(const Footprint& footprint, uint64_t repeat) {
    return repeat + 1 == footprint.axes[1].count ? footprint.lanes->lastMask : footprint.lanes->mask;
}

/// The farthest byte is in one of the last two repeats. With a block stride of 0, any block may reach it.
uint64_t ReachOfLanes(const Footprint& footprint) {
    const auto& [blocks, repeats, unused] = footprint.axes;
    uint64_t reach = 0;
    for (uint64_t repeat = std::max<uint64_t>(repeats.count, 2) - 2; repeat < repeats.count; ++repeat) {
        const uint64_t bytes = LanesReached(MaskOfRepeat(footprint, repeat)) * footprint.elementBits / 8;
        if (bytes == 0) {
            continue;
        }
        const uint64_t lastBlock = (bytes - 1) / footprint.runBytes;
        const uint64_t inBlock =
            blocks.stride == 0 && lastBlock > 0 ? footprint.runBytes : bytes - lastBlock * footprint.runBytes;
        reach = std::max(reach, repeat * repeats.stride + lastBlock * blocks.stride + inBlock);
    }
    return reach;
}

void Append(std::vector<Piece>& pieces, const Piece& piece) {
    if (!pieces.empty()) {
        Piece& last = pieces.back();
        if (last.offset + last.bytes == piece.offset && last.streamOffset + last.bytes == piece.streamOffset) {
            last.bytes += piece.bytes;
            return;
        }
    }
    pieces.push_back(piece);
}

void ListPiecesOfRepeat(const Footprint& footprint, const LaneMask& mask, std::vector<Piece>& pieces) {
    const size_t elementBytes = footprint.elementBits / 8;
    const size_t perBlock = footprint.runBytes / elementBytes;
    const LaneMask oneBlock = FirstLanes(perBlock);
    pieces.clear();
    for (size_t block = 0; block < footprint.axes[0].count; ++block) {
        ForEachRunOfOnes((mask >> (block * perBlock) & oneBlock).to_ullong(), [&](size_t first, size_t count) {
            Append(pieces, {block * footprint.axes[0].stride + first * elementBytes,
                            block * footprint.runBytes + first * elementBytes, count * elementBytes});
        });
    }
}

void ListPiecesOfLanes(const Footprint& footprint, std::vector<Piece>& pieces) {
    static std::vector<Piece> ofRepeat;
    const auto& [blocks, repeats, unused] = footprint.axes;
    for (uint64_t repeat = 0; repeat < repeats.count; ++repeat) {
        if (repeat == 0 || repeat + 1 == repeats.count) {
            ListPiecesOfRepeat(footprint, MaskOfRepeat(footprint, repeat), ofRepeat);
        }
        for (const Piece& piece : ofRepeat) {
            Append(pieces, {repeat * repeats.stride + piece.offset,
                            repeat * blocks.count * footprint.runBytes + piece.streamOffset, piece.bytes});
        }
    }
}

}  // namespace

uint64_t Footprint::Reach() const {
    if (Empty()) {
        return 0;
    }
    if (lanes != nullptr) {
        return ReachOfLanes(*this);
    }
    uint64_t reach = runBytes;
    for (const Axis& axis : axes) {
        uint64_t along = 0;
        if (__builtin_mul_overflow(axis.count - 1, axis.stride, &along) ||
            __builtin_add_overflow(reach, along, &reach)) {
            return UINT64_MAX;
        }
    }
    return reach;
}

void ListPieces(const Footprint& footprint, std::vector<Piece>& pieces) {
    pieces.clear();
    if (footprint.Empty()) {
        return;
    }
    if (footprint.lanes != nullptr) {
        ListPiecesOfLanes(footprint, pieces);
        return;
    }
    const auto& [inner, middle, outer] = footprint.axes;
    uint64_t streamOffset = 0;
    for (uint64_t third = 0; third < outer.count; ++third) {
        for (uint64_t second = 0; second < middle.count; ++second) {
            const uint64_t base = third * outer.stride + second * middle.stride;
            for (uint64_t first = 0; first < inner.count; ++first, streamOffset += footprint.runBytes) {
                Append(pieces, {base + first * inner.stride, streamOffset, footprint.runBytes});
            }
        }
    }
}

}  // namespace cubegroup::detail
