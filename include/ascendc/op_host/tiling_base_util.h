#pragma once

#include "cubegroup/operator/tiling_util.h"
#include "register/op_impl_registry.h"
