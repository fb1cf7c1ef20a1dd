// The order in which Iterate goes through a piece.
//
// Tiles go in groups, since L1 holds several blocks of one operand. With `iterateOrder` 0, a group is `stepN` columns
// of tiles, and is walked row by row. With 1, it is `stepM` rows of tiles, and is walked column by column.
#pragma once

#include <optional>

#include "cubegroup/matmul/detail/engine.h"

namespace cubegroup::detail {

/// A block of C, and the part of K that is summed for it.
struct Tile {
    TileExtent block;
    int32_t firstK;
    int32_t depth;
};

/// The policy's choice; or SplitM, which is the default where a product that two AIVs share goes to UB.
TileChoice TileChoiceOf(const MatmulTypes& types, const MatmulState& state);

/// This AIV's half of a block, if the choice is a split. The first AIV has the odd row or column.
TileExtent OwnPartOf(TileExtent block, TileChoice choice);

class TileOrder {
public:
    TileOrder(const MatmulTypes& types, const MatmulState& state);

    /// The tiles that are computed.
    int64_t Count() const;

    /// The first of those from `place` on. Moves `place` past it.
    std::optional<Tile> Next(int64_t& place) const;

    /// The elements of a tile that is not at an edge.
    int64_t FullTileElements() const { return rows_.block * columns_.block; }

private:
    struct Cut {
        int64_t extent;
        int64_t block;

        int64_t Blocks() const { return CeilDiv(extent, block); }
        int32_t First(int64_t index) const { return static_cast<int32_t>(index * block); }
        int32_t Size(int64_t index) const { return static_cast<int32_t>(std::min(block, extent - index * block)); }
    };

    int64_t Places() const { return rows_.Blocks() * columns_.Blocks() * depth_.Blocks(); }
    std::optional<Tile> At(int64_t place) const;

    Cut rows_;
    Cut columns_;
    Cut depth_;
    bool groupsRows_;
    int64_t groupSize_;
    TileChoice choice_;
};

}  // namespace cubegroup::detail
