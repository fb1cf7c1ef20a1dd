#pragma once

#include "cubegroup/operator/half_util.h"
