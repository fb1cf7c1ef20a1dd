#pragma once

#include "cubegroup/operator/graph_prototype.h"
