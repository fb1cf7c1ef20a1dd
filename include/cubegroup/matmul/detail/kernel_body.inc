// The tile kernel, over the primitives of one instruction set. kernels.h includes it once for each.

#include "cubegroup/matmul/detail/packing.inc"

inline constexpr int kBlockWords = 256;
inline constexpr int kBlockColumns = 512;
inline constexpr int kTransposedRows = 48;  ///< A transposed A is packed this many rows at a time.
inline constexpr int kPanelPrefetchBytes = 1024;

/// What a register tile starts from and where it goes. `start` is null for zeroes; a bias has a `startPitch` of 0.
struct Destination {
    uint32_t* c;
    int64_t pitch;
    const uint32_t* start;
    int64_t startPitch;

    CUBEGROUP_INLINE Destination Below(int rows) const {
        return {c + rows * pitch, pitch, start != nullptr ? start + rows * startPitch : nullptr, startPitch};
    }
};

/// For C from `column` on. Its sums start from its old values if `accumulates`, and else from the bias.
CUBEGROUP_INLINE Destination DestinationOf(const Product& product, int column, bool accumulates) {
    uint32_t* c = static_cast<uint32_t*>(product.c) + column;
    const auto* bias = static_cast<const uint32_t*>(product.bias);
    return accumulates ? Destination{c, product.pitchC, c, product.pitchC}
                       : Destination{c, product.pitchC, bias != nullptr ? bias + column : nullptr, 0};
}

/// The register tile: kRows by kVectors, from column `column`. Its last vector has `lastCount` columns.
template <class Sum, int kRows, int kVectors, class Blocks>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): the loops unroll, and must share `sums` in registers
CUBEGROUP_INLINE void MultiplyTile(const uint32_t* a, const uint32_t* b, int words, const Destination& to, int column,
                                   int lastCount) {
    Sum sums[size_t{kRows}][size_t{kVectors}];
    uint32_t* const c = to.c + column;
    const int64_t pitch = to.pitch;
    CUBEGROUP_UNROLL
    for (int row = 0; row < kRows; ++row) {
        CUBEGROUP_UNROLL
        for (int vector = 0; vector < kVectors; ++vector) {
            sums[row][vector] = Sum{};
        }
    }
    if (to.start != nullptr) {
        CUBEGROUP_UNROLL
        for (int row = 0; row < kRows; ++row) {
            CUBEGROUP_UNROLL
            for (int vector = 0; vector < kVectors; ++vector) {
                sums[row][vector] =
                    reinterpret_cast<Sum>(LoadWords(to.start + row * to.startPitch + column + vector * kLanes,
                                                    vector + 1 < kVectors ? kLanes : lastCount));
            }
        }
    }
    CUBEGROUP_UNROLL_BY(2)
    for (int word = 0; word < words; ++word, ++a, b += kPanelColumns) {
        Words fromB[size_t{kVectors}];
        CUBEGROUP_UNROLL
        for (int vector = 0; vector < kVectors; ++vector) {
            fromB[vector] = LoadWords(b + vector * kLanes, kLanes);
            if (Blocks::kPanelsLeaveL1 && vector * kLanes % 16 == 0) {
                PrefetchAt<3>(b + vector * kLanes, kPanelPrefetchBytes);
            }
        }
        CUBEGROUP_UNROLL
        for (int row = 0; row < kRows; ++row) {
            const Words fromA = Broadcast(a + row * Blocks::kRowWords);
            CUBEGROUP_UNROLL
            for (int vector = 0; vector < kVectors; ++vector) {
                sums[row][vector] = MultiplyAdd(sums[row][vector], fromA, fromB[vector]);
            }
        }
    }
    CUBEGROUP_UNROLL
    for (int row = 0; row < kRows; ++row) {
        CUBEGROUP_UNROLL
        for (int vector = 0; vector < kVectors; ++vector) {
            auto result = reinterpret_cast<Words>(sums[row][vector]);
            if constexpr (kOffsetsA<Sum>) {
                result -= LoadWords(b + vector * kLanes, kLanes);
            }
            StoreWords(c + row * pitch + vector * kLanes, result, vector + 1 < kVectors ? kLanes : lastCount);
        }
    }
}

/// The sizes that follow from a StaticShape, for inputs that pack kPerWord to a word.
template <class Shape, int kPerWord>
struct Blocking {
    static constexpr int kAllWords = CeilDiv(Shape::kDepth, kPerWord);
    /// 0 unless every block has the same, known, count.
    static constexpr int kWords = kAllWords <= kBlockWords ? kAllWords : 0;
    static constexpr int kColumns = Shape::kColumns <= kBlockColumns ? Shape::kColumns : 0;

