#pragma once

#include "cubegroup/host/platform.h"
