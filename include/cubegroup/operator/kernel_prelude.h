// What the vendor's compiler knows from the first line of an operator's kernel, which is all device code. Kernels test
// these macros to choose their headers, before they include any of the SDK's.
#pragma once

#include "cubegroup/base/half.h"
#include "cubegroup/base/qualifiers.h"
#include "cubegroup/core/core_version.h"

#if !defined(ASCENDC_CPU_DEBUG) && !defined(__CCE__)
#define __CCE__ 1
#endif