    // The padding keeps rows, and panels, out of each other's cache sets.
    static constexpr int kRowWords = RoundUp(kWords > 0 ? kWords : kBlockWords, 16) + 16;
    static constexpr int kPanelWords = (kRowWords - 15) * kPanelColumns;

    static constexpr bool kPanelsLeaveL1 = kWords == 0 || kColumns == 0 || kWords * kColumns > 8192;

    /// A product narrower than a panel has registers left for more rows.
    static constexpr int kRows = kColumns > 0 && kColumns < kPanelColumns
                                     ? Least(Least(kTileRows* kTileVectors / CeilDiv(kColumns, kLanes), 16),
                                             Shape::kRows)
                                     : kTileRows;
};

template <class Sum, class Blocks, int kRows, int kVectors>
CUBEGROUP_INLINE void MultiplyEdge(const uint32_t* a, const uint32_t* b, int words, const Destination& to, int column,
                                   int count) {
    if constexpr (kVectors > 1) {
        if (count <= (kVectors - 1) * kLanes) {
            return MultiplyEdge<Sum, Blocks, kRows, kVectors - 1>(a, b, words, to, column, count);
        }
    }
    MultiplyTile<Sum, kRows, kVectors, Blocks>(a, b, words, to, column, count - (kVectors - 1) * kLanes);
}

/// A tile that adds to C can do nothing until its part of C has come, so the tile before it asks for that.
template <int kRows>
CUBEGROUP_INLINE void PrefetchNextTile(const Destination& to, int column, int columns) {
    const int64_t next = column + kPanelColumns < columns ? column + kPanelColumns : kRows * to.pitch;
    CUBEGROUP_UNROLL
    for (int row = 0; row < kRows; ++row) {
        CUBEGROUP_UNROLL
        for (int word = 0; word < kPanelColumns; word += 16) {
            PrefetchAt<2>(to.c, (next + row * to.pitch + word) * int64_t{sizeof(uint32_t)});
        }
    }
}

/// kRows packed rows against every panel.
template <class Sum, class Blocks, int kRows>
[[gnu::noinline]] void MultiplyRows(const uint32_t* a, const uint32_t* b, int anyWords, int anyColumns,
                                    const Destination& destination) {
    const Destination to = destination;
    const int words = Blocks::kWords > 0 ? Blocks::kWords : anyWords;
    const int columns = Blocks::kColumns > 0 ? Blocks::kColumns : anyColumns;
    int column = 0;
    if constexpr (Blocks::kColumns == 0 || Blocks::kColumns >= kPanelColumns) {
        CUBEGROUP_UNROLL_BY(1)
        for (; column + kPanelColumns <= columns; column += kPanelColumns, b += Blocks::kPanelWords) {
            if (Blocks::kPanelsLeaveL1 && to.start == to.c) {
                PrefetchNextTile<kRows>(to, column, columns);
            }
            MultiplyTile<Sum, kRows, kTileVectors, Blocks>(a, b, words, to, column, kLanes);
        }
    }
    if constexpr (Blocks::kColumns == 0) {
        if (column < columns) {
            MultiplyEdge<Sum, Blocks, kRows, kTileVectors>(a, b, words, to, column, columns - column);
        }
    } else if constexpr (constexpr int kEdge = Blocks::kColumns % kPanelColumns; kEdge > 0) {
        MultiplyTile<Sum, kRows, CeilDiv(kEdge, kLanes), Blocks>(a, b, words, to, column, (kEdge - 1) % kLanes + 1);
    }
}

/// MultiplyRows for a count of at most kRows. A fixed shape has only two counts, and instantiates only those.
template <class Sum, class Shape, class Blocks, int kRows>
CUBEGROUP_INLINE void MultiplySomeRows(int rows, const uint32_t* a, const uint32_t* b, int words, int columns,
                                       const Destination& to) {
    constexpr int kRaggedRows = kRows == Blocks::kRows ? Shape::kRows % kRows : 0;
    constexpr int kFewer = Shape::kFixed ? kRaggedRows : kRows - 1;
    if constexpr (kFewer > 0) {
        if (rows < kRows) {
            return MultiplySomeRows<Sum, Shape, Blocks, kFewer>(rows, a, b, words, columns, to);
        }
    }
    MultiplyRows<Sum, Blocks, kRows>(a, b, words, columns, to);
}

