// Vector primitives for kernel_body.inc in AVX-512. simd_portable.inc gives their contracts.

inline constexpr int kLanes = 16;
inline constexpr int kTileVectors = 4;
inline constexpr int kInt8Group = 4;
inline constexpr bool kUnsignedA = true;

using Floats = float __attribute__((vector_size(64)));
using Words = uint32_t __attribute__((vector_size(64)));

// The conversions below are the zero-masking forms, because g++ 12 warns of an uninitialised value in the plain ones.
inline constexpr __mmask16 kEveryLane = 0xffff;

CUBEGROUP_INLINE __mmask16 LaneMask(int count) {
    return static_cast<__mmask16>((1U << count) - 1);
}

CUBEGROUP_INLINE __m256i LoadShorts(const void* source, int count) {
    return count >= kLanes ? _mm256_loadu_si256(static_cast<const __m256i*>(source))
                           : _mm256_maskz_loadu_epi16(LaneMask(count), source);
}

CUBEGROUP_INLINE Words LoadWords(const void* source, int count) {
    return reinterpret_cast<Words>(count >= kLanes ? _mm512_loadu_si512(source)
                                                   : _mm512_maskz_loadu_epi32(LaneMask(count), source));
}

CUBEGROUP_INLINE void StoreWords(void* target, Words words, int count) {
    if (count >= kLanes) {
        _mm512_storeu_si512(target, reinterpret_cast<__m512i>(words));
    } else {
        _mm512_mask_storeu_epi32(target, LaneMask(count), reinterpret_cast<__m512i>(words));
    }
}

CUBEGROUP_INLINE Words Widen(const half* source, int count) {
    return reinterpret_cast<Words>(_mm512_maskz_cvtph_ps(kEveryLane, LoadShorts(source, count)));
}

CUBEGROUP_INLINE Words Widen(const bfloat16_t* source, int count) {
    return reinterpret_cast<Words>(_mm512_maskz_cvtepu16_epi32(kEveryLane, LoadShorts(source, count))) << 16U;
}

CUBEGROUP_INLINE Words Widen(const int8_t* source, int count) {
    const __m128i bytes = count >= kLanes ? _mm_loadu_si128(reinterpret_cast<const __m128i*>(source))
                                          : _mm_maskz_loadu_epi8(LaneMask(count), source);
    return reinterpret_cast<Words>(_mm512_maskz_cvtepi8_epi32(kEveryLane, bytes));
}

CUBEGROUP_INLINE Words LoadGroups(const int8_t* source, int count) {
    return reinterpret_cast<Words>(count >= 4 * kLanes ? _mm512_loadu_si512(source)
                                                       : _mm512_maskz_loadu_epi8((uint64_t{1} << count) - 1, source));
}

CUBEGROUP_INLINE Words Broadcast(const uint32_t* word) {
    return Words{} + *word;
}

CUBEGROUP_INLINE Floats MultiplyAdd(Floats sum, Words a, Words b) {
    return _mm512_fmadd_ps(reinterpret_cast<__m512>(a), reinterpret_cast<__m512>(b), sum);
}

/// `a` holds unsigned bytes. In assembly, so that the float kernels beside it need no VNNI.
CUBEGROUP_INLINE Words MultiplyAdd(Words sum, Words a, Words b) {
    asm("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
}

CUBEGROUP_INLINE void Zip(Words x, Words y, Words& low, Words& high) {
    constexpr Words kLow{0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    const auto first = reinterpret_cast<__m512i>(x);
    const auto second = reinterpret_cast<__m512i>(y);
    low = reinterpret_cast<Words>(_mm512_permutex2var_epi32(first, reinterpret_cast<__m512i>(kLow), second));
    high = reinterpret_cast<Words>(_mm512_permutex2var_epi32(first, reinterpret_cast<__m512i>(kLow + 8U), second));
}
