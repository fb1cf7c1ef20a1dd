#pragma once

#include <cstdio>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "cubegroup/host/platform.h"
#include "cubegroup/host/safe_memory.h"
