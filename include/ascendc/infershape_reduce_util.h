#pragma once

#include "cubegroup/operator/log.h"
#include "cubegroup/operator/shape_util.h"
