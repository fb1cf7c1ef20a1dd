#pragma once

#include "cubegroup/operator/log.h"
