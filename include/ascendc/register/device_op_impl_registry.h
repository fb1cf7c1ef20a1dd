#pragma once

#include <cmath>
#include <cstdio>
#include <iostream>
#include <list>
#include <numeric>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "cubegroup/host/safe_memory.h"
#include "cubegroup/operator/op_impl.h"
