// The run-time kernel's way with a small product of whole fractals, over the primitives of one instruction set.
//
// Such a product stays in L1 and has no ragged edge. So it needs no blocks, prefetches or masks, which would take
// longer than its arithmetic does.

inline constexpr int kFractalRows = 16;
inline constexpr int kSmallOperandWords = 4096;

struct SmallBlocking : Blocking<AnyShape, 1> {
    static constexpr bool kPanelsLeaveL1 = false;
};

CUBEGROUP_INLINE bool IsSmallAndWhole(const Product& product) {
    return (product.m | product.n | product.k) % kFractalRows == 0 && !product.transA && product.k <= kBlockWords &&
           int64_t{product.m} * product.k <= kSmallOperandWords && int64_t{product.n} * product.k <= kSmallOperandWords;
}

/// The last kRowsLeft rows of a fractal against kVectors of a panel, in as few register tiles as can hold them.
template <int kVectors, int kRowsLeft = kFractalRows>
CUBEGROUP_INLINE void MultiplyFractal(const uint32_t* a, const uint32_t* b, int words, Destination to, int column) {
    constexpr int kRows = Least(kRowsLeft, kTileRows * kTileVectors / kVectors);
    MultiplyTile<Floats, kRows, kVectors, SmallBlocking>(a, b, words, to, column, kLanes);
    if constexpr (kRowsLeft > kRows) {
        MultiplyFractal<kVectors, kRowsLeft - kRows>(a + kRows * SmallBlocking::kRowWords, b, words, to.Below(kRows),
                                                     column);
    }
}

/// The same for a panel with `count` columns, of which there are at most kVectors.
template <int kVectors>
CUBEGROUP_INLINE void MultiplyFractalByPanel(const uint32_t* a, const uint32_t* b, int words, const Destination& to,
                                             int column, int count) {
    if constexpr (kVectors * kLanes > kFractalRows) {
        if (count < kVectors * kLanes) {
            return MultiplyFractalByPanel<kVectors - 1>(a, b, words, to, column, count);
        }
    }
    MultiplyFractal<kVectors>(a, b, words, to, column);
}

/// A template only so that it is compiled where it is used. The float types share it.
template <class Blocks>
[[gnu::noinline]] void MultiplyFractalByPanels(const uint32_t* a, const uint32_t* b, int words, int columns,
                                               const Destination& destination) {
    const Destination to = destination;
    for (int column = 0; column < columns; column += kPanelColumns, b += Blocks::kPanelWords) {
        MultiplyFractalByPanel<kTileVectors>(a, b, words, to, column, columns - column);
    }
}

/// Packs `lines`, a multiple of 16, of as many words.
template <class Source, class Packed>
CUBEGROUP_INLINE void PackFractals(const Source source, const Packed packed) {
    for (int first = 0; first < source.Lines(); first += kFractalRows) {
        for (int word = 0; word < source.LineWords(); word += kLanes) {
            CUBEGROUP_UNROLL
            for (int line = 0; line < kFractalRows; ++line) {
                packed.Store(first + line, word, source.template Load<true>(first + line, word));
            }
        }
    }
}

template <class In>
[[gnu::noinline]] void MultiplySmall(const Product& product) {
    const int n = product.n;
    const int k = product.k;
    const auto* a = static_cast<const In*>(product.a);
    const auto* b = static_cast<const In*>(product.b);
    const PackedRows<SmallBlocking::kRowWords, false> rows{product.scratch};
    const PackedPanels<SmallBlocking::kPanelWords> panels{product.scratch + kFractalRows * SmallBlocking::kRowWords};
    if (product.transB) {
        PackTransposing(Stored<In, true>{b, product.pitchB, n, k}, panels);
    } else {
        PackFractals(Stored<In, false>{b, product.pitchB, n, k}, panels);
    }
    const Destination to = DestinationOf(product, 0, product.accumulate);
    for (int row = 0; row < product.m; row += kFractalRows) {
        PackFractals(Stored<In, true>{a + row * product.pitchA, product.pitchA, kFractalRows, k}, rows);
        MultiplyFractalByPanels<SmallBlocking>(rows.words, panels.words, k, n, to.Below(row));
    }
}
