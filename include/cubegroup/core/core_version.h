// The vendor's number for the version of the core, which kernels test with #if.
#pragma once

#include "cubegroup/base/arch.h"

#ifndef __CCE_AICORE__
#if __NPU_ARCH__ == 3510
#define __CCE_AICORE__ 310
#else
#define __CCE_AICORE__ 220
#endif
#endif
