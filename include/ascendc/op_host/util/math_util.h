#pragma once

#include <algorithm>
#include <cmath>

#include "cubegroup/operator/host_math.h"
