#pragma once

#include "cubegroup/operator/data_types.h"
