#pragma once

#include "cubegroup/operator/host_math.h"
