#pragma once

#include "cubegroup/c_api/atomic.h"
