// The high-level calls that work on rows and shapes.
#pragma once

#include "cubegroup/high_level/rows/filter.h"
#include "cubegroup/high_level/rows/normalization.h"
#include "cubegroup/high_level/rows/reduce.h"
#include "cubegroup/high_level/rows/reshape.h"
#include "cubegroup/high_level/rows/softmax.h"
#include "cubegroup/high_level/rows/top_k.h"
