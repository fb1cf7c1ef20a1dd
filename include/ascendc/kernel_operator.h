#pragma once

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "cubegroup/core/builtins.h"
#include "cubegroup/host/safe_memory.h"
#include "cubegroup/kernel.h"

#ifndef __CCE_AICORE__
#if __NPU_ARCH__ == 3510
#define __CCE_AICORE__ 310
#else
#define __CCE_AICORE__ 220
#endif
#endif

#ifndef ASSERT
#define ASSERT(condition) ascendc_assert(condition)
#endif

// The vendor compiles a kernel once for each kind of core, and cubegroup once for both. A test of these macros would
// silently drop code, so it is an error: write `if ASCEND_IS_AIC` or `if ASCEND_IS_AIV`.
#pragma GCC poison __DAV_C220_CUBE__ __DAV_C220_VEC__ __DAV_C310_CUBE__ __DAV_C310_VEC__ __DAV_CUBE__ __DAV_VEC__