template <int kPanelWords>
CUBEGROUP_INLINE void AppendOffsetRows(uint32_t* panels, int words, int columns) {
    for (int column = 0; column < columns; column += kLanes) {
        uint32_t* line = panels + column / kPanelColumns * kPanelWords + column % kPanelColumns;
        Words sum{};
        for (int word = 0; word < words; ++word, line += kPanelColumns) {
            sum += MultiplyAdd(Words{}, Words{} + kByteSigns, LoadWords(line, kLanes));
        }
        StoreWords(line, sum, kLanes);
    }
}

/// All of A's rows against one packed block of B.
template <class In, class Shape, class Blocks, bool kPrefetch>
CUBEGROUP_INLINE void MultiplyBlock(const Product& product, const In* a, int depth, const uint32_t* panels, int columns,
                                    Destination to) {
    constexpr int kRows = Blocks::kRows;
    constexpr int kRowsAtOnce = RoundUp(kTransposedRows, kRows);
    const int m = Shape::kFixed ? Shape::kRows : product.m;
    const int64_t pitch = product.pitchA;
    const bool transposed = product.transA;
    const PackedRows<Blocks::kRowWords, kOffsetsA<SumOf<In>>> packed{product.scratch};
    CUBEGROUP_UNROLL_BY(1)
    for (int row = 0; row < m; row += Least(kRows, m - row)) {
        const int rows = Least(kRows, m - row);
        const uint32_t* words = packed.words;
        if (!transposed) {
            PackStraight<kPrefetch>(Stored<In, true>{a + row * pitch, pitch, rows, depth}, packed);
        } else if (row % kRowsAtOnce == 0) {
            PackTransposing(Stored<In, false>{a + row, pitch, Least(kRowsAtOnce, m - row), depth}, packed);
        } else {
            words += row % kRowsAtOnce * Blocks::kRowWords;
        }
        MultiplySomeRows<SumOf<In>, Shape, Blocks, kRows>(rows, words, panels, CeilDiv(depth, kGroup<In>), columns,
                                                          to.Below(row));
    }
}

template <class In, class Shape>
[[gnu::noinline]] void MultiplyInBlocks(const Product& product) {
    // The run-time kernel's blocking does not depend on the type, so the float types share its register tiles.
    using Blocks = Blocking<Shape, Shape::kFixed ? kGroup<In> : 1>;
    constexpr int kBlockDepth = kBlockWords * kGroup<In>;
    constexpr bool kPrefetch = !Shape::kFixed || (int64_t{Shape::kRows} + Shape::kColumns) * Shape::kDepth > 16384;
    constexpr int kPackedAWords = (kTransposedRows + 2 * 16) * Blocks::kRowWords;
    static_assert((kPackedAWords + kBlockColumns / kPanelColumns * Blocks::kPanelWords) * sizeof(uint32_t) <=
                  kScratchBytes);

    const int n = Shape::kFixed ? Shape::kColumns : product.n;
    const int k = Shape::kFixed ? Shape::kDepth : product.k;
    const int64_t pitchB = product.pitchB;
    const auto* a = static_cast<const In*>(product.a);
    const auto* b = static_cast<const In*>(product.b);
    const PackedPanels<Blocks::kPanelWords> panels{product.scratch + kPackedAWords};
    for (int column = 0, columns = 0; column < n; column += columns) {
        columns = Least(kBlockColumns, n - column);
        for (int first = 0, depth = 0; first < k; first += depth) {
            depth = Least(kBlockDepth, k - first);
            if (product.transB) {
                PackTransposing(Stored<In, true>{b + column * pitchB + first, pitchB, columns, depth}, panels);
            } else {
                PackStraight<kPrefetch>(Stored<In, false>{b + first * pitchB + column, pitchB, columns, depth}, panels);
            }
            if constexpr (kOffsetsA<SumOf<In>>) {
                AppendOffsetRows<Blocks::kPanelWords>(panels.words, CeilDiv(depth, kGroup<In>), columns);
            }
            const Destination to = DestinationOf(product, column, first > 0 || product.accumulate);
            MultiplyBlock<In, Shape, Blocks, kPrefetch>(product, a + (product.transA ? first * product.pitchA : first),
                                                        depth, panels.words, columns, to);
        }
    }
}

#include "cubegroup/matmul/detail/small_products.inc"

/// The tile kernel. With a fixed Shape, the product must have that shape.
template <class In, class Shape>
void Multiply(const Product& product) {
    if constexpr (!Shape::kFixed && std::is_same_v<SumOf<In>, Floats>) {
        if (IsSmallAndWhole(product)) {
            return MultiplySmall<In>(product);
        }
    }
    MultiplyInBlocks<In, Shape>(product);
}
