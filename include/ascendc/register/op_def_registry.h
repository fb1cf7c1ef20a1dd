#pragma once

#include "cubegroup/operator/op_def.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
