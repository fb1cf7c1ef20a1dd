#pragma once

#include "cubegroup/c_api/vector_compute.h"
