// Loops over lanes that the compiler vectorises, built for the baseline, for AVX2 and for AVX-512. All give the same
// bits.
#pragma once

#include <cstddef>
#include <cstring>

#include "cubegroup/base/element_type.h"
#include "vector/float_conversion.h"

// An operand is the destination itself or apart from it, so lanes are independent.
#if defined(__clang__)
#define CUBEGROUP_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define CUBEGROUP_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace cubegroup::detail {

template <class Lane>
[[gnu::flatten]] void BaselineLoop(size_t count, const Lane lane) {
    CUBEGROUP_INDEPENDENT_LANES
    for (size_t index = 0; index < count; ++index) {
        lane(index);
    }
}

#if defined(__x86_64__)
template <class Lane>
[[gnu::flatten, gnu::target("avx2")]] void Avx2Loop(size_t count, const Lane lane) {
    CUBEGROUP_INDEPENDENT_LANES
    for (size_t index = 0; index < count; ++index) {
        lane(index);
    }
}

#if defined(__clang__)
#define CUBEGROUP_AVX512_LOOP gnu::target("avx512f,avx512bw,avx512dq,avx512vl"), clang::min_vector_width(512)
#else
#define CUBEGROUP_AVX512_LOOP gnu::target("avx512f,avx512bw,avx512dq,avx512vl,prefer-vector-width=512")
#endif

template <class Lane>
[[gnu::flatten, CUBEGROUP_AVX512_LOOP]] void Avx512Loop(size_t count, const Lane lane) {
    CUBEGROUP_INDEPENDENT_LANES
    for (size_t index = 0; index < count; ++index) {
        lane(index);
    }
}

/// Every CPU with this part of AVX-512 has the others that the loops use.
inline bool HasAvx512() {
    return __builtin_cpu_supports("avx512bw");
}
#endif

/// Calls `lane(0)` to `lane(count - 1)`. It must capture by value.
template <class Lane>
void ForEachLane(size_t count, const Lane& lane) {
#if defined(__x86_64__)
    if (HasAvx512()) {
        return Avx512Loop(count, lane);
    }
    if (__builtin_cpu_supports("avx2")) {
        return Avx2Loop(count, lane);
    }
#endif
    BaselineLoop(count, lane);
}

/// Calls `visit(Word{})` with the unsigned integer that is as wide as `type`.
template <class Visitor>
void WithWordOf(ElementType type, Visitor visit) {
    const size_t bytes = SizeOf(type);
    if (bytes == sizeof(uint8_t)) {
        visit(uint8_t{});
    } else if (bytes == sizeof(uint16_t)) {
        visit(uint16_t{});
    } else if (bytes == sizeof(uint32_t)) {
        visit(uint32_t{});
    } else {
        visit(uint64_t{});
    }
}

/// Floats as they are, and 16-bit floats widened into `room`.
inline const float* AsFloats(const std::byte* source, ElementType type, size_t count, float* room) {
    if (type == ElementType::Half) {
        ToFloats(reinterpret_cast<const half*>(source), room, count);
    } else if (type == ElementType::Bfloat16) {
        ToFloats(reinterpret_cast<const bfloat16_t*>(source), room, count);
    } else {
        return reinterpret_cast<const float*>(source);
    }
    return room;
}

/// Rounds to nearest even.
inline void StoreFloats(const float* values, std::byte* target, ElementType type, size_t count) {
    if (type == ElementType::Half) {
        FromFloats(values, reinterpret_cast<half*>(target), count);
    } else if (type == ElementType::Bfloat16) {
        FromFloats(values, reinterpret_cast<bfloat16_t*>(target), count);
    } else {
        std::memmove(target, values, count * sizeof(float));
    }
}

inline bool IsFloating(ElementType type) {
    return type == ElementType::Half || type == ElementType::Bfloat16 || type == ElementType::Float;
}

}  // namespace cubegroup::detail
