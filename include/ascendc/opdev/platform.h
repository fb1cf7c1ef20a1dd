#pragma once

#include "cubegroup/operator/current_platform.h"
