#include "vector/float_conversion.h"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace cubegroup::detail {
namespace {

#if defined(__x86_64__)
constexpr size_t kF16cLanes = 8;

/// Every CPU with AVX2 has F16C.
size_t F16cCount(size_t count) {
    return __builtin_cpu_supports("avx2") ? count / kF16cLanes * kF16cLanes : 0;
}

[[gnu::target("avx,f16c")]] void WidenWithF16c(const half* source, float* target, size_t count) {
    for (size_t index = 0; index < count; index += kF16cLanes) {
        _mm256_storeu_ps(target + index,
                         _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(source + index))));
    }
}

[[gnu::target("avx,f16c")]] void NarrowWithF16c(const float* source, half* target, size_t count) {
    for (size_t index = 0; index < count; index += kF16cLanes) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(target + index),
                         _mm256_cvtps_ph(_mm256_loadu_ps(source + index), _MM_FROUND_TO_NEAREST_INT));
    }
}
#endif

}  // namespace

void ToFloats(const half* source, float* target, size_t count) {
    size_t done = 0;
#if defined(__x86_64__)
    done = F16cCount(count);
    if (done > 0) {
        WidenWithF16c(source, target, done);
    }
#endif
    std::copy(source + done, source + count, target + done);
}

void ToFloats(const bfloat16_t* source, float* target, size_t count) {
    std::copy(source, source + count, target);
}

void FromFloats(const float* source, half* target, size_t count) {
    size_t done = 0;
#if defined(__x86_64__)
    done = F16cCount(count);
    if (done > 0) {
        NarrowWithF16c(source, target, done);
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
    for (size_t index = 0; index < count; ++index) {
        const auto bits = std::bit_cast<uint32_t>(source[index]);
        const bool isNan = (bits & 0x7fffffff) > 0x7f800000;
        const uint32_t rounded = isNan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1);
        target[index] = bfloat16_t::FromBits(static_cast<uint16_t>(rounded >> 16));
    }
}

}  // namespace cubegroup::detail
