#pragma once

#include <algorithm>
#include <iostream>

#include "cubegroup/host/host_floats.h"
