#include "cube/transposition.h"

#include <cstring>
#include <utility>

#include "cube/operands.h"

namespace cubegroup::detail {
namespace {

/// The width of the vectors that every host has. A tile is as many rows of it as it has elements.
constexpr size_t kTileBytes = 16;

using Bytes8x16 = uint8_t __attribute__((vector_size(kTileBytes)));
using Shorts16x8 = uint16_t __attribute__((vector_size(kTileBytes)));
using Words32x4 = uint32_t __attribute__((vector_size(kTileBytes)));

/// Takes the lanes of `x` and `y` in turn, from lane kFirst on. Compilers make one instruction of it.
template <size_t kFirst, class Row, size_t... kLane>
[[gnu::always_inline]] inline Row Interleaved(Row x, Row y, std::index_sequence<kLane...> /*lanes*/) {
    return Row{(kLane % 2 == 0 ? x : y)[kFirst + kLane / 2]...};
}

/// The rows of both tiles are a block apart.
template <class Row>
void TransposeTile(const std::byte* source, std::byte* target) {
    constexpr size_t kSide = kTileBytes / sizeof(Row{}[0]);
    constexpr auto kLanes = std::make_index_sequence<kSide>();
    Row rows[kSide];
#pragma GCC unroll 16
    for (size_t row = 0; row < kSide; ++row) {
        std::memcpy(&rows[row], source + row * kBlockBytes, kTileBytes);
    }
#pragma GCC unroll 4
    for (size_t span = 1; span < kSide; span *= 2) {
        Row mixed[kSide];
#pragma GCC unroll 8
        for (size_t pair = 0; pair < kSide / 2; ++pair) {
            mixed[2 * pair] = Interleaved<0>(rows[pair], rows[pair + kSide / 2], kLanes);
            mixed[2 * pair + 1] = Interleaved<kSide / 2>(rows[pair], rows[pair + kSide / 2], kLanes);
        }
#pragma GCC unroll 16
        for (size_t row = 0; row < kSide; ++row) {
            rows[row] = mixed[row];
        }
    }
#pragma GCC unroll 16
    for (size_t row = 0; row < kSide; ++row) {
        std::memcpy(target + row * kBlockBytes, &rows[row], kTileBytes);
    }
}

/// Where the byte that is `byteInRow` along a row of a square lies, if its fractals are `stride` apart.
constexpr size_t OffsetInSquare(size_t row, size_t byteInRow, size_t stride) {
    const size_t fractal = row / kFractalSide + byteInRow / kBlockBytes;
    return fractal * stride + row % kFractalSide * kBlockBytes + byteInRow % kBlockBytes;
}

template <class Row>
void TransposeByTiles(const std::byte* source, std::byte* target, size_t targetStride) {
    constexpr size_t kElementBytes = sizeof(Row{}[0]);
    constexpr size_t kSide = kElementBytes == 1 ? 2 * kFractalSide : kFractalSide;
    constexpr size_t kTileSide = kTileBytes / kElementBytes;
    for (size_t row = 0; row < kSide; row += kTileSide) {
        for (size_t column = 0; column < kSide; column += kTileSide) {
            TransposeTile<Row>(source + OffsetInSquare(row, column * kElementBytes, kFractalBytes),
                               target + OffsetInSquare(column, row * kElementBytes, targetStride));
        }
    }
}

void TransposeNibbles(const std::byte* source, std::byte* target, size_t targetStride) {
    constexpr std::byte kLow{0x0f};
    constexpr std::byte kHigh{0xf0};
    // Two bytes, one above the other, are a square of 2x2.
    for (size_t down = 0; down < kBlockBytes; ++down) {
        for (size_t across = 0; across < kBlockBytes; ++across) {
            const std::byte upper = source[2 * down * kBlockBytes + across];
            const std::byte lower = source[(2 * down + 1) * kBlockBytes + across];
            std::byte* result = target + OffsetInSquare(2 * across, down, targetStride);
            result[0] = (upper & kLow) | lower << 4;
            result[kBlockBytes] = upper >> 4 | (lower & kHigh);
        }
    }
}

}  // namespace

void TransposeSquare(uint32_t elementBits, const std::byte* source, std::byte* target, size_t targetStride) {
    if (elementBits == 4) {
        TransposeNibbles(source, target, targetStride);
    } else if (elementBits == 8) {
        TransposeByTiles<Bytes8x16>(source, target, targetStride);
    } else if (elementBits == 16) {
        TransposeByTiles<Shorts16x8>(source, target, targetStride);
    } else {
        TransposeByTiles<Words32x4>(source, target, targetStride);
    }
}

}  // namespace cubegroup::detail
