// What a kernel calls, apart from the matmul.
#pragma once

#include "cubegroup/core/cache.h"
#include "cubegroup/core/global_tensor.h"
#include "cubegroup/core/identity.h"
#include "cubegroup/core/local_tensor.h"
#include "cubegroup/core/pipe.h"
#include "cubegroup/group/barrier.h"
#include "cubegroup/group/handle.h"
#include "cubegroup/tiling/cube_tiling.h"
