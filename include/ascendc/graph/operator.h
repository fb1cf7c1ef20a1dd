#pragma once

#include "cubegroup/operator/graph_types.h"
