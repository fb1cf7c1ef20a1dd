// The high-level calls that work element by element.
#pragma once

#include "cubegroup/high_level/absent.h"
#include "cubegroup/high_level/maths/cumulative_sum.h"
#include "cubegroup/high_level/maths/elementwise.h"
#include "cubegroup/high_level/maths/quantisation.h"
