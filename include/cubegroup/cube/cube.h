// The low-level cube: LoadData, Mmad and Fixpipe. docs/cube.md has the layouts. On an AIV these calls do nothing.
#pragma once

#include "cubegroup/core/copy_forms.h"
#include "cubegroup/cube/fixpipe.h"
#include "cubegroup/cube/intrinsics.h"
#include "cubegroup/cube/load_data.h"
#include "cubegroup/cube/load_data_3d.h"
#include "cubegroup/cube/mmad.h"
#include "cubegroup/cube/other_chips.h"
