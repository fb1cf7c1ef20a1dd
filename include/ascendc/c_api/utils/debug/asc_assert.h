#pragma once

#include <cassert>

#include "cubegroup/core/debug.h"
