// Vector primitives for kernel_body.inc in the compiler's own 16-byte vectors, for any CPU.
//
// Every set defines the same names. A load or store with a `count` touches only that many elements, and loads zeroes
// for the rest; the count may be more than a vector holds.

inline constexpr int kLanes = 4;
inline constexpr int kTileVectors = 2;
inline constexpr int kInt8Group = 1;       ///< The int8_t values, consecutive in k, that share a 32-bit lane.
inline constexpr bool kUnsignedA = false;  ///< Whether MultiplyAdd takes the bytes of `a` as unsigned.

using Floats = float __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));

template <class T>
CUBEGROUP_INLINE Words LoadLanes(const void* source, int count) {
    T values[kLanes] = {};
    if (count >= kLanes) {
        std::memcpy(values, source, sizeof(values));
    } else {
        std::memcpy(values, source, static_cast<size_t>(count) * sizeof(T));
    }
    return Words{static_cast<uint32_t>(values[0]), static_cast<uint32_t>(values[1]), static_cast<uint32_t>(values[2]),
                 static_cast<uint32_t>(values[3])};
}

CUBEGROUP_INLINE Words LoadWords(const void* source, int count) {
    return LoadLanes<uint32_t>(source, count);
}

CUBEGROUP_INLINE void StoreWords(void* target, Words words, int count) {
    if (count >= kLanes) {
        std::memcpy(target, &words, sizeof(words));
    } else {
        std::memcpy(target, &words, static_cast<size_t>(count) * sizeof(uint32_t));
    }
}

CUBEGROUP_INLINE Words Widen(const half* source, int count) {
    using Signed = int32_t __attribute__((vector_size(16)));
    const Words bits = LoadLanes<uint16_t>(source, count);
    const Words rest = bits & 0x7fffU;
    const auto subnormal =
        reinterpret_cast<Words>(__builtin_convertvector(reinterpret_cast<Signed>(rest), Floats) * 0x1p-24F);
    const Words normal = (rest << 13U) + 0x38000000U + (reinterpret_cast<Words>(rest >= 0x7c00U) & 0x38000000U);
    const auto small = reinterpret_cast<Words>(rest < 0x400U);
    return (bits & 0x8000U) << 16U | (subnormal & small) | (normal & ~small);
}

CUBEGROUP_INLINE Words Widen(const bfloat16_t* source, int count) {
    return LoadLanes<uint16_t>(source, count) << 16U;
}

/// One value to a lane, sign-extended.
CUBEGROUP_INLINE Words Widen(const int8_t* source, int count) {
    return LoadLanes<int8_t>(source, count);
}

/// kInt8Group values to a lane.
CUBEGROUP_INLINE Words LoadGroups(const int8_t* source, int count) {
    return Widen(source, count);
}

CUBEGROUP_INLINE Words Broadcast(const uint32_t* word) {
    return Words{} + *word;
}

CUBEGROUP_INLINE Floats MultiplyAdd(Floats sum, Words a, Words b) {
    return sum + reinterpret_cast<Floats>(a) * reinterpret_cast<Floats>(b);
}

CUBEGROUP_INLINE Words MultiplyAdd(Words sum, Words a, Words b) {
    return sum + a * b;
}

/// Interleaves two vectors: `low` from their first halves, and `high` from their second.
CUBEGROUP_INLINE void Zip(Words x, Words y, Words& low, Words& high) {
    low = Words{x[0], y[0], x[1], y[1]};
    high = Words{x[2], y[2], x[3], y[3]};
}
