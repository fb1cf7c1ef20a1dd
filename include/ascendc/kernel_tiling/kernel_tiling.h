#pragma once

#include "cubegroup/tiling/cube_tiling.h"
