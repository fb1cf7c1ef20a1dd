// The C API's scalar calls.
#pragma once

#include "cubegroup/intrinsics/scalar.h"

/// Only the low six bits of the place count.
constexpr uint64_t asc_clear_nthbit(uint64_t bits, int64_t place) {
    return sbitset0(bits, place);
}
constexpr uint64_t asc_set_nthbit(uint64_t bits, int64_t place) {
    return sbitset1(bits, place);
}

/// The place of the lowest 1, or the lowest 0; -1 if there is none.
constexpr int64_t asc_ffs(uint64_t value) {
    return sff1(value);
}
constexpr int64_t asc_ffz(uint64_t value) {
    return sff0(value);
}

/// The number of ones, of zeroes, and of zeroes above the highest 1.
constexpr int64_t asc_popc(uint64_t value) {
    return bcnt1(value);
}
constexpr int64_t asc_zero_bits_cnt(uint64_t value) {
    return bcnt0(value);
}
constexpr int64_t asc_clz(uint64_t value) {
    return AscendC::CountLeadingZero(value);
}

/// How many bits after the sign bit repeat it; -1 if all of them do.
constexpr int64_t asc_sflbits(int64_t value) {
    return sflbits(value);
}

/// To nearest even, to nearest away from zero, down and up.
inline int32_t asc_float2int32_rn(float value) {
    return conv_f322s32r(value);
}
inline int32_t asc_float2int32_rna(float value) {
    return conv_f322s32a(value);
}
inline int32_t asc_float2int32_rd(float value) {
    return conv_f322s32f(value);
}
inline int32_t asc_float2int32_ru(float value) {
    return conv_f322s32c(value);
}

/// Writes one integer to GM, past the data cache.
template <class T>
void asc_store_dev(T* address, std::type_identity_t<T> value, CUBEGROUP_HERE) {
    st_dev(value, address, 0, at);
}
