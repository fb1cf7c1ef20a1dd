#pragma once

#include "cubegroup/operator/tiling_template.h"
