// How the tile kernel's operands are packed, over the primitives of one instruction set.
//
// Operands are packed into 32-bit *words*: one float, or a group of int8_t values that are consecutive in k. A block of
// B is packed once into *panels* as wide as the register tile, and stays in L2. A is packed a few rows at a time, which
// stay in L1 while they meet every panel.

inline constexpr int kTileRows = 6;
inline constexpr int kPanelColumns = kTileVectors * kLanes;
inline constexpr int kPrefetchLines = 8;
inline constexpr uint32_t kByteSigns = 0x80808080;

template <class In>
inline constexpr int kGroup = std::is_same_v<In, int8_t> ? kInt8Group : 1;

template <class In>
using SumOf = std::conditional_t<std::is_same_v<In, int8_t>, Words, Floats>;

/// VNNI multiplies unsigned bytes by signed ones. So A is packed with 128 added, and each panel ends in a row that
/// holds what that adds to its columns.
template <class Sum>
inline constexpr bool kOffsetsA = (kUnsignedA && std::is_same_v<Sum, Words>);

/// The address need not be valid. kLevel is 3 for L1, and 2 for L2.
template <int kLevel>
CUBEGROUP_INLINE void PrefetchAt(const void* origin, int64_t bytes) {
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<intptr_t>(origin) + bytes), 0, kLevel);
}

constexpr int Least(int x, int y) {
    return x < y ? x : y;
}

/// One vector of words from a row that runs along k. `count` values are left in the row.
template <class In>
CUBEGROUP_INLINE Words LoadAlongK(const In* source, int count) {
    if constexpr (std::is_same_v<In, float>) {
        return LoadWords(source, count);
    } else if constexpr (std::is_same_v<In, int8_t>) {
        return LoadGroups(source, count);
    } else {
        return Widen(source, count);
    }
}

/// One word of each of `count` columns, from rows that run across k. `depth` rows are left.
template <class In>
CUBEGROUP_INLINE Words LoadAcrossK(const In* source, int64_t pitch, int depth, int count) {
    if constexpr (kGroup<In> == 1) {
        return LoadAlongK(source, count);
    } else {
        constexpr int kBits = 32 / kGroup<In>;
        Words words{};
        CUBEGROUP_UNROLL
        for (int member = 0; member < kGroup<In>; ++member) {
            if (member < depth) {
                words |= (Widen(source + member * pitch, count) & ((1U << kBits) - 1)) << (member * kBits);
            }
        }
        return words;
    }
}

/// A block of an operand as it is stored: *lines* of words, which run along k if kAlongK.
template <class In, bool kAlongK>
struct Stored {
    const In* origin;
    int64_t pitch;
    int extent;  ///< Rows of A, or columns of B.
    int depth;

    CUBEGROUP_INLINE int Lines() const { return kAlongK ? extent : CeilDiv(depth, kGroup<In>); }
    CUBEGROUP_INLINE int LineWords() const { return kAlongK ? CeilDiv(depth, kGroup<In>) : extent; }
    CUBEGROUP_INLINE int WholeWords() const { return kAlongK ? depth / kGroup<In> : extent; }

    /// kWhole promises that the line has a whole vector from `word` on.
    template <bool kWhole>
    CUBEGROUP_INLINE Words Load(int line, int word) const {
        constexpr int kPer = kGroup<In>;
        if constexpr (kAlongK) {
            return LoadAlongK(origin + line * pitch + word * kPer, kWhole ? kLanes * kPer : depth - word * kPer);
        } else {
            return LoadAcrossK(origin + line * kPer * pitch + word, pitch, depth - line * kPer,
                               kWhole ? kLanes : extent - word);
        }
    }

    /// The hardware does not prefetch from one line to the next, since they are usually pages apart.
    CUBEGROUP_INLINE void Prefetch(int line, int word) const {
        const int64_t element = kAlongK ? line * pitch + word * kGroup<In> : line * kGroup<In> * pitch + word;
        CUBEGROUP_UNROLL
        for (int member = 0; member < (kAlongK ? 1 : kGroup<In>); ++member) {
            PrefetchAt<2>(origin, (element + member * pitch) * int64_t{sizeof(In)});
        }
    }
};

/// Packed A: a line is a row.
template <int kRowWords, bool kOffset>
struct PackedRows {
    static constexpr bool kAlongK = true;
    uint32_t* words;

    CUBEGROUP_INLINE void Store(int line, int word, Words value) const {
        StoreWords(words + line * kRowWords + word, kOffset ? value ^ kByteSigns : value, kLanes);
    }
};

/// Packed B: a line is one word of every column, cut into panels.
template <int kPanelWords>
struct PackedPanels {
    static constexpr bool kAlongK = false;
    uint32_t* words;

    CUBEGROUP_INLINE void Store(int line, int word, Words value) const {
        const auto column = static_cast<size_t>(word);
        StoreWords(words + column / kPanelColumns * kPanelWords + line * kPanelColumns + column % kPanelColumns, value,
                   kLanes);
    }
};

CUBEGROUP_INLINE void Transpose(Words (&square)[kLanes]) {
    CUBEGROUP_UNROLL
    for (int round = 0; round < std::countr_zero(unsigned{kLanes}); ++round) {
        Words zipped[kLanes];
        CUBEGROUP_UNROLL
        for (int pair = 0; pair < kLanes / 2; ++pair) {
            Zip(square[pair], square[pair + kLanes / 2], zipped[2 * pair], zipped[2 * pair + 1]);
        }
        CUBEGROUP_UNROLL
        for (int line = 0; line < kLanes; ++line) {
            square[line] = zipped[line];
        }
    }
}

/// Packs a block whose lines run the other way, square by square.
template <class Source, class Packed>
[[gnu::noinline]] void PackTransposing(const Source source, const Packed packed) {
    for (int line = 0; line < source.Lines(); line += kLanes) {
        for (int word = 0; word < source.LineWords(); word += kLanes) {
            Words square[kLanes];
            if (line + kLanes <= source.Lines() && word + kLanes <= source.WholeWords()) {
                CUBEGROUP_UNROLL
                for (int lane = 0; lane < kLanes; ++lane) {
                    square[lane] = source.template Load<true>(line + lane, word);
                    source.Prefetch(line + lane + kLanes, word);
                }
            } else {
                for (int lane = 0; lane < kLanes; ++lane) {
                    square[lane] =
                        line + lane < source.Lines() ? source.template Load<false>(line + lane, word) : Words{};
                }
            }
            Transpose(square);
            CUBEGROUP_UNROLL
            for (int lane = 0; lane < kLanes; ++lane) {
                packed.Store(word + lane, line, square[lane]);
            }
        }
    }
}

/// Packs a block whose lines run the right way. kPrefetch is false for one too small to need it.
template <bool kPrefetch, class Source, class Packed>
CUBEGROUP_INLINE void PackStraight(const Source source, const Packed packed) {
    const int wholeWords = source.WholeWords();
    for (int line = 0; line < source.Lines(); ++line) {
        int word = 0;
        CUBEGROUP_UNROLL_BY(4)
        for (; word + kLanes <= wholeWords; word += kLanes) {
            packed.Store(line, word, source.template Load<true>(line, word));
            if (kPrefetch && (kLanes >= 16 || word % 16 == 0)) {
                source.Prefetch(line + (Packed::kAlongK ? kTileRows : kPrefetchLines), word);
            }
        }
        if (word < source.LineWords()) {
            packed.Store(line, word, source.template Load<false>(line, word));
        }
    }
}
