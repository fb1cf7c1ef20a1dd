// Vector primitives for kernel_body.inc in AVX2. simd_portable.inc gives their contracts.

inline constexpr int kLanes = 8;
inline constexpr int kTileVectors = 2;
inline constexpr int kInt8Group = 2;
inline constexpr bool kUnsignedA = false;

using Floats = float __attribute__((vector_size(32)));
using Words = uint32_t __attribute__((vector_size(32)));

CUBEGROUP_INLINE __m256i LaneMask(int count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

template <int kBytes>
CUBEGROUP_INLINE __m128i LoadBytes(const void* source, int bytes) {
    if (bytes >= kBytes) {
        return kBytes == 8 ? _mm_loadl_epi64(static_cast<const __m128i*>(source))
                           : _mm_loadu_si128(static_cast<const __m128i*>(source));
    }
    __m128i part = _mm_setzero_si128();
    std::memcpy(&part, source, static_cast<size_t>(bytes));
    return part;
}

CUBEGROUP_INLINE Words LoadWords(const void* source, int count) {
    return reinterpret_cast<Words>(count >= kLanes
                                       ? _mm256_loadu_si256(static_cast<const __m256i*>(source))
                                       : _mm256_maskload_epi32(static_cast<const int*>(source), LaneMask(count)));
}

CUBEGROUP_INLINE void StoreWords(void* target, Words words, int count) {
    if (count >= kLanes) {
        _mm256_storeu_si256(static_cast<__m256i*>(target), reinterpret_cast<__m256i>(words));
    } else {
        _mm256_maskstore_epi32(static_cast<int*>(target), LaneMask(count), reinterpret_cast<__m256i>(words));
    }
}

CUBEGROUP_INLINE Words Widen(const half* source, int count) {
    return reinterpret_cast<Words>(_mm256_cvtph_ps(LoadBytes<16>(source, 2 * count)));
}

CUBEGROUP_INLINE Words Widen(const bfloat16_t* source, int count) {
    return reinterpret_cast<Words>(_mm256_cvtepu16_epi32(LoadBytes<16>(source, 2 * count))) << 16U;
}

CUBEGROUP_INLINE Words Widen(const int8_t* source, int count) {
    return reinterpret_cast<Words>(_mm256_cvtepi8_epi32(LoadBytes<8>(source, count)));
}

CUBEGROUP_INLINE Words LoadGroups(const int8_t* source, int count) {
    return reinterpret_cast<Words>(_mm256_cvtepi8_epi16(LoadBytes<16>(source, count)));
}

CUBEGROUP_INLINE Words Broadcast(const uint32_t* word) {
    return Words{} + *word;
}

CUBEGROUP_INLINE Floats MultiplyAdd(Floats sum, Words a, Words b) {
    return _mm256_fmadd_ps(reinterpret_cast<__m256>(a), reinterpret_cast<__m256>(b), sum);
}

CUBEGROUP_INLINE Words MultiplyAdd(Words sum, Words a, Words b) {
    return sum + reinterpret_cast<Words>(_mm256_madd_epi16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
}

CUBEGROUP_INLINE void Zip(Words x, Words y, Words& low, Words& high) {
    const __m256i first = _mm256_unpacklo_epi32(reinterpret_cast<__m256i>(x), reinterpret_cast<__m256i>(y));
    const __m256i second = _mm256_unpackhi_epi32(reinterpret_cast<__m256i>(x), reinterpret_cast<__m256i>(y));
    low = reinterpret_cast<Words>(_mm256_permute2x128_si256(first, second, 0x20));
    high = reinterpret_cast<Words>(_mm256_permute2x128_si256(first, second, 0x31));
}
