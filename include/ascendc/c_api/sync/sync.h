#pragma once

#include "cubegroup/c_api/sync.h"
