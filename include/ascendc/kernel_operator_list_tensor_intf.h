#pragma once

#include "cubegroup/operator/tensor_list.h"
