#pragma once

#include "cubegroup/c_api/time.h"
