#pragma once

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "cubegroup/base/small_types.h"
#include "cubegroup/core/builtins.h"
#include "cubegroup/core/core_version.h"
#include "cubegroup/core/execution.h"
#include "cubegroup/core/layout.h"
#include "cubegroup/core/scalar.h"
#include "cubegroup/core/sdk_internals.h"
#include "cubegroup/core/std.h"
#include "cubegroup/cube/cube.h"
#include "cubegroup/high_level/maths/maths.h"
#include "cubegroup/high_level/rows/rows.h"
#include "cubegroup/host/safe_memory.h"
#include "cubegroup/intrinsics/intrinsics.h"
#include "cubegroup/kernel.h"
#include "cubegroup/operator/data_type_names.h"
#include "cubegroup/operator/tensor_list.h"
#include "cubegroup/vector/absent.h"
#include "cubegroup/vector/numeric_limits.h"
#include "cubegroup/vector/pointer_calls.h"

// The vendor's build for the chip drops an ASSERT unread, and some have an argument that does not compile.
#if !defined(ASSERT) && defined(CUBEGROUP_TOOLKIT) && !defined(CUBEGROUP_CHECKED) && !defined(ASCENDC_CPU_DEBUG) && \
    !defined(ASCENDC_DEBUG)
#define ASSERT(...)
#endif
#ifndef ASSERT
#define ASSERT(condition) ascendc_assert(condition)
#endif

// A plain compiler compiles a kernel once for both kinds of core. A test of these macros would silently drop code, so
// it is an error: use cubegroup-c++, or write `if ASCEND_IS_AIC` and `if ASCEND_IS_AIV`.
#ifndef CUBEGROUP_WRAPPER
#include "cubegroup/core/poisoned_macros.h"
#endif
