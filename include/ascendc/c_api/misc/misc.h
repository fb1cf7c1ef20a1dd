#pragma once

#include "cubegroup/c_api/system.h"
