#pragma once

#include "cubegroup/c_api/scalar_compute.h"
#include "cubegroup/c_api/system.h"
