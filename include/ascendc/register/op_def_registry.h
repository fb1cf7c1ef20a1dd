#pragma once

#include <cstdio>
#include <iostream>

#include "cubegroup/operator/op_def.h"
#include "register/tilingdata_base.h"
