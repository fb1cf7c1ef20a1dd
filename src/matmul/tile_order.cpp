#include "matmul/tile_order.h"

#include "matmul/cube_traits.h"

namespace cubegroup::detail {

TileChoice TileChoiceOf(const MatmulTypes& types, const MatmulState& state) {
    const bool splits = types.tiles == TileChoice::All && types.a.shared && types.b.shared && state.remote &&
                        StoreOf(types.c.position) == Store::Ub && CubeOfThisChip().sharesLocalResults;
    return splits ? TileChoice::SplitM : types.tiles;
}

TileExtent OwnPartOf(TileExtent block, TileChoice choice) {
    if ((choice != TileChoice::SplitM && choice != TileChoice::SplitN) || gCore.IsAic() ||
        gCore.shape.aivsPerBlock != 2) {
        return block;
    }
    int32_t& first = choice == TileChoice::SplitM ? block.row : block.column;
    int32_t& count = choice == TileChoice::SplitM ? block.rows : block.columns;
    const int32_t ofFirstAiv = CeilDiv(count, 2);
    first += gCore.subBlock == 0 ? 0 : ofFirstAiv;
    count = gCore.subBlock == 0 ? ofFirstAiv : count - ofFirstAiv;
    return block;
}

TileOrder::TileOrder(const MatmulTypes& types, const MatmulState& state)
    : rows_{state.m, state.tiling.baseM},
      columns_{state.n, state.tiling.baseN},
      depth_{state.k, types.constants.cfg.isPartialOutput ? state.tiling.baseK : state.k},
      groupsRows_(state.tiling.iterateOrder == 1),
      groupSize_(groupsRows_ ? state.tiling.stepM : state.tiling.stepN),
      choice_(TileChoiceOf(types, state)) {
    if (types.constants.cfg.scheduleType == ScheduleType::OUTER_PRODUCT) {
        // Each Iterate computes two neighbours of a group.
        (groupsRows_ ? rows_ : columns_).block *= 2;
        groupSize_ = CeilDiv<int64_t>(groupSize_, 2);
    }
}

std::optional<Tile> TileOrder::At(int64_t place) const {
    const int64_t part = place % depth_.Blocks();
    const int64_t tile = place / depth_.Blocks();
    const int64_t grouped = (groupsRows_ ? rows_ : columns_).Blocks();
    const int64_t walked = (groupsRows_ ? columns_ : rows_).Blocks();

    const int64_t groupStart = tile / (groupSize_ * walked) * groupSize_;
    const int64_t inGroup = tile - groupStart * walked;
    const int64_t width = std::min(groupSize_, grouped - groupStart);
    int64_t row = inGroup / width;
    int64_t column = groupStart + inGroup % width;
    if (groupsRows_) {
        std::swap(row, column);
    }
    if ((choice_ == TileChoice::UpperTriangle && row > column) ||
        (choice_ == TileChoice::LowerTriangle && row < column)) {
        return std::nullopt;
    }
    return Tile{OwnPartOf({rows_.First(row), columns_.First(column), rows_.Size(row), columns_.Size(column)}, choice_),
                depth_.First(part), depth_.Size(part)};
}

std::optional<Tile> TileOrder::Next(int64_t& place) const {
    while (place < Places()) {
        if (const std::optional<Tile> tile = At(place++)) {
            return tile;
        }
    }
    return std::nullopt;
}

int64_t TileOrder::Count() const {
    if (choice_ != TileChoice::UpperTriangle && choice_ != TileChoice::LowerTriangle) {
        return Places();
    }
    int64_t count = 0;
    for (int64_t place = 0; Next(place);) {
        ++count;
    }
    return count;
}

}  // namespace cubegroup::detail
