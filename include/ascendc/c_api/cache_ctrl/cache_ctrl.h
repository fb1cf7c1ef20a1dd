#pragma once

#include "cubegroup/c_api/cache_control.h"
