#pragma once

#include "cubegroup/operator/system_log.h"
