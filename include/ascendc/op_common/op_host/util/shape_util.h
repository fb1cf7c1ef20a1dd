#pragma once

#include "cubegroup/operator/shape_util.h"
