// Everything that a host program and its kernels need.
#pragma once

#include "cubegroup/device/device.h"
#include "cubegroup/kernel.h"
#include "cubegroup/matmul/matmul.h"
#include "cubegroup/tiling/aot.h"
#include "cubegroup/tiling/tiler.h"
