#pragma once

#include "cubegroup/host/safe_memory.h"
#include "cubegroup/tiling/tiling_data.h"
