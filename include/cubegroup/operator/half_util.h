// The toolkit's names for the 16-bit floats, by which a tiling function reads a tensor's values.
#pragma once

#include "cubegroup/base/half.h"

namespace Ops::Base {

using fp16_t = ::half;
using bfloat16 = ::bfloat16_t;

}  // namespace Ops::Base
