#pragma once

#include "cubegroup/host/cpu_debug.h"

// A kernel needs C++20. The host code that runs it does not.
#if __cplusplus >= 202002L
#include "kernel_operator.h"
#else
#include <cassert>
#include <cstdio>
#include <iostream>

#include "cubegroup/base/half.h"
#include "cubegroup/base/qualifiers.h"
#include "cubegroup/host/safe_memory.h"
#endif
