#pragma once

#include "cubegroup/c_api/cube_compute.h"
