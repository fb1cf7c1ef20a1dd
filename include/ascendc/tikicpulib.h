#pragma once

#include "cubegroup/host/cpu_debug.h"
#include "kernel_operator.h"
