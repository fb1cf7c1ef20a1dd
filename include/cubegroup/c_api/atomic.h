// The C API's atomic modes, for this core's later copies to GM.
#pragma once

#include "cubegroup/core/control.h"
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

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
/// What SetStoreAtomicConfig sets. The only operation is 0, a sum.
union asc_store_atomic_config {
    uint64_t config = 0;
    __extension__ struct {
        uint64_t atomic_type : 3;
        uint64_t atomic_op : 2;
        uint64_t reserved1 : 59;
    };
};
// NOLINTEND(readability-identifier-naming)

inline void asc_set_store_atomic_config_v1(uint16_t type, uint16_t /*op*/, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::StoreAtomicType(at) = static_cast<uint8_t>(type % 8);
}
inline void asc_get_store_atomic_config(asc_store_atomic_config& config, cubegroup::detail::CallSite at = {}) {
    config.config = cubegroup::detail::StoreAtomicType(at);
}
