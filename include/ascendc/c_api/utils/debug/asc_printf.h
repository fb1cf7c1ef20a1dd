#pragma once

#include "cubegroup/core/debug.h"
