// What the vendor's compiler knows in every file. The wrapper includes it when it stands in for that compiler.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cubegroup/base/half.h"
#include "cubegroup/base/qualifiers.h"

#define CUBEGROUP_TOOLKIT

#if !defined(ASCENDC_CPU_DEBUG) && !defined(__CCE__)
#define __CCE__ 1
#endif
