#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cubegroup/core/kernel_tiling_data.h"
#include "cubegroup/host/safe_memory.h"
#include "cubegroup/tiling/tiling_data.h"
