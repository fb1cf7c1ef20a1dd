#pragma once

#include "cubegroup/operator/math_util.h"
