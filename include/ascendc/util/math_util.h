#pragma once

#include <algorithm>
#include <cmath>

#include "cubegroup/operator/math_util.h"
