#pragma once

#include "cubegroup/operator/tiling_base.h"
#include "tiling/platform/platform_ascendc.h"
