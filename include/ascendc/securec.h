#pragma once

#include "cubegroup/host/safe_memory.h"
