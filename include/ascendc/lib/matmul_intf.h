#pragma once

#include "cubegroup/matmul/registration.h"
#include "kernel_operator.h"

namespace matmul = AscendC;

#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(...) CUBEGROUP_REGISTER_MATMUL(true, __VA_ARGS__)
#else
#define REGIST_MATMUL_OBJ(...) CUBEGROUP_REGISTER_MATMUL(false, __VA_ARGS__)
#endif
