#pragma once

#include "cubegroup/c_api/data_move.h"
