#pragma once

#include "cubegroup/base/block_sizes.h"
#include "cubegroup/high_level/maths/tiling.h"
#include "cubegroup/high_level/rows/tiling.h"
#include "cubegroup/host/matmul_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"
