// The C API's products, for arch 2201. They are Mmad with its parameters spelled out.
#pragma once

#include "cubegroup/c_api/cube_forms.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
namespace cubegroup::detail::cube_c_api {

/// The chip ignores the offsets of the longer forms.
#define CUBEGROUP_C_MMAD(name, left, right)                                                                       \
    CUBEGROUP_C_CUBE_CALL(name,                                                                                   \
                          (CubePointer c, CubePointer a, CubePointer b, uint16_t m, uint16_t k, uint16_t n,       \
                           uint8_t unitFlag, bool alignsK, bool startsFromBias, bool startsFromZero),             \
                          Multiply(c, left, right, {m, n, k, unitFlag, startsFromBias, startsFromZero}, alignsK)) \
    CUBEGROUP_C_CUBE_CALL(name,                                                                                   \
                          (CubePointer c, CubePointer a, CubePointer b, uint16_t m, uint16_t k, uint16_t n,       \
                           uint8_t /*featureOffset*/, uint8_t /*maskOffset*/, uint8_t unitFlag, bool alignsK,     \
                           bool /*hasWeightOffset*/, bool startsFromBias, bool startsFromZero),                   \
                          Multiply(c, left, right, {m, n, k, unitFlag, startsFromBias, startsFromZero}, alignsK))
CUBEGROUP_C_MMAD(asc_mmad, a, b)
CUBEGROUP_C_MMAD(asc_mmad_s4, a.As(ElementType::Int4), b.As(ElementType::Int4))
#undef CUBEGROUP_C_MMAD

CUBEGROUP_C_CUBE_CALL(asc_mmad_sparse,
                      (CubePointer c, CubePointer a, CubePointer b, uint16_t m, uint16_t k, uint16_t n,
                       uint8_t unitFlag, bool startsFromBias, bool startsFromZero),
                      MultiplySparse(c, a, b, {m, n, k, unitFlag, startsFromBias, startsFromZero}))

inline void asc_enable_hf32(CallSite at = {}) {
    AscendC::SetHF32Mode(true, at);
}
inline void asc_set_fp32_mode(CallSite at = {}) {
    AscendC::SetHF32Mode(false, at);
}
inline void asc_enable_hf32_trans(uint32_t mode, CallSite at = {}) {
    AscendC::SetHF32TransMode(mode != 0, at);
}

/// The order in which the cube makes the fractals of C changes no result.
inline void asc_set_mmad_direction_m() {}
inline void asc_set_mmad_direction_n() {}

/// Two addresses in the Fixpipe buffer: of the slopes in units of 64 bytes, and of the scales in units of 128.
inline void asc_set_l0c2gm_config(uint64_t slopes, uint64_t scales, bool clearsUnitFlags, CallSite at = {}) {
    SetFixpipeTables(slopes * kSlopesUnit, scales * kScalesUnit, clearsUnitFlags, at);
}
inline uint64_t asc_get_l0c2gm_relu(CallSite at = {}) {
    return static_cast<uint8_t>(PackedFixpipeTables(at));
}
inline uint64_t asc_get_l0c2gm_prequant(CallSite at = {}) {
    return static_cast<uint8_t>(PackedFixpipeTables(at) >> 8);
}
inline uint64_t asc_get_l0c2gm_unitflag(CallSite at = {}) {
    return PackedFixpipeTables(at) >> 63;
}

}  // namespace cubegroup::detail::cube_c_api
// NOLINTEND(readability-identifier-naming)
