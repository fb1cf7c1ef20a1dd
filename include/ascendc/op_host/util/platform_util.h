#pragma once

#include "cubegroup/operator/log.h"
#include "cubegroup/operator/platform_util.h"
#include "tiling/platform/platform_ascendc.h"
