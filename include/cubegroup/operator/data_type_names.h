// The names of data types and formats, which kernels use as template arguments. In an operator project they are macros.
#pragma once

#include <cstdint>

#include "cubegroup/operator/data_types.h"

namespace AscendC {

#define CUBEGROUP_NAMED_NUMBER(name, number, ...) inline constexpr int32_t name = number;
#ifndef DT_FLOAT
CUBEGROUP_FOR_EVERY_DATA_TYPE(CUBEGROUP_NAMED_NUMBER)
#endif
#ifndef FORMAT_ND
CUBEGROUP_FOR_EACH_FORMAT(CUBEGROUP_NAMED_NUMBER)
#endif
#undef CUBEGROUP_NAMED_NUMBER

}  // namespace AscendC
