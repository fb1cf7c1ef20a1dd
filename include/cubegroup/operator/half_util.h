// The toolkit's names for the 16-bit floats, by which a tiling function reads a tensor's values.
#pragma once

#include "cubegroup/host/host_floats.h"

namespace Ops::Base {

using fp16_t = op::fp16_t;
using bfloat16 = op::bfloat16;

}  // namespace Ops::Base
