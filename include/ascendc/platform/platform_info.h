#pragma once

#include "cubegroup/operator/platform_info.h"
