#pragma once

#include <cstdio>
#include <iostream>

#include "cubegroup/host/platform.h"
#include "cubegroup/host/safe_memory.h"
