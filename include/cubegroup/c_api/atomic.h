// The C API's atomic modes, for this core's later copies to GM.
#pragma once

#include "cubegroup/core/copy.h"

#define CUBEGROUP_C_ATOMICS(suffix, T)                                             \
    inline void asc_set_atomic_add_##suffix(cubegroup::detail::CallSite at = {}) { \
        AscendC::SetAtomicAdd<T>(at);                                              \
    }                                                                              \
    inline void asc_set_atomic_max_##suffix(cubegroup::detail::CallSite at = {}) { \
        AscendC::SetAtomicMax<T>(at);                                              \
    }                                                                              \
    inline void asc_set_atomic_min_##suffix(cubegroup::detail::CallSite at = {}) { \
        AscendC::SetAtomicMin<T>(at);                                              \
    }

/// `asc_set_atomic_add_float()`, and likewise for max and min and for each suffix.
CUBEGROUP_C_ATOMICS(float, float)
CUBEGROUP_C_ATOMICS(float16, half)
CUBEGROUP_C_ATOMICS(bfloat, bfloat16_t)
CUBEGROUP_C_ATOMICS(int8, int8_t)
CUBEGROUP_C_ATOMICS(int16, int16_t)
CUBEGROUP_C_ATOMICS(int32, int32_t)
CUBEGROUP_C_ATOMICS(int, int32_t)

#undef CUBEGROUP_C_ATOMICS

/// Makes copies plain stores again.
inline void asc_set_atomic_none(cubegroup::detail::CallSite at = {}) {
    AscendC::SetAtomicNone(at);
}
