#pragma once

#include "cubegroup/c_api/cube_data_move.h"
