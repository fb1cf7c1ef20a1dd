#pragma once

#include "cubegroup/operator/atvoss_tiling.h"
