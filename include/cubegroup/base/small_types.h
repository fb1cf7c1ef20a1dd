// The small number types of other chips. A kernel for several chips may name them, but no call here takes one.
#pragma once

#include <cstdint>

namespace AscendC {

#define CUBEGROUP_SMALL_TYPE(name) \
    struct name {                  \
        uint8_t bits;              \
    };
// NOLINTBEGIN(readability-identifier-naming): the vendor's names
CUBEGROUP_SMALL_TYPE(hifloat8_t)
CUBEGROUP_SMALL_TYPE(fp8_e4m3fn_t)
CUBEGROUP_SMALL_TYPE(fp8_e5m2_t)
CUBEGROUP_SMALL_TYPE(fp8_e8m0_t)
CUBEGROUP_SMALL_TYPE(fp4x2_e1m2_t)
CUBEGROUP_SMALL_TYPE(fp4x2_e2m1_t)
CUBEGROUP_SMALL_TYPE(int2b_t)
CUBEGROUP_SMALL_TYPE(uint1b_t)
// NOLINTEND(readability-identifier-naming)
#undef CUBEGROUP_SMALL_TYPE

}  // namespace AscendC

using AscendC::fp4x2_e1m2_t;
using AscendC::fp4x2_e2m1_t;
using AscendC::fp8_e4m3fn_t;
using AscendC::fp8_e5m2_t;
using AscendC::fp8_e8m0_t;
using AscendC::hifloat8_t;
