#pragma once

#include "cubegroup/high_level/rows/tiling_structs.h"
#include "cubegroup/tiling/cube_tiling.h"
