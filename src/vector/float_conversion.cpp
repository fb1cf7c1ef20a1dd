#include "vector/float_conversion.h"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "vector/loops.h"

namespace cubegroup::detail {
namespace {

#if defined(__x86_64__)
// Each converts as many whole vectors as there are, and returns their elements. Every CPU with AVX2 has F16C.
// The zero-masking forms are used because g++ 12 warns of an uninitialised value in the plain ones.
constexpr __mmask16 kAllSixteen = 0xffff;

[[gnu::target("avx,f16c")]] size_t WidenWithF16c(const half* source, float* target, size_t count) {
    size_t index = 0;
    for (; index + 8 <= count; index += 8) {
        _mm256_storeu_ps(target + index,
                         _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(source + index))));
    }
    return index;
}

[[gnu::target("avx512f")]] size_t WidenWithAvx512(const half* source, float* target, size_t count) {
    size_t index = 0;
    for (; index + 16 <= count; index += 16) {
        const __m256i halves = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(source + index));
        _mm512_storeu_ps(target + index, _mm512_maskz_cvtph_ps(kAllSixteen, halves));
    }
    return index;
}

[[gnu::target("avx,f16c")]] size_t NarrowWithF16c(const float* source, half* target, size_t count) {
    size_t index = 0;
    for (; index + 8 <= count; index += 8) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(target + index),
                         _mm256_cvtps_ph(_mm256_loadu_ps(source + index), _MM_FROUND_TO_NEAREST_INT));
    }
    return index;
}

[[gnu::target("avx512f")]] size_t NarrowWithAvx512(const float* source, half* target, size_t count) {
    size_t index = 0;
    for (; index + 16 <= count; index += 16) {
        _mm256_storeu_si256(
            reinterpret_cast<__m256i*>(target + index),
            _mm512_maskz_cvtps_ph(kAllSixteen, _mm512_loadu_ps(source + index), _MM_FROUND_TO_NEAREST_INT));
    }
    return index;
}
#endif

}  // namespace

void ToFloats(const half* source, float* target, size_t count) {
    size_t done = 0;
#if defined(__x86_64__)
    if (HasAvx512()) {
        done = WidenWithAvx512(source, target, count);
    } else if (__builtin_cpu_supports("avx2")) {
        done = WidenWithF16c(source, target, count);
    }
#endif
    std::copy(source + done, source + count, target + done);
}

void ToFloats(const bfloat16_t* source, float* target, size_t count) {
    ForEachLane(count, [=](size_t index) { target[index] = source[index]; });
}

void FromFloats(const float* source, half* target, size_t count) {
    size_t done = 0;
#if defined(__x86_64__)
    if (HasAvx512()) {
        done = NarrowWithAvx512(source, target, count);
    } else if (__builtin_cpu_supports("avx2")) {
        done = NarrowWithF16c(source, target, count);
    }
#elif defined(__aarch64__)
    for (; done < count; ++done) {
        const __fp16 narrow = static_cast<__fp16>(source[done]);
        std::memcpy(static_cast<void*>(target + done), &narrow, sizeof(narrow));
    }
#endif
    std::copy(source + done, source + count, target + done);
}

void FromFloats(const float* source, bfloat16_t* target, size_t count) {
    ForEachLane(count, [=](size_t index) {
        const auto bits = std::bit_cast<uint32_t>(source[index]);
        const bool isNan = (bits & 0x7fffffff) > 0x7f800000;
        const uint32_t rounded = isNan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1);
        target[index] = bfloat16_t::FromBits(static_cast<uint16_t>(rounded >> 16));
    });
}

}  // namespace cubegroup::detail
