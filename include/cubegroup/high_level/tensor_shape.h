// The shape that the host's side of each high-level call takes.
#pragma once

#include "cubegroup/operator/graph_types.h"

namespace AscendC {

using TensorShape = ge::Shape;

}  // namespace AscendC
