#pragma once

#include "cubegroup/host/safe_memory.h"
#include "cubegroup/operator/contexts.h"
